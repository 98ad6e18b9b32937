/** From the runtime's own forms to Effect's. The other way needs no conversion. */
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import { type PackedFailure, unpackFailure } from "../failure.ts"
import { type Invocation, invoke, type Start } from "../invocation.ts"
import type { Failure, Outcome, Reason } from "../outcome.ts"
import type { Route } from "../route.ts"

const toReason = (reason: Reason): Cause.Reason<unknown> => {
  if (reason._tag === "Fail")
    return Object.assign(Cause.makeFailReason(reason.error), reason.encoded && { encoded: reason.encoded })
  return reason._tag === "Die" ? Cause.makeDieReason(reason.defect) : Cause.makeInterruptReason()
}

export const toCause = (failure: Failure): Cause.Cause<unknown> =>
  Cause.isCause(failure) ? failure : Cause.fromReasons(failure.reasons.map(toReason))

export const toExit = (outcome: Outcome): Exit.Exit<unknown, unknown> =>
  outcome._tag === "Success" ? Exit.succeed(outcome.value) : Exit.failCause(toCause(outcome.cause))

export const unpackCause = (packed: PackedFailure, route?: Route): Cause.Cause<unknown> =>
  toCause(unpackFailure(packed, route))

/** Runs a task's function as part of the current fiber, in a Scope of its own. */
export const invokeInFiber = <Input>(
  invocation: Invocation,
  start: Start<Input>,
  input: Input
): Effect.Effect<unknown, unknown> => {
  const stop = Effect.sync(() => invocation.stop())
  const run = (): Effect.Effect<unknown, unknown> => {
    const started = invoke(invocation, start, input)
    if (started._tag === "Effect") return Effect.scoped(started.effect as Effect.Effect<unknown, unknown>)
    if (started._tag !== "Promise") return toExit(started)
    return Effect.promise(() => started.promise).pipe(
      // A Promise may never end, so it is given one turn in which to unwind.
      Effect.onInterrupt(() => Effect.andThen(stop, Effect.yieldNow)),
      Effect.flatMap(toExit)
    )
  }
  return Effect.onInterrupt(Effect.suspend(run), () => stop)
}

/** What `StartFailed` says of a task set's Layer. */
export const layerFailure = (cause: Cause.Cause<unknown>): { readonly problem: string; readonly cause: unknown } => ({
  problem: `its Layer failed: ${Cause.pretty(cause)}`,
  cause: Cause.squash(cause)
})
