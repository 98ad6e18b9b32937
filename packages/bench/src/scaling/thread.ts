/** A real thread, which plays one worker in each run that it is sent. */
import { registerHooks } from "node:module"
import { parentPort } from "node:worker_threads"
import type { Run } from "./worker.ts"

const shipped = new URL("../../../core/src/internal/shm/atomics.ts", import.meta.url).href
const simulated = new URL("./atomics.ts", import.meta.url).href

registerHooks({
  resolve: (specifier, context, next) => {
    const resolved = next(specifier, context)
    return resolved.url === shipped ? { ...resolved, url: simulated } : resolved
  }
})

const { runWorker } = await import("./worker.ts")
parentPort!.on("message", (run: Run) => void runWorker(run))
parentPort!.postMessage("ready")
