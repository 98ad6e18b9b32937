import type { Host, Loss } from "@heddle/core/Platform"
import { spawn } from "node:child_process"
import type { Socket } from "node:net"
import { Deserializer, Serializer } from "node:v8"
import { type Boot, isFatal, processSource } from "./bootstrap.ts"
import { exited, outOfMemory, type SpawnSettings } from "./spawn.ts"

const takesCode = /^(-e|-p|-pe|--eval|--print|--input-type)$/
const isForHostOnly = /^--(eval|print|input-type|inspect|watch|test)/

/** This process's Node options, less those that would make a child run the application or claim its debugger port. */
const inheritedOptions = (): Array<string> =>
  process.execArgv.filter(
    (option, i, all) => !takesCode.test(option) && !isForHostOnly.test(option) && !takesCode.test(all[i - 1] ?? "")
  )

/** The channel's own serializer would silently copy shared memory, and this one refuses it. */
const serialize = (message: unknown): Buffer => {
  const serializer = new Serializer()
  serializer.writeHeader()
  serializer.writeValue(message)
  return serializer.releaseBuffer()
}

const deserialize = (bytes: Uint8Array): unknown => {
  const deserializer = new Deserializer(bytes)
  deserializer.readHeader()
  return deserializer.readValue()
}

export const spawnProcess =
  ({ env, execArgv = inheritedOptions(), maxHeapMb }: SpawnSettings): Host["spawn"] =>
  (url, init, events) => {
    const boot = serialize({ url, init } satisfies Boot)
    const limit = maxHeapMb === undefined ? [] : [`--max-old-space-size=${maxHeapMb}`]
    const child = spawn(process.execPath, [...execArgv, ...limit, "--eval", processSource()], {
      env: { ...process.env, ...env },
      stdio: ["ignore", "inherit", "pipe", "ipc", "pipe"],
      serialization: "advanced"
    })
    const stderr = child.stderr as Socket
    const watchdog = child.stdio[4] as Socket
    let loss: Loss | undefined
    let heapWasFull = false
    // A write to a process that has just died fails, and its end is reported below.
    const ignore = (): void => {}

    child.on("message", (bytes: Uint8Array | null) => {
      const message = bytes && deserialize(bytes)
      if (isFatal(message)) loss = { reason: "crash", detail: message.fatal, cause: message.cause }
      else events.message(message)
    })
    stderr.on("data", (bytes: Buffer) => {
      heapWasFull ||= bytes.includes("heap out of memory")
      process.stderr.write(bytes)
    })
    watchdog.on("data", (answers: Buffer) => events.shielded(answers.toString().endsWith("1"))).on("error", ignore)
    child.on("error", (cause) => (loss ??= { reason: "crash", detail: `its process failed: ${cause.message}`, cause }))
    // A process of the task's own may have inherited the pipes, which would keep "close" from ever coming.
    child.on("exit", () => setTimeout(() => [stderr, watchdog].forEach((pipe) => pipe.destroy()), 100).unref())
    child.on("close", (code, signal) => {
      const signalled: Loss = heapWasFull
        ? outOfMemory
        : { reason: "crash", detail: `its process was ended by ${signal}` }
      events.ended(loss ?? (code === null ? signalled : exited(code)))
    })
    for (const handle of [child, child.channel, stderr, watchdog]) handle?.unref()
    child.send(boot, ignore)
    return {
      post: (message) => void child.send(serialize(message), ignore),
      receive: ignore,
      stopJob: (order) => void watchdog.write(`${JSON.stringify(order)}\n`),
      kill: () => void child.kill("SIGKILL")
    }
  }
