/** A task's failure as it crosses. */
import { copyOf } from "../wire/copy.ts"
import { toPortable } from "../wire/portable.ts"
import { CLONED } from "../wire/writer.ts"
import type { Failure, Reason } from "./outcome.ts"
import { cannotCross, type Route } from "./route.ts"

type PackedReason =
  | { readonly fail: unknown; readonly stack: string | undefined }
  | { readonly die: unknown }
  | { readonly interrupt: true }

export type PackedFailure = ReadonlyArray<PackedReason>

const packError = (
  { encoded, error }: Extract<Reason, { _tag: "Fail" }>,
  route: Route | undefined,
  isolated: boolean
): PackedReason => {
  // An error that the task did not declare is not in its caller's type.
  if (route?.definition.error === undefined) return { die: toPortable(error) }
  try {
    const fail = copyOf(encoded?.codec === route.error ? encoded.value : route.error.encode(error), CLONED, isolated)
    return { fail, stack: error instanceof Error ? error.stack : undefined }
  } catch (problem) {
    return { die: toPortable(Object.assign(cannotCross(route, "error", problem), { error })) }
  }
}

/** Never throws: what cannot cross becomes a defect that says so. `isolated` says that it is to leave the process. */
export const packFailure = ({ reasons }: Failure, route?: Route, isolated: boolean = false): PackedFailure =>
  reasons.map((reason) =>
    reason._tag === "Fail"
      ? packError(reason, route, isolated)
      : reason._tag === "Die"
        ? { die: toPortable(reason.defect) }
        : { interrupt: true }
  )

const unpackReason = (reason: PackedReason, route: Route | undefined): Reason => {
  if ("die" in reason) return { _tag: "Die", defect: reason.die }
  if ("interrupt" in reason) return { _tag: "Interrupt" }
  try {
    const error = route!.error.decode(reason.fail)
    if (error instanceof Error && reason.stack !== undefined) error.stack = reason.stack
    return { _tag: "Fail", error }
  } catch (problem) {
    return { _tag: "Die", defect: cannotCross(route!, "error", problem) }
  }
}

export const unpackFailure = (packed: PackedFailure, route?: Route): Failure => ({
  reasons: packed.map((reason) => unpackReason(reason, route))
})
