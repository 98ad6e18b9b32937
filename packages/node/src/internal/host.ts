import type { Host } from "@heddle/core/Platform"
import { availableParallelism } from "node:os"
import { performance } from "node:perf_hooks"
import { spawnProcess } from "./processes.ts"
import type { SpawnSettings } from "./spawn.ts"
import { spawnThread } from "./threads.ts"

const LONGEST_TIMER_MILLIS = 2 ** 31 - 1
const origin = Number(process.hrtime.bigint()) / 1e6 - performance.now()

export const makeHost = (isolated: boolean, settings: SpawnSettings): Host => {
  let hold: NodeJS.Timeout | undefined
  return {
    isolated,
    processors: availableParallelism(),
    now: () => origin + performance.now(),
    bytes: (buffer) => Buffer.from(buffer),
    defer: (task) => void setImmediate(task),
    timer: (millis, task) => {
      const timer = setTimeout(task, Math.min(millis, LONGEST_TIMER_MILLIS)).unref()
      return () => clearTimeout(timer)
    },
    keepAlive: (needed) => {
      clearInterval(hold)
      hold = needed ? setInterval(() => {}, LONGEST_TIMER_MILLIS) : undefined
    },
    write: (stream, bytes) => void (stream === 1 ? process.stdout : process.stderr).write(bytes),
    spawn: isolated ? spawnProcess(settings) : spawnThread(settings)
  }
}
