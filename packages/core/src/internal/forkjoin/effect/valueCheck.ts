/** A stolen Effect cannot be run again if its value will not cross. So that this shows on any run, forks that stay are tried too. */
import * as Effect from "effect/Effect"
import { cannotCross, type Route } from "../../task/route.ts"
import { pack, standardRuntime } from "../../wire/copy.ts"
import { CLONED, UNCHANGED } from "../../wire/writer.ts"
import type { AnyEffect, Fork } from "./fork.ts"

/** A task is trusted once this many of its values have passed on this thread. */
const CHECKED_VALUES = 16

const passes = new WeakMap<Route, number>()

const problemWith = (encode: () => unknown, fidelity: number): unknown => {
  try {
    return void pack(standardRuntime(false), encode(), fidelity)
  } catch (problem) {
    return problem
  }
}

export const checkingValue = ({ payload, route }: Fork, subtask: AnyEffect): AnyEffect => {
  const isTrusted = (): boolean => passes.get(route) === CHECKED_VALUES
  if (isTrusted()) return subtask
  return Effect.tap(subtask, (value) => {
    if (isTrusted()) return Effect.void
    const problem = problemWith(() => route.success.encodeFork(value), CLONED)
    if (problem === undefined) passes.set(route, (passes.get(route) ?? 0) + 1)
    // A fork whose payload cannot cross is never stolen.
    else if (problemWith(() => route.payload.encodeFork(payload), UNCHANGED) === undefined)
      return Effect.die(cannotCross(route, "result", problem))
    return Effect.void
  })
}
