import { WorkerPool } from "@heddle/core"
import { NodeWorkerPool } from "@heddle/node"
import { Effect, Fiber } from "effect"
import { existsSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { makeStage, start, until } from "../pool/support.ts"
import tasks from "./tasks.ts"

export class Pool extends WorkerPool.Service()("Large", tasks) {}

export const poolOf = (options) => NodeWorkerPool.layer(Pool, { startTimeout: "50 seconds", ...options })

export const realTime = { excludeTestServices: true }

/** Occupies a worker until `release`. */
export const hold = Effect.fnUntraced(function* (pool, bytes = undefined) {
  const { dir } = yield* makeStage
  const [open, started] = [join(dir, "open"), join(dir, "started")]
  const fiber = yield* start(pool.run.hold({ open, started, bytes }))
  yield* until(() => existsSync(started))
  return { fiber, release: Effect.suspend(() => (writeFileSync(open, ""), Fiber.join(fiber))) }
})
