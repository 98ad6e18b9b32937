/** Effect adds a finalizer to a Scope only from a fiber, and for good. `check.ts` tries these ways round that. */
import type * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"

const EMPTY: Scope.State.Empty = { _tag: "Empty" }

/** A scope's finalizers. They can still be read while it closes. */
export type Finalizers = Scope.State.Open

const predecessors = new WeakMap<Finalizers, Map<unknown, unknown>>()

/** `scope` is not closed. */
export const addFinalizer = (scope: Scope.Scope, key: object, finalizer: () => Effect.Effect<void>): Finalizers => {
  const { state } = scope
  if (state._tag !== "Open")
    return (scope.state = { _tag: "Open", finalizerKey: key, finalizer, finalizers: undefined })
  if (state.finalizer !== undefined) {
    state.finalizers = new Map([[state.finalizerKey!, state.finalizer]])
    state.finalizerKey = state.finalizer = undefined
  }
  state.finalizers!.set(key, finalizer)
  return state
}

/** For a scope that is closing: the key of the finalizer that was added before this one, and so runs next. */
export const keyBefore = (state: Finalizers, key: object): unknown => {
  if (state.finalizers === undefined) return undefined
  if (!predecessors.has(state))
    predecessors.set(state, new Map([...state.finalizers.keys()].map((each, i, keys) => [each, keys[i - 1]])))
  return predecessors.get(state)!.get(key)
}

/** It may still run if `scope` has begun to close. */
export const removeFinalizer = (scope: Scope.Scope, key: object): void => {
  const { state } = scope
  if (state._tag !== "Open") return
  state.finalizers?.delete(key)
  if (state.finalizerKey === key || state.finalizers?.size === 0) scope.state = EMPTY
}
