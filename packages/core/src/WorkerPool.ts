/** Pools of workers for CPU work. `NodeWorkerPool.layer` in `@heddle/node` provides one on threads or processes. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { InvalidConfig, StartFailed } from "./Errors.ts"
import { inlineBackend } from "./internal/inline/backend.ts"
import { makeHandle, type WorkerPool } from "./internal/pool/handle.ts"
import type { Options } from "./internal/pool/options.ts"
import type { Tasks, TaskSet } from "./TaskSet.ts"

export { InvalidConfig, Rejected, StartFailed, WorkerLost } from "./Errors.ts"
export type { CallOptions } from "./internal/pool/backend.ts"
export type { Progress } from "./internal/progress.ts"
export type { MapOptions, WorkerPool } from "./internal/pool/handle.ts"
export type { Owner } from "./internal/pool/make.ts"
export type { Options } from "./internal/pool/options.ts"
export type { WorkerStats } from "./Stats.ts"

/** A worker pool's service, which knows its tasks. */
export interface Key<Self, T extends Tasks> extends Context.Key<Self, WorkerPool<T>> {
  readonly taskSet: TaskSet<T>
}

/** Declares a worker pool as a service: `class Analytics extends WorkerPool.Service<Analytics>()("Analytics", tasks) {}`. */
export const Service =
  <Self>() =>
  <const Name extends string, T extends Tasks>(
    name: Name,
    taskSet: TaskSet<T>
  ): Context.ServiceClass<Self, Name, WorkerPool<T>> & { readonly taskSet: TaskSet<T> } =>
    Object.assign(Context.Service<Self, WorkerPool<T>>()(name), { taskSet })

/**
 * For tests: the same tasks on the calling thread and its clock. Every payload, fork and result is copied, so a task
 * that is not pure shows it. The size is 2 unless given, and options about workers are ignored.
 */
export const layerInline = <Self, T extends Tasks>(
  service: Key<Self, T>,
  options: Options = {}
): Layer.Layer<Self, InvalidConfig | StartFailed> =>
  Layer.effect(service, Effect.map(inlineBackend(service.key, service.taskSet, options), makeHandle<T>))
