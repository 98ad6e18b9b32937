import * as Cause from "effect/Cause"
import type * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type { Progress } from "../../WorkerPool.ts"

export type Tally = (amount: number, total: number | undefined) => void

/** Adds up what one job reports, and tells its caller's `onProgress`, whose failures are logged. */
export const tally = (
  pool: string,
  context: Context.Context<never>,
  onProgress: (progress: Progress) => unknown
): Tally => {
  let latest: Progress = { done: 0, total: undefined }
  const log = (cause: Cause.Cause<unknown>): Effect.Effect<void> =>
    Cause.hasInterruptsOnly(cause) ? Effect.void : Effect.logError(`Pool "${pool}": onProgress failed`, cause)
  return (amount, total = latest.total) => {
    // A part whose value could not cross is run, and counted, a second time.
    const progress = (latest = { done: Math.min(latest.done + amount, total ?? Infinity), total })
    const react = Effect.suspend(() => {
      const reaction = onProgress(progress)
      return Effect.isEffect(reaction) ? (reaction as Effect.Effect<unknown, unknown>) : Effect.void
    })
    Effect.runForkWith(context)(Effect.catchCause(react, log))
  }
}
