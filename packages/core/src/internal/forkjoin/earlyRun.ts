/** A fork that its own thread runs ahead of its join is treated as a stolen one is, so that no result depends on which. */
import type { Invocation } from "../task/invocation.ts"
import { watch, WRITING_FORK, writesTo } from "../task/lostWrites.ts"
import { copyOfLeaf, type Snapshot } from "../task/snapshot.ts"
import { copyOf } from "../wire/copy.ts"
import { UNCHANGED } from "../wire/writer.ts"

export interface EarlyRun {
  readonly value: unknown
  /** The payload as it was then. */
  readonly snapshot?: Snapshot | undefined
}

/** Gives nothing if the fork has to wait for its join. */
export const runEarly = (
  owner: Invocation,
  payload: unknown,
  compute: (payload: unknown) => unknown
): EarlyRun | undefined => {
  const snapshot = watch(payload)
  // One that may work by writing to shared memory is never run twice.
  if (snapshot === undefined || snapshot.holdsSharedMemory) return { value: compute(payload) }
  const codec = owner.route.payload
  let copy: unknown
  try {
    copy = copyOfLeaf(payload as object) ?? codec.decodeFork(copyOf(codec.encodeFork(payload), UNCHANGED))
  } catch {
    return undefined
  }
  const ofCopy = watch(copy)
  const value = compute(copy)
  if (writesTo(ofCopy, undefined) === "none") return { value, snapshot }
  owner.job.solo = true
  owner.env.scheduler.warn(owner, WRITING_FORK)
  return undefined
}
