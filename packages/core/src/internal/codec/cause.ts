import * as Cause from "effect/Cause"
import { cannotCross, type Route } from "../task.ts"
import { copyOf } from "./copy.ts"
import { toPortable } from "./portable.ts"
import { CLONED } from "./writer.ts"

type PackedReason =
  | { readonly fail: unknown; readonly stack: string | undefined }
  | { readonly die: unknown }
  | { readonly interrupt: true }

export type PackedCause = ReadonlyArray<PackedReason>

const packFailure = (error: unknown, route: Route | undefined, isolated: boolean): PackedReason => {
  // An error that the task did not declare is not in its caller's type.
  if (route?.definition.error === undefined) return { die: toPortable(error) }
  try {
    const fail = copyOf(route.error.encode(error), CLONED, isolated)
    return { fail, stack: error instanceof Error ? error.stack : undefined }
  } catch (problem) {
    return { die: toPortable(Object.assign(cannotCross(route, "error", problem), { error })) }
  }
}

/** Never throws: what cannot cross becomes a defect that says so. `isolated` says that it is to leave the process. */
export const packCause = (cause: Cause.Cause<unknown>, route?: Route, isolated: boolean = false): PackedCause =>
  cause.reasons.map((reason) =>
    reason._tag === "Fail"
      ? packFailure(reason.error, route, isolated)
      : reason._tag === "Die"
        ? { die: toPortable(reason.defect) }
        : { interrupt: true }
  )

const unpackReason = (reason: PackedReason, route: Route | undefined): Cause.Reason<unknown> => {
  if ("die" in reason) return Cause.makeDieReason(reason.die)
  if ("interrupt" in reason) return Cause.makeInterruptReason()
  try {
    const error = route!.error.decode(reason.fail)
    if (error instanceof Error && reason.stack !== undefined) error.stack = reason.stack
    return Cause.makeFailReason(error)
  } catch (problem) {
    return Cause.makeDieReason(cannotCross(route!, "error", problem))
  }
}

export const unpackCause = (packed: PackedCause, route?: Route): Cause.Cause<unknown> =>
  Cause.fromReasons(packed.map((reason) => unpackReason(reason, route)))
