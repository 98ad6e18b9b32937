import type { Loss } from "@heddle/core/Platform"
import type { Options } from "../NodeWorkerPool.ts"

/** What threads and processes are both started with. */
export type SpawnSettings = Pick<Options, "env" | "execArgv" | "maxHeapMb">

export const environmentWith = (env: SpawnSettings["env"]): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries({ ...process.env, ...env }).filter(([, value]) => value !== undefined))

export const outOfMemory: Loss = {
  reason: "outOfMemory",
  detail: "its worker ran out of memory. Raise maxHeapMb, or split the work"
}

export const exited = (code: number): Loss => ({ reason: "exit", code, detail: `its worker exited with code ${code}` })

export const unreadable = (cause: unknown): Loss => ({
  reason: "crash",
  detail: `a message from its worker could not be read (${String(cause)}). Send plainer or less deeply nested data`,
  cause
})
