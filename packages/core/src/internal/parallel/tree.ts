/**
 * A pipeline as a fork/join task over ranges of chunks. The chunks, and the tree in which their results are combined,
 * depend on the source's length alone, so the result is the same whichever threads take part.
 */
import type { Frames } from "../forkjoin/frames.ts"
import { halt } from "../task/invocation.ts"
import type { Partition } from "./partition.ts"

/** The chunks from `low` up to `high`. */
export interface Range {
  readonly partition: Partition
  readonly low: number
  readonly high: number
}

export interface Done {
  readonly value: unknown
  /** The pieces in `value` have crossed by the task's success schema, and have yet to be decoded. */
  readonly isEncoded?: true
}

/** Chunks that a helper has left. `needsWhole` says that a slice of the source was not enough for them. */
export interface Undone {
  readonly low: number
  readonly high: number
  readonly needsWhole: boolean
}

/** Two halves of which at least one is not done. Combining must wait, because its order is fixed. */
interface Halves {
  readonly first: PartialResult
  readonly second: PartialResult
}

export type PartialResult = Done | Undone | Halves

export const compute = (range: Range, cx: Frames): PartialResult => {
  const { high, low, partition } = range
  // A helper's thread is only borrowed, so a queued job comes first.
  if (partition.isHelper && (partition.quit ||= partition.invocation.env.scheduler.jobIsWaiting())) return undone(range)
  if (high - low === 1) {
    const outcome = partition.isHelper ? tryChunk(range, cx) : { value: partition.fold(low, cx) }
    if ("value" in outcome) partition.report(low, cx)
    return outcome
  }
  const middle = (low + high) >>> 1
  const second = cx.fork({ partition, low: middle, high })
  const first = cx.compute({ partition, low, high: middle }) as PartialResult
  return combine(partition, first, () => cx.join(second) as PartialResult, cx)
}

/** An outcome as it crosses. Without a schema, elements that are class instances could not. */
export const encoded = (partition: Partition, outcome: PartialResult): PartialResult => {
  const { success } = partition.invocation.route
  if (!partition.built.plan.end.isPieces || !success.transforms || "low" in outcome) return outcome
  if ("first" in outcome)
    return { first: encoded(partition, outcome.first), second: encoded(partition, outcome.second) }
  if (outcome.isEncoded) return outcome
  try {
    return { value: (outcome.value as Array<unknown>).map((piece) => success.encodeFork(piece)), isEncoded: true }
  } catch {
    // The schema does not accept a part of the result.
    return outcome
  }
}

const decoded = ({ invocation: { route } }: Partition, { value }: Done): Done => ({
  value: (value as Array<unknown>).map((piece) => route.success.decodeFork(piece))
})

const undone = ({ high, low, partition }: Range): Undone => ({
  low,
  high,
  needsWhole: partition.built.standIn?.touched === true
})

const tryChunk = (range: Range, cx: Frames): PartialResult => {
  const { plan, standIn } = range.partition.built
  try {
    const value = range.partition.fold(range.low, cx)
    if (!standIn?.touched) return { value }
  } catch (thrown) {
    // A search may never reach this chunk, so only its owner may fail on it.
    if (thrown === halt || !(standIn?.touched || plan.end.stopsEarly)) throw thrown
  }
  range.partition.quit = true
  return undone(range)
}

const combine = (
  partition: Partition,
  firstHalf: PartialResult,
  getSecondHalf: () => PartialResult,
  cx: Frames
): PartialResult => {
  const { end } = partition.built.plan
  const first = complete(partition, firstHalf, cx)
  if (end.stopsEarly && "value" in first && first.value !== undefined) return first
  const second = complete(partition, getSecondHalf(), cx)
  return "value" in first && "value" in second ? { value: end.combine(first.value, second.value) } : { first, second }
}

/** The owner does what helpers have left. A helper passes that on. */
const complete = (partition: Partition, outcome: PartialResult, cx: Frames): PartialResult => {
  if ("value" in outcome) return outcome.isEncoded ? decoded(partition, outcome) : outcome
  if (partition.isHelper) return outcome
  if ("first" in outcome) return combine(partition, outcome.first, () => outcome.second, cx)
  if (outcome.needsWhole) partition.built.place = undefined
  return cx.compute({ partition, low: outcome.low, high: outcome.high }) as PartialResult
}
