/** A task gets a copy of whatever is not in shared memory, so a write to that could be lost. This finds such writes. */
import type { Invocation } from "./invocation.ts"
import type { Route } from "./route.ts"
import { partsOf, Snapshot } from "./snapshot.ts"

/** Gives nothing if there is nothing to watch. */
export const watch = (payload: unknown): Snapshot | undefined =>
  typeof payload === "object" && payload !== null ? new Snapshot(payload) : undefined

/** `"returned"` means that everything that was written to is a part of `result`. */
export const writesTo = (snapshot: Snapshot | undefined, result: unknown): "none" | "returned" | "lost" => {
  const changed = snapshot?.changed()
  if (changed === undefined || changed.length === 0) return "none"
  const returned = partsOf(result)
  return changed.every((part) => returned.has(part)) ? "returned" : "lost"
}

export const lostWrite = (route: Route): Error =>
  route.defect(
    "it wrote to a part of its payload that is not in shared memory, so the write would be lost. " +
      `Work on a copy, or make the array with SharedMemory.make from "effect/workers"`
  )

/** Whether a payload has changed since its fork was stolen or run early, which a fork run at its join would see. */
export const isStale = (snapshot: Snapshot | undefined): boolean =>
  snapshot?.holdsSharedMemory === false && snapshot.changed().length > 0

export const LATE_WRITE =
  "a fork's payload was changed before its join, and a fork sees its payload as it is at the join. Fork a copy"

export const staysOnOneThread = (problem: string, remedy = "Use plain data, or declare a schema for it"): string =>
  `${problem}, so the job stays on one thread. ${remedy}`

export const WRITING_FORK = staysOnOneThread("a fork writes to its payload", "Work on a copy, or in shared memory")

/** Begins a fork that another thread has packed. */
export const startStolen = (thief: Invocation, isPart: boolean, work: unknown): unknown => {
  const { definition, payload: codec } = thief.route
  if (isPart) return definition.startPart!(work, thief)
  const payload = codec.decodeFork(work)
  thief.snapshot = watch(payload)
  return definition.start(payload, thief)
}

/**
 * A thief's writes never reach the owner's objects, which the owner may go on to use. A synchronous fork is simply run
 * again by its owner, unless it seems to work by writing to shared memory, which must not happen twice.
 */
export const judgeStolen = ({ route, snapshot }: Invocation, result: unknown): "keep" | "rerun" | "fail" => {
  const writes = writesTo(snapshot, result)
  if (writes === "none") return "keep"
  return route.isSynchronous && (writes === "returned" || !snapshot!.holdsSharedMemory) ? "rerun" : "fail"
}
