/** First guesses for a pool's options, to be tuned under load. Bad input throws a `RangeError` that names it. */
import type * as Duration from "effect/Duration"
import { format } from "effect/Formatter"
import { durationAdvice, parseMillis } from "./internal/context/duration.ts"

const atLeast = (name: string, value: number, least: number, inclusive: boolean): number => {
  if (Number.isFinite(value) && (inclusive ? value >= least : value > least)) return value
  throw new RangeError(
    `Sizing: ${name} is ${value}; use a finite number ${inclusive ? "of at least" : "above"} ${least}`
  )
}

const seconds = (name: string, input: Duration.Input): number => {
  const millis = parseMillis(input)
  if (!Number.isNaN(millis)) return millis / 1000
  throw new RangeError(`Sizing: ${name} is ${format(input)}; ${durationAdvice(input)}`)
}

/** 100 × 0.5 × 1.1 is 55.00000000000001 in doubles, which must not round up to 56. */
const roundUp = (value: number): number => Math.ceil(Number(value.toPrecision(12)))

/** The queue that holds what arrives during the tolerated wait, times a burst factor (default 1). */
export const queueCapacity = (load: {
  readonly perSecond: number
  readonly wait: Duration.Input
  readonly burst?: number | undefined
}): number =>
  roundUp(
    atLeast("perSecond", load.perSecond, 0, false) *
      atLeast("wait", seconds("wait", load.wait), 0, false) *
      atLeast("burst", load.burst ?? 1, 1, true)
  )

/**
 * Enough workers to keep the processors busy when each task computes and waits this long, up to a downstream `limit`.
 */
export const poolSize = (work: {
  readonly processors: number
  readonly compute: Duration.Input
  readonly wait: Duration.Input
  readonly limit?: number | undefined
}): number => {
  const waitPerCompute =
    atLeast("wait", seconds("wait", work.wait), 0, true) /
    atLeast("compute", seconds("compute", work.compute), 0, false)
  const size = roundUp(atLeast("processors", work.processors, 1, true) * (1 + waitPerCompute))
  return work.limit === undefined ? size : Math.min(size, Math.floor(atLeast("limit", work.limit, 1, true)))
}
