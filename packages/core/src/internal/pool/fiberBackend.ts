import * as Effect from "effect/Effect"
import type { WorkerStats } from "../../Stats.ts"
import type { FiberEngine } from "../executor/engine.ts"
import type { Route } from "../task.ts"
import type { AnyResult, Backend, CallOptions, Manner } from "./backend.ts"

/** Captures a payload, or throws, and gives the Effect that runs the task on it. */
export type Prepare = (route: Route, payload: unknown, options: CallOptions | undefined) => AnyResult

/** A call on an executor's engine. It is prepared when it is accepted. */
export const callOn =
  (engine: FiberEngine, prepare: Prepare): Backend["call"] =>
  (route, payload, options, manner?: Manner) =>
    engine.call(
      Effect.void,
      { priority: options?.priority, name: route.name },
      { ...manner, prepare: () => prepare(route, payload, options) }
    ) as AnyResult

/** A worker pool with no workers of its own: each call is a task of an executor. */
export const fiberBackend = (
  engine: FiberEngine,
  routes: ReadonlyArray<Route>,
  counters: () => Partial<WorkerStats>,
  operations: Pick<Backend, "call" | "stream" | "broadcast">
): Backend => {
  const none = { queuedForks: 0, steals: 0, kills: 0, restarts: 0, recycled: 0, stuck: 0, threads: [] }
  return {
    ...operations,
    name: engine.name,
    routes,
    stats: Effect.sync(() => ({ ...engine.stats(), ...none, ...counters() })),
    get bulkWindow() {
      return engine.bulkWindow
    },
    rejected: (reason) => engine.rejected(reason)
  }
}
