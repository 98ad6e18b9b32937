import * as Effect from "effect/Effect"
import type { Lazy } from "../base/lazy.ts"

/** It does not suspend if the module is there already. */
export const loaded = <Module>(lazy: Lazy<Module>): Effect.Effect<Module> =>
  Effect.suspend(() => (lazy.current === undefined ? Effect.promise(() => lazy.load()) : Effect.succeed(lazy.current)))
