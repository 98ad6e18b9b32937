import type { Host } from "@heddle/core/Platform"
import { availableParallelism } from "node:os"
import { output } from "./output.ts"
import { spawnProcess } from "./processes.ts"
import { makeRuntime } from "./runtime.ts"
import type { SpawnSettings } from "./spawn.ts"
import { spawnThread } from "./threads.ts"

const LONGEST_TIMER_MILLIS = 2 ** 31 - 1
const runtime = makeRuntime()

/** One timer keeps the process alive for all pools that have work pending. Making one for each call would cost more. */
let hold: NodeJS.Timeout | undefined
let holders = 0

export const makeHost = (url: string, isolated: boolean, settings: SpawnSettings): Host => ({
  ...runtime,
  ...output,
  isolated,
  processors: availableParallelism(),
  timer: (millis, task) => {
    const timer = setTimeout(task, Math.min(millis, LONGEST_TIMER_MILLIS)).unref()
    return () => clearTimeout(timer)
  },
  keepAlive: (needed) => {
    holders += needed ? 1 : -1
    hold ??= setInterval(() => {}, LONGEST_TIMER_MILLIS)
    if (holders > 0) hold.ref()
    else hold.unref()
  },
  spawn: isolated ? spawnProcess(url, settings) : spawnThread(url, settings)
})
