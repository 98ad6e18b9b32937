/**
 * The first code that a worker runs. It is passed as source text, so that there is no file of ours for a bundler to
 * lose; the rest of the worker comes with the task module. Each function here must therefore use no outside names, and
 * no named inner functions, which bundlers wrap in helpers.
 */
import type { Guest, Runtime } from "@heddle/core/Platform"
import { type Contexts, makeContexts } from "./contexts.ts"
import { makeRuntime } from "./runtime.ts"
import { mimicTerminals, type Resize, type Terminals } from "./terminal.ts"

/** What a thread or a process adds to a Guest. */
export type Channel = Pick<Guest, "isolated" | "post" | "onMessage" | "peers" | "exposeControlBlock" | "exit"> &
  Partial<Pick<Guest, "now" | "exitIfKilled">>

/** A worker's last message when it fails by itself. */
export interface Fatal {
  readonly fatal: string
  readonly cause: unknown
}

export interface Boot {
  readonly url: string
  readonly init: unknown
  readonly terminals: Terminals
}

interface Parts {
  readonly runtime: Runtime
  readonly contexts: Contexts
  readonly mimicTerminals: typeof mimicTerminals
}

type Load = (url: string) => Promise<Record<string, any>>
/** Gives what to call if a message cannot be read. That ends the worker, which might otherwise wait for it for ever. */
export type Start = (channel: Channel, readBoot: () => Boot) => (cause: unknown) => void

function start(channel: Channel, readBoot: () => Boot, load: Load, parts: Parts): ReturnType<Start> {
  let isStray: Parameters<Guest["onUncaught"]>[0] | undefined
  const last = {
    words(fatal: string, cause: unknown): void {
      try {
        channel.post({ fatal, cause } satisfies Fatal)
      } catch {
        channel.post({ fatal, cause: String(cause) } satisfies Fatal)
      }
      process.exitCode = 1
      channel.exit()
    }
  }
  const { onMessage } = channel
  const guest: Guest = Object.assign(parts.runtime, parts.contexts, channel, {
    onMessage(listener: (message: unknown) => void) {
      onMessage((message) => {
        const { terminals } = message as Partial<Resize>
        if (terminals === undefined) listener(message)
        else resize(terminals)
      })
    },
    // Node's own routes hold output back until the worker's event loop turns, and lose it if the worker ends first.
    onOutput(listener: Parameters<Guest["onOutput"]>[0]) {
      for (const stream of [1, 2] as const) {
        Object.assign(stream === 1 ? process.stdout : process.stderr, {
          _writev: null,
          _write(chunk: string, encoding: BufferEncoding, done: () => void) {
            if (chunk.length > 0) listener(stream, Buffer.from(chunk, encoding))
            done()
          }
        })
      }
    },
    onUncaught(listener: typeof isStray) {
      isStray = listener
    },
    // Only the inspector can do it without changing the flags of the whole process. This session opens no port.
    collectGarbage(done?: () => void) {
      try {
        const session = new (process.getBuiltinModule("node:inspector").Session)()
        session.connect()
        session.post("HeapProfiler.collectGarbage", () => setImmediate(() => (session.disconnect(), done?.())))
      } catch {
        // Node was built without it, or its permission model forbids it.
      }
    },
    heapUsed() {
      const statistics = process.getBuiltinModule("node:v8").getHeapStatistics()
      return statistics.used_heap_size + statistics.external_memory
    }
  })
  Object.assign(globalThis, { "~heddle/worker": true })
  let latest: ReadonlyArray<unknown> = []
  process.on("uncaughtException", (error) => {
    // Node gives a thread the error of a timer twice, and Node 22 the second time with no owner.
    if (latest.length > 0 && latest[0] === error && [latest[1], undefined].includes(guest.owner())) return
    latest = [error, guest.owner()]
    guest.defer(() => (latest = []))
    if (!isStray?.(error, guest.owner())) last.words(`its worker crashed with an uncaught ${String(error)}`, error)
  })
  let boot: Boot
  try {
    boot = readBoot()
  } catch (cause) {
    last.words(`its worker could not read its initialData or a broadcast (${String(cause)}). Send plainer data`, cause)
    return () => {}
  }
  const resize = parts.mimicTerminals(boot.terminals)
  // Deno has a cache of its own instead.
  process.getBuiltinModule("node:module").enableCompileCache?.()
  load(boot.url).then(
    (module) => {
      // A CommonJS build has its exports under `default`.
      const serve = (module.default?.default ?? module.default)?.["~heddle/serve"]
      if (serve !== undefined) return serve(guest, boot.init)
      last.words(
        "it has no task set as its default export. Add: export default TaskSet.make(import.meta.url, { ... }). " +
          "Under a bundler, add @heddle/plugin",
        undefined
      )
    },
    (error) => {
      const isNodes = error instanceof SyntaxError || /^(ERR_|MODULE_NOT_FOUND)/.test(error?.code)
      const remedy = isNodes
        ? ". Check that the file exists and that Node can run it. Under Vite or a bundler, add @heddle/plugin, and deploy every file that it builds."
        : ""
      // Node names the importer, whose URL is a program.
      for (const key of error?.code === "ERR_MODULE_NOT_FOUND" ? ["stack", "message"] : [])
        error[key] = error[key].replace(/ imported from data:.*/, "")
      last.words(`importing it failed with ${String(error).replace(/\.$/, "")}${remedy}`, error)
    }
  )
  return (cause) =>
    last.words(`its worker could not read a message (${String(cause)}). Send plainer or less deeply nested data`, cause)
}

/** The source of a `Start`. `load` is that of a `Load`. */
export const startSource = (load: string = "(url) => import(url)"): string => {
  const parts = `{ runtime: (${makeRuntime})(), contexts: (${makeContexts})(), mimicTerminals: ${mimicTerminals} }`
  return `(channel, readBoot) => (${start})(channel, readBoot, ${load}, ${parts})`
}

export const isInsideWorker = (): boolean => "~heddle/worker" in globalThis

export const isFatal = (message: unknown): message is Fatal =>
  typeof message === "object" && message !== null && "fatal" in message
