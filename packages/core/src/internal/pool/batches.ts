import * as Effect from "effect/Effect"
import * as Latch from "effect/Latch"
import type { Route } from "../task/route.ts"

/** Neighbouring payloads of one `forEach` that travel as one job. The call's value is how many of them were run. */
export interface Batch {
  readonly payloads: ReadonlyArray<unknown>
  readonly results: Array<unknown>
  readonly from: number
  readonly to: number
}

/** Long enough to make a trip to a worker negligible, and short enough that other callers hardly wait for it. */
const BATCH_MILLIS = 0.5
const MAX_PAYLOADS = 2048
/** Enough batches under way that a worker finds the next one waiting. */
const BATCHES_PER_WORKER = 4

/**
 * Runs `payloads` in batches sized by how long the task has been taking. `send` gives how many of a batch were run.
 * With 0 `workers` they go one after another, which keeps their order.
 */
export const forEachInBatches = (
  route: Route,
  payloads: ReadonlyArray<unknown>,
  workers: number,
  window: number,
  send: (batch: Batch) => Effect.Effect<number, unknown>
): Effect.Effect<Array<unknown>, unknown> => {
  const results = new Array<unknown>(payloads.length)
  const feeders = Math.min(payloads.length, window, Math.max(1, workers * BATCHES_PER_WORKER))
  /** Ranges that have not been sent. A batch that was cut short puts its rest on top. */
  const unsent: Array<{ from: number; to: number }> = [{ from: 0, to: payloads.length }]
  let left = payloads.length
  // What the task took last time may say nothing about these payloads, so the size also has to grow from 1.
  let limit = 1

  const nextBatch = (): Batch => {
    const range = unsent.at(-1)!
    const affordable = route.forks ? 1 : Math.floor(BATCH_MILLIS / route.runTime.millis) || 1
    const size = Math.min(range.to - range.from, affordable, limit, Math.ceil(left / feeders))
    const from = range.from
    if ((range.from += size) === range.to) unsent.pop()
    return { payloads, results, from, to: from + size }
  }

  const change = Latch.makeUnsafe(false)
  const feed: Effect.Effect<void, unknown> = Effect.suspend(() => {
    if (left === 0) return Effect.void
    if (unsent.length === 0) return Effect.andThen(change.await, feed)
    const batch = nextBatch()
    return Effect.flatMap(send(batch), (run) => {
      left -= run
      const cutShort = batch.from + run < batch.to
      limit = cutShort ? run : Math.min(MAX_PAYLOADS, Math.max(limit, run * 4))
      if (cutShort) unsent.push({ from: batch.from + run, to: batch.to })
      if (left === 0) return Effect.asVoid(change.open)
      return cutShort ? Effect.andThen(change.release, feed) : feed
    })
  })

  return Effect.as(
    Effect.forEach(new Array<undefined>(feeders).fill(undefined), () => feed, {
      concurrency: "unbounded",
      discard: true
    }),
    results
  )
}
