/**
 * Bounded executors for work that waits: queries, requests, files. Tasks run on fibers of the calling thread.
 *
 * ```ts
 * import { Executor } from "@heddle/core"
 * import { Effect } from "effect"
 *
 * class Db extends Executor.Service<Db>()("Db") {}
 * const DbLive = Executor.layer(Db, { size: 10, queue: 100 })
 *
 * await Db.use((db) => db.run(Effect.succeed(1))).pipe(Effect.provide(DbLive), Effect.runPromise)
 * ```
 */
import * as Clock from "effect/Clock"
import type * as Config from "effect/Config"
import * as Context from "effect/Context"
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import type { InvalidConfig } from "./Errors.ts"
import * as Settings from "./internal/admission/settings.ts"
import { type Configured, toConfig } from "./internal/configured.ts"
import { checkOrder, FiberEngine } from "./internal/executor/engine.ts"
import { type Executor, makeHandle } from "./internal/executor/handle.ts"
import { checked, oneOf } from "./internal/options.ts"
import { type Controls, own, refuseShortLived } from "./internal/owner.ts"

export { AllFailed, InvalidConfig, Rejected } from "./Errors.ts"
export type { Priority } from "./internal/admission/priority.ts"
export type { ElasticSize, Size, WhenFull } from "./internal/admission/settings.ts"
export type { CallOptions } from "./internal/executor/engine.ts"
export type { Executor } from "./internal/executor/handle.ts"
export type { Report, Stats } from "./Stats.ts"

/** An executor's size, queue and policies. */
export interface Options extends Settings.Options {
  /** Tasks run one at a time in the order submitted, whatever their priority. `serial` sets it. */
  readonly strictOrder?: boolean | undefined
}

/** The handle, and the controls that the handle lacks. */
export interface Owner extends Controls {
  readonly executor: Executor
}

/** Declares an executor as a service: `class Db extends Executor.Service<Db>()("Db") {}`. */
export const Service =
  <Self>() =>
  <const Name extends string>(name: Name): Context.ServiceClass<Self, Name, Executor> =>
    Context.Service<Self, Executor>()(name)

/** An executor that lives as long as the scope. Closing drains it, then interrupts what is left. */
export const make = (name: string, options: Options): Effect.Effect<Owner, InvalidConfig, Scope.Scope> =>
  Effect.gen(function* () {
    const settings = yield* checked(name, () =>
      checkOrder(
        Settings.resolve(options, ["strictOrder"]),
        oneOf("strictOrder", options.strictOrder ?? false, [true, false])
      )
    )
    yield* refuseShortLived(name, options.allowShortLived)
    const engine = new FiberEngine(name, settings, options.strictOrder === true, yield* Effect.context<never>())
    const controls = yield* own(engine, yield* Clock.Clock)
    return { ...controls, executor: makeHandle(engine) }
  })

/** Provides an executor for as long as the Layer lives. */
export const layer = <Self>(service: Context.Key<Self, Executor>, options: Options): Layer.Layer<Self, InvalidConfig> =>
  Layer.effect(
    service,
    Effect.map(make(service.key, options), (owner) => owner.executor)
  )

/** `layer` in which any option may be a Config: `{ size: Config.Int("DB_SIZE"), queue: 100 }`. */
export const layerConfig = <Self>(
  service: Context.Key<Self, Executor>,
  options: Configured<Options>
): Layer.Layer<Self, InvalidConfig | Config.ConfigError> =>
  Layer.unwrap(Effect.map(toConfig<Options>(options), (read) => layer(service, read)))

type Rest = Omit<Options, "size" | "strictOrder">

/** Options for `size` workers and a bounded queue. */
export const fixed = (size: number, options?: Rest): Options => ({ ...options, size })

/** Options for workers that start on demand, up to `max`, and end when idle. Nothing is queued. */
export const cached = ({
  keepAlive,
  max,
  ...rest
}: Omit<Rest, "queue"> & { readonly max: number; readonly keepAlive?: Duration.Input | undefined }): Options => ({
  ...rest,
  size: { core: 0, max, keepAlive },
  queue: 0
})

/** Options for one task at a time, strictly in order. */
export const serial = (options?: Rest): Options => ({ ...options, size: 1, strictOrder: true })

/** Options in the style of virtual threads: each task starts at once while fewer than `limit` run, and else queues. */
export const perTask = ({ limit, ...rest }: Rest & { readonly limit: number }): Options => ({
  ...rest,
  size: { core: 0, max: limit, keepAlive: 0, grow: "beforeQueueing" }
})
