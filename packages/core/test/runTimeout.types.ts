import { type Executor, ForkJoin, Parallel, Task, type WorkerPool } from "@heddle/core"
import type { Rejected, WorkerLost } from "@heddle/core"
import * as Plain from "@heddle/core/plain"
import { Cache, type Cause, Effect, Schema, Stream } from "effect"
import { expectTypeOf } from "vitest"

type Lost = Rejected | WorkerLost
type Timeout = Cause.TimeoutError
type Timed = Task.Task<number, number, Timeout>
declare const errorOf: <E>(call: Effect.Effect<unknown, E, any> | Stream.Stream<unknown, E, any>) => E
const runTimeout = "1 second"

const free = Task.make({ run: (n: number) => n })
const timed = Task.make({ runTimeout, run: (n: number) => n })
const items = Task.stream({ run: (n: number) => Stream.make(n) })
expectTypeOf(timed).toEqualTypeOf<Timed>()
expectTypeOf(Task.make({ runTimeout, success: Schema.Number, run: (n: number) => n })).toEqualTypeOf<Timed>()
expectTypeOf(Plain.Task.make({ runTimeout, run: (n: number) => n })).toEqualTypeOf<Timed>()
expectTypeOf(ForkJoin.task({ runTimeout, compute: (n: number) => n })).toEqualTypeOf<Timed>()
expectTypeOf(Plain.ForkJoin.task({ runTimeout, compute: (n: number) => n })).toEqualTypeOf<Timed>()
expectTypeOf(ForkJoin.effect({ runTimeout, compute: (n: number) => Effect.succeed(n) })).toEqualTypeOf<Timed>()
expectTypeOf(Parallel.task({ runTimeout, pipeline: (n: number) => Parallel.range(0, n).sum() })).toEqualTypeOf<Timed>()
expectTypeOf(Task.stream({ runTimeout, run: (n: number) => Stream.make(n) })).toEqualTypeOf<
  Task.StreamTask<number, never, number, Timeout>
>()

declare const pool: WorkerPool.WorkerPool<{ free: typeof free; timed: typeof timed; items: typeof items }>
declare const options: WorkerPool.CallOptions
declare const perhaps: WorkerPool.CallOptions & Executor.RunTimeout
expectTypeOf(errorOf(pool.run.free(1, options))).toEqualTypeOf<Lost>()
expectTypeOf(errorOf(Effect.flatMap(Effect.succeed(1), pool.run.free))).toEqualTypeOf<Lost>()
expectTypeOf<ReturnType<typeof pool.run.free>>().toEqualTypeOf<Effect.Effect<number, Lost>>()
expectTypeOf(errorOf(pool.map.free(Stream.make(1), options))).toEqualTypeOf<Lost>()
expectTypeOf(errorOf(pool.run.timed(1))).toEqualTypeOf<Lost | Timeout>()
expectTypeOf(errorOf(pool.run.free(1, { runTimeout }))).toEqualTypeOf<Lost | Timeout>()
expectTypeOf(errorOf(pool.run.free(1, perhaps))).toEqualTypeOf<Lost | Timeout>()
expectTypeOf(errorOf(pool.forEach.free([1], { runTimeout }))).toEqualTypeOf<Lost | Timeout>()
expectTypeOf(errorOf(pool.map.free(Stream.make(1), { runTimeout }))).toEqualTypeOf<Lost | Timeout>()
expectTypeOf(errorOf(pool.stream.items(1, { runTimeout }))).toEqualTypeOf<Lost | Timeout>()
export const wrapped = (...args: Parameters<typeof pool.run.free>): ReturnType<typeof pool.run.free> =>
  pool.run.free(...args)
export const stub: typeof pool.run.free = (n) => Effect.succeed(n + 1)
expectTypeOf(Cache.make({ capacity: 1, lookup: pool.run.free })).toEqualTypeOf<
  Effect.Effect<Cache.Cache<number, number, Lost>>
>()
// @ts-expect-error
pool.run.free(1, { runTimeout: "5s" })
// @ts-expect-error
pool.forEach.free([1], { runTimeout: true })
// @ts-expect-error
pool.submit.free(1, { runTimeout: new Date() })

declare const db: Executor.Executor
expectTypeOf(errorOf(db.run(Effect.void, { priority: "low" }))).toEqualTypeOf<Rejected>()
expectTypeOf(Effect.succeed(1).pipe(db.run)).toEqualTypeOf<Effect.Effect<number, Rejected>>()
expectTypeOf(errorOf(db.run(Effect.void, { runTimeout }))).toEqualTypeOf<Rejected | Timeout>()
expectTypeOf(errorOf(db.run(Effect.void, perhaps))).toEqualTypeOf<Rejected | Timeout>()
// @ts-expect-error
db.run(Effect.void, { runTimeout: "soon" })
