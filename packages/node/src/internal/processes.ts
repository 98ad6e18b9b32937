import type { Host, Loss } from "@heddle/core/Platform"
import { spawn } from "node:child_process"
import type { Socket } from "node:net"
import { type Boot, isFatal, processSource } from "./bootstrap.ts"
import { heapOptions } from "./heapLimit.ts"
import { deserialize, frame, serialize, unframe } from "./serialize.ts"
import { environmentWith, exited, outOfMemory, type SpawnSettings } from "./spawn.ts"
import { hostRuntime } from "./timers.ts"

const isForHostOnly = /^(-(e|p|pe)$|--(eval|print|input-type|inspect|debug-port|watch|test))/

/** This process's Node options, less those that would make a child run the application or claim its debugger port. */
const inheritedOptions = (): Array<string> => {
  let dropping = false
  // A word with no dash is the value of the option before it. Left alone, it would be run as a script.
  return process.execArgv.filter((word) => !(dropping = word.startsWith("-") ? isForHostOnly.test(word) : dropping))
}

export const spawnProcess =
  (url: string, { env, execArgv = inheritedOptions(), maxHeapMb }: SpawnSettings): Host["spawn"] =>
  (init, events) => {
    const boot = serialize({ url, init } satisfies Boot)
    const limit = maxHeapMb === undefined ? [] : heapOptions(maxHeapMb)
    const child = spawn(process.execPath, [...execArgv, ...limit, "--eval", processSource()], {
      env: environmentWith(env),
      stdio: ["ignore", "inherit", "pipe", "pipe", "pipe", "pipe"]
    })
    // A write to a process that has just died fails, and its end is reported below.
    const ignore = (): void => {}
    if (child.pid === undefined) {
      child.on("error", ignore)
      throw new Error("the system refused to start a process; check its limits on processes and open files")
    }
    const pipes = child.stdio.slice(2) as Array<Socket>
    const [stderr, orders, watchdog, mail] = pipes
    let loss: Loss | undefined
    let heapWasFull = false

    const deliver = (bytes: Uint8Array): void => {
      const message = deserialize(bytes)
      if (isFatal(message)) loss = { reason: "crash", detail: message.fatal, cause: message.cause }
      else events.message(message)
    }
    mail.on("data", unframe(deliver))
    stderr.on("data", (bytes: Buffer) => {
      heapWasFull ||= bytes.includes("heap out of memory")
      process.stderr.write(bytes)
    })
    watchdog.on("data", (answers: Buffer) => events.shielded(answers.toString().endsWith("1")))
    child.on("error", (cause) => (loss ??= { reason: "crash", detail: `its process failed: ${cause.message}`, cause }))
    // A process of the task's own may have inherited the pipes, which would keep "close" from ever coming.
    const closePipes = (): void => pipes.forEach((pipe) => pipe.destroy())
    // The event loop reads what is left in them between a timer and an immediate.
    child.on("exit", () => hostRuntime.timer(100, () => hostRuntime.defer(closePipes)))
    child.on("close", (code, signal) => {
      const signalled: Loss = heapWasFull
        ? outOfMemory
        : { reason: "crash", detail: `its process was ended by ${signal}` }
      events.ended(loss ?? (code === null ? signalled : exited(code)))
    })
    for (const pipe of pipes) pipe.on("error", ignore).unref()
    child.unref()
    orders.write(frame(boot))
    return {
      post: (message) => void orders.write(frame(serialize(message))),
      receive: ignore,
      stopJob: (order) => void watchdog.write(`${JSON.stringify(order)}\n`),
      kill: () => void child.kill("SIGKILL")
    }
  }
