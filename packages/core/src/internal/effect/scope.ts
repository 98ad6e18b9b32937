/** Effect adds a finalizer to a Scope only from a fiber, and for good. `check.ts` tries these ways round that. */
import type * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"

const EMPTY: Scope.State.Empty = { _tag: "Empty" }

/** `scope` is not closed. */
export const addFinalizer = (scope: Scope.Scope, key: object, finalizer: () => Effect.Effect<void>): void => {
  const { state } = scope
  if (state._tag !== "Open") {
    scope.state = { _tag: "Open", finalizerKey: key, finalizer, finalizers: undefined }
    return
  }
  if (state.finalizer !== undefined) {
    state.finalizers = new Map([[state.finalizerKey!, state.finalizer]])
    state.finalizerKey = state.finalizer = undefined
  }
  state.finalizers!.set(key, finalizer)
}

/** It may still run if `scope` has begun to close. */
export const removeFinalizer = (scope: Scope.Scope, key: object): void => {
  const { state } = scope
  if (state._tag !== "Open") return
  state.finalizers?.delete(key)
  if (state.finalizerKey === key || state.finalizers?.size === 0) scope.state = EMPTY
}
