import { WorkerPool } from "@heddle/core"
import { NodeWorkerPool } from "@heddle/node"
import { Cause, Effect } from "effect"
import tasks from "./tasks.ts"

export class Pool extends WorkerPool.Service()("Data", tasks) {}

/** One worker, so that a test can hold it and see its state. */
export const poolOn = (isolation) =>
  NodeWorkerPool.layer(Pool, { isolation, size: 1, queue: 8192, startTimeout: "50 seconds" })

export const realTime = { excludeTestServices: true }

export const problemOf = (effect) => Effect.map(Effect.flip(Effect.sandbox(effect)), Cause.squash)

export const until = (condition) =>
  Effect.suspend(() => (condition() ? Effect.void : Effect.andThen(Effect.sleep(1), until(condition))))
