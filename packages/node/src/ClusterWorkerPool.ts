/**
 * The tasks of a worker pool on many machines, over Effect Cluster. Delivery is at least once, and is not encrypted.
 */
import type { InvalidConfig, StartFailed, TaskSet, WorkerPool } from "@heddle/core"
import { makeHandle } from "@heddle/core/Remote"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { type ClientOptions, makeClient } from "./internal/cluster/client.ts"
import { makeRunner, type RunnerOptions } from "./internal/cluster/runner.ts"

export type { ClientOptions } from "./internal/cluster/client.ts"
export type { Storage } from "./internal/cluster/options.ts"
export type { RunnerOptions } from "./internal/cluster/runner.ts"

/** Serves a pool's tasks to the cluster from a local worker pool. Closing it finishes the calls that it has. */
export const layerRunner = <Self, T extends TaskSet.Tasks>(
  service: WorkerPool.Key<Self, T>,
  options: RunnerOptions = {}
): Layer.Layer<never, InvalidConfig | StartFailed> =>
  Layer.effectDiscard(makeRunner(service.key, service.taskSet, options))

/** Provides the pool's usual handle, whose calls run on the cluster's runners. */
export const layerClient = <Self, T extends TaskSet.Tasks>(
  service: WorkerPool.Key<Self, T>,
  options: ClientOptions = {}
): Layer.Layer<Self, InvalidConfig | StartFailed> =>
  Layer.effect(service, Effect.map(makeClient(service.key, service.taskSet, options), makeHandle<T>))
