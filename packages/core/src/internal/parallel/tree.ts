/**
 * A pipeline as a fork/join task over ranges of chunks. The chunks, and the tree in which their results are combined,
 * depend on the source's length alone, so the result is the same whichever threads take part.
 */
import type { Frames } from "../forkjoin/frames.ts"
import { halt } from "../worker/activity.ts"
import type { Share } from "./share.ts"

/** The chunks from `low` up to `high`. */
export interface Range {
  readonly share: Share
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
  readonly first: Outcome
  readonly second: Outcome
}

export type Outcome = Done | Undone | Halves

export const compute = (range: Range, cx: Frames): Outcome => {
  const { high, low, share } = range
  // A helper's thread is only borrowed, so a queued job comes first.
  if (share.isHelper && (share.quit ||= share.activity.station.peers.jobIsWaiting())) return undone(range)
  if (high - low === 1) {
    const outcome = share.isHelper ? tryChunk(range, cx) : { value: share.fold(low, cx) }
    if ("value" in outcome) share.report(low, cx)
    return outcome
  }
  const middle = (low + high) >>> 1
  const second = cx.fork({ share, low: middle, high })
  const first = cx.compute({ share, low, high: middle }) as Outcome
  return combine(share, first, () => cx.join(second) as Outcome, cx)
}

/** An outcome as it crosses. Without a schema, elements that are class instances could not. */
export const encoded = (share: Share, outcome: Outcome): Outcome => {
  const { success } = share.activity.route
  if (!share.built.plan.end.isPieces || !success.transforms || "low" in outcome) return outcome
  if ("first" in outcome) return { first: encoded(share, outcome.first), second: encoded(share, outcome.second) }
  if (outcome.isEncoded) return outcome
  try {
    return { value: (outcome.value as Array<unknown>).map((piece) => success.encodeFork(piece)), isEncoded: true }
  } catch {
    // The schema does not accept a part of the result.
    return outcome
  }
}

const decoded = ({ activity: { route } }: Share, { value }: Done): Done => ({
  value: (value as Array<unknown>).map((piece) => route.success.decodeFork(piece))
})

const undone = ({ high, low, share }: Range): Undone => ({
  low,
  high,
  needsWhole: share.built.standIn?.touched === true
})

const tryChunk = (range: Range, cx: Frames): Outcome => {
  const { plan, standIn } = range.share.built
  try {
    const value = range.share.fold(range.low, cx)
    if (!standIn?.touched) return { value }
  } catch (thrown) {
    // A search may never reach this chunk, so only its owner may fail on it.
    if (thrown === halt || !(standIn?.touched || plan.end.stopsEarly)) throw thrown
  }
  range.share.quit = true
  return undone(range)
}

const combine = (share: Share, firstHalf: Outcome, getSecondHalf: () => Outcome, cx: Frames): Outcome => {
  const { end } = share.built.plan
  const first = complete(share, firstHalf, cx)
  if (end.stopsEarly && "value" in first && first.value !== undefined) return first
  const second = complete(share, getSecondHalf(), cx)
  return "value" in first && "value" in second ? { value: end.combine(first.value, second.value) } : { first, second }
}

/** The owner does what helpers have left. A helper passes that on. */
const complete = (share: Share, outcome: Outcome, cx: Frames): Outcome => {
  if ("value" in outcome) return outcome.isEncoded ? decoded(share, outcome) : outcome
  if (share.isHelper) return outcome
  if ("first" in outcome) return combine(share, outcome.first, () => outcome.second, cx)
  if (outcome.needsWhole) share.built.place = undefined
  return cx.compute({ share, low: outcome.low, high: outcome.high }) as Outcome
}
