/** The one place that lists the application's executors and worker pools. */
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { Settings } from "./internal/admission/settings.ts"
import type { PoolKind } from "./internal/engine.ts"
import { CurrentRegistry, Registry } from "./internal/registry.ts"
import type { Stats, WorkerStats } from "./Stats.ts"

/** A live pool. `name` has a suffix such as `#2` when another pool has the same one. */
export type Pool = { readonly name: string; readonly settings: Settings } & (
  | { readonly kind: "executor"; readonly stats: Stats }
  | { readonly kind: Exclude<PoolKind, "executor">; readonly stats: WorkerStats }
)

/** Every live pool, oldest first. */
export const list: Effect.Effect<ReadonlyArray<Pool>> = Effect.map(CurrentRegistry, (registry) =>
  Array.from(
    registry.pools,
    ([engine, name]) =>
      ({ name, kind: engine.kind, settings: engine.admission.settings, stats: engine.stats() }) as Pool
  )
)

/** Gives the pools built under it a list of their own, as tests may want. Otherwise a process has one list. */
export const layerIsolated: Layer.Layer<never> = Layer.sync(CurrentRegistry, () => new Registry())
