import { assert, layer } from "@effect/vitest"
import { WorkerPool } from "@heddle/core"
import { NodeWorkerPool } from "@heddle/node"
import { Cause, Effect, Exit, Layer, Logger, References } from "effect"
import tasks from "./fixtures/tasks.ts"

export class Pool extends WorkerPool.Service<Pool>()("Pool", tasks) {}

/** A group of tests that share one pool, on the real clock. */
export const withPool = (options: NodeWorkerPool.Options) =>
  layer(Layer.merge(NodeWorkerPool.layer(Pool, options), Layer.succeed(References.MinimumLogLevel, "Error")), {
    excludeTestServices: true
  })

export const eventually = (holds: Effect.Effect<boolean>) =>
  Effect.gen(function* () {
    while (!(yield* holds)) yield* Effect.sleep(1)
  })

export const reached = (board: Int32Array, at: number, count = 1) =>
  eventually(Effect.sync(() => Atomics.load(board, at) >= count))

export const defectOf = (call: Effect.Effect<unknown, unknown>) =>
  Effect.map(Effect.exit(call), (exit) => {
    assert(Exit.isFailure(exit) && Cause.hasDies(exit.cause), `expected a defect, and got ${String(exit)}`)
    return Cause.squash(exit.cause) as Error
  })

/** Runs `call`, and adds the messages that it logs to `lines`. */
export const logsOf = <A, E>(call: Effect.Effect<A, E>, lines: Array<string>) =>
  call.pipe(
    Effect.provide(Logger.layer([Logger.make(({ message }) => void lines.push(String(message)))])),
    Effect.provideService(References.MinimumLogLevel, "Info")
  )
