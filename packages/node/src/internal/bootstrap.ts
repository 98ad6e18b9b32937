/**
 * The first code that a worker runs. It is passed as source text, so that there is no file of ours for a bundler to
 * lose; the rest of the worker comes with the task module. Each function here must therefore use no outside names, and
 * no named inner functions, which bundlers wrap in helpers.
 */
import type { Guest, Runtime, StopOrder } from "@heddle/core/Platform"
import type { MessagePort } from "node:worker_threads"
import { makeRuntime } from "./runtime.ts"
import * as Wire from "./serialize.ts"

/** What a thread or a process adds to a Guest. */
type Channel = Pick<Guest, "post" | "onMessage" | "peers" | "exposeBoard" | "exit">

/** A worker's last message when it fails by itself. */
export interface Fatal {
  readonly fatal: string
  readonly cause: unknown
}

export interface Boot {
  readonly url: string
  readonly init: unknown
}

type Load = (url: string) => Promise<Record<string, any>>
type Start = (channel: Channel, boot: Boot) => void

function start(channel: Channel, { init, url }: Boot, load: Load, runtime: Runtime): void {
  const { AsyncLocalStorage } = process.getBuiltinModule("node:async_hooks")
  const owners = new AsyncLocalStorage<number>()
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
  const guest: Guest = Object.assign(channel, runtime, {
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
    markOwner(owner: number) {
      owners.enterWith(owner)
    },
    onUncaught(listener: typeof isStray) {
      isStray = listener
    },
    heapUsed() {
      return process.getBuiltinModule("node:v8").getHeapStatistics().used_heap_size
    }
  })
  Object.assign(globalThis, { "~heddle/worker": true })
  process.on("uncaughtException", (error) => {
    if (!isStray?.(error, owners.getStore())) last.words(`its worker crashed with an uncaught ${String(error)}`, error)
  })
  load(url).then(
    (module) => {
      // A CommonJS build has its exports under `default`.
      const serve = (module.default?.default ?? module.default)?.["~heddle/serve"]
      if (serve !== undefined) return serve(guest, init)
      last.words(
        "it has no task set as its default export. Add: export default TaskSet.make(import.meta.url, { ... })",
        undefined
      )
    },
    (error) => {
      const remedy =
        "Check that the file exists and that Node can run it. Under a bundler, build it as an entry and set url."
      // Node names the importer, whose URL holds all of this code.
      for (const key of error?.code === "ERR_MODULE_NOT_FOUND" ? ["stack", "message"] : [])
        error[key] = error[key].replace(/ imported from data:.*/, "")
      last.words(`importing it failed with ${String(error)}. ${remedy}`, error)
    }
  )
}

function startThread(run: Start): void {
  const { BroadcastChannel, receiveMessageOnPort, workerData } = process.getBuiltinModule("node:worker_threads")
  const port: MessagePort = workerData.port
  // A start that waits for something unreferenced would otherwise end the thread, with code 0 and no explanation.
  port.ref()
  const channel: Channel = {
    post(message, transfer) {
      port.postMessage(message, transfer as [])
    },
    onMessage(listener) {
      port.on("message", listener)
    },
    peers(pool, seat, listener) {
      const own = new BroadcastChannel(`${pool}/${seat}`)
      own.addEventListener("message", (event) => listener((event as MessageEvent).data))
      return {
        send(to, message) {
          // A channel that stayed open would also receive what others send to that seat.
          const other = new BroadcastChannel(`${pool}/${to}`)
          try {
            other.postMessage(message)
          } finally {
            other.close()
          }
        },
        receive() {
          for (let next; (next = receiveMessageOnPort(own as unknown as MessagePort));) listener(next.message)
        }
      }
    },
    exposeBoard() {},
    exit() {
      process.exit()
    }
  }
  run(channel, workerData)
}

function startProcess(run: Start, wire: typeof Wire, watchdogSource: string): void {
  const { writeFileSync } = process.getBuiltinModule("node:fs")
  const { Socket } = process.getBuiltinModule("node:net")
  const { Worker } = process.getBuiltinModule("node:worker_threads")
  const watchdog = new Worker(watchdogSource, { eval: true, execArgv: [] })
  const early: Array<unknown> = []
  let deliver: ((message: unknown) => void) | undefined
  let started = false
  // A signal sent to the whole process group is for the host, which then closes the pool in good order.
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {})
  const channel: Channel = {
    // A blocking write, because what `process.send` has queued is lost in a crash and waits behind a busy task.
    post(message) {
      writeFileSync(5, wire.frame(wire.serialize(message)))
    },
    onMessage(listener) {
      deliver = listener
      for (const message of early.splice(0)) listener(message)
    },
    peers() {
      return { send() {}, receive() {} }
    },
    exposeBoard(buffer) {
      watchdog.postMessage(buffer)
    },
    exit() {
      process.stdout.write("", () => process.stderr.write("", () => process.exit()))
    }
  }
  new Socket({ fd: 3 }).on(
    "data",
    wire.unframe((bytes) => {
      const message = wire.deserialize(bytes)
      if (!started) run(channel, message as Boot)
      else if (deliver === undefined) early.push(message)
      else deliver(message)
      started = true
    })
  )
}

/** A second thread of a worker process. It stops jobs while the first is busy, and ends the process if the host dies. */
function watch(): void {
  const { Socket } = process.getBuiltinModule("node:net")
  const host = new Socket({ fd: 4 })
  let words: Int32Array | undefined
  process
    .getBuiltinModule("node:worker_threads")
    .parentPort!.on("message", (buffer) => (words = new Int32Array(buffer)))
  for (const event of ["close", "error"]) host.on(event, () => process.kill(process.pid, "SIGKILL"))
  process
    .getBuiltinModule("node:readline")
    .createInterface({ input: host })
    .on("line", (line) => {
      if (words === undefined) return
      const { attention, bell, entry, live, shield } = JSON.parse(line) as StopOrder
      Atomics.compareExchange(words, live, entry, 0)
      Atomics.store(words, attention, 1)
      Atomics.add(words, bell, 1)
      Atomics.notify(words, bell)
      host.write(String(Atomics.load(words, shield)))
    })
}

const startSource = (): string =>
  `(channel, boot) => (${start})(channel, boot, (url) => import(url), (${makeRuntime})())`

export const threadSource = (): string => `(${startThread})(${startSource()})`

export const processSource = (): string => {
  const { deserialize, frame, serialize, unframe } = Wire
  const wire = `{ deserialize: ${deserialize}, frame: ${frame}, serialize: ${serialize}, unframe: ${unframe} }`
  return `(${startProcess})(${startSource()}, ${wire}, ${JSON.stringify(`(${watch})()`)})`
}

export const isInsideWorker = (): boolean => "~heddle/worker" in globalThis

export const isFatal = (message: unknown): message is Fatal =>
  typeof message === "object" && message !== null && "fatal" in message
