import { ForkJoin, Parallel, Task, TaskSet, WorkerPool } from "@heddle/core"
import type { Cancelled, Future, InvalidConfig, Rejected, StartFailed, WorkerLost } from "@heddle/core"
import { Context, Effect, Layer, Schema, type Scope, Stream } from "effect"
import { expectTypeOf } from "vitest"

type Lost = Rejected | WorkerLost

class BadSample extends Schema.TaggedError<BadSample>()("BadSample", { index: Schema.Int }) {}
class Model extends Context.Service<Model, { readonly weight: number }>()("Model") {}
const ModelLive = Layer.succeed(Model, { weight: 1 })
declare const cpuWork: (n: number) => number

// Task.make
const score = Task.make({
  payload: Schema.Array(Schema.Number),
  success: Schema.Number,
  error: BadSample,
  run: (values, _cx) => values.reduce((sum, v) => sum + v * v, 0)
})
expectTypeOf(score).toEqualTypeOf<Task.Task<ReadonlyArray<number>, number, BadSample>>()

const ping = Task.make({ run: () => String(1) })
expectTypeOf(ping).toEqualTypeOf<Task.Task<void, string>>()
expectTypeOf(Task.make({ run: (n: number) => ({ n }) })).toEqualTypeOf<Task.Task<number, { n: number }>>()
expectTypeOf(Task.make({ run: async (n: number) => [n] })).toEqualTypeOf<Task.Task<number, Array<number>>>()
expectTypeOf(Task.make({ run: (n: number, cx) => cx.progress(n) })).toEqualTypeOf<Task.Task<number, void>>()
expectTypeOf(Task.make({ success: Schema.Tuple([Schema.Number, Schema.String]), run: () => [1, "a"] })).toEqualTypeOf<
  Task.Task<void, readonly [number, string]>
>()
expectTypeOf(Task.make({ payload: Schema.FiniteFromString, run: (n) => n })).toEqualTypeOf<Task.Task<number, number>>()
const Verdict = Schema.Struct({ verdict: Schema.Literals(["pass", "fail"]) })
expectTypeOf(Task.make({ success: Verdict, run: (_n: number) => ({ verdict: "pass" }) })).toEqualTypeOf<
  Task.Task<number, typeof Verdict.Type>
>()
expectTypeOf(
  Task.make({ payload: Schema.Int, success: Verdict, run: (_n) => Effect.succeed({ verdict: "pass" }) })
).toEqualTypeOf<Task.Task<number, typeof Verdict.Type>>()
expectTypeOf(Task.make({ payload: Schema.Int, run: (n) => ({ all: [n] }) })).toEqualTypeOf<
  Task.Task<number, { all: Array<number> }>
>()
expectTypeOf(Task.make({ success: Schema.Unknown, run: () => 1 })).toEqualTypeOf<Task.Task<void, unknown>>()
expectTypeOf(Task.make({ success: Schema.Number, run: () => Model.useSync((model) => model.weight) })).toEqualTypeOf<
  Task.Task<void, number, never, Model>
>()

const weigh = Task.make({
  payload: Schema.Number,
  error: BadSample,
  run: (n) =>
    Effect.gen(function* () {
      yield* Effect.addFinalizer(() => Effect.void)
      if (n < 0) return yield* new BadSample({ index: 0 })
      return n * (yield* Model).weight
    })
})
expectTypeOf(weigh).toEqualTypeOf<Task.Task<number, number, BadSample, Model>>()

// @ts-expect-error the value is not what the schema says
Task.make({ success: Schema.Number, run: () => "one" })
// @ts-expect-error nor is undefined
Task.make({ success: Schema.Number, run: () => undefined })
// @ts-expect-error nor is what the Promise gives
Task.make({ success: Schema.Number, run: async () => "one" })
// @ts-expect-error nor is what the Effect gives
Task.make({ success: Schema.Number, run: () => Effect.succeed("one") })
// @ts-expect-error the payload is not what the schema says
Task.make({ payload: Schema.Number, run: (text: string) => text })
// @ts-expect-error an error that is not declared
Task.make({ run: () => Effect.fail(new BadSample({ index: 0 })) })
// @ts-expect-error another error than the declared one
Task.make({ error: BadSample, run: () => Effect.fail("no") })
// @ts-expect-error a Promise of an Effect would never be run
Task.make({ run: async () => Effect.void })

// Task.stream
const lengths = Task.stream({
  payload: Schema.Int,
  input: Schema.String,
  error: BadSample,
  run: (extra, cx) => Stream.map(cx.input, (line) => line.length + extra)
})
expectTypeOf(lengths).toEqualTypeOf<Task.StreamTask<number, string, number, BadSample>>()
expectTypeOf(Task.stream({ payload: Schema.Int, success: Schema.Int, run: (n) => Stream.range(0, n) })).toEqualTypeOf<
  Task.StreamTask<number, never, number>
>()
// @ts-expect-error the items are not what the schema says
Task.stream({ success: Schema.Number, run: () => Stream.make("one") })
// @ts-expect-error the items may be more than the schema says
Task.stream({ success: Schema.Number, run: () => Stream.make(1, undefined) })
// @ts-expect-error an error that is not declared
Task.stream({ run: () => Stream.fail("no") })

// ForkJoin
const fib = ForkJoin.task({
  payload: Schema.Int,
  success: Schema.Int,
  compute: (n, cx) => {
    if (n < 2) return n
    const left = cx.fork(n - 1)
    return cx.compute(n - 2) + cx.join(left)
  }
})
expectTypeOf(fib).toEqualTypeOf<Task.Task<number, number>>()

const ints = { payload: Schema.Int, success: Schema.Int }
expectTypeOf(
  ForkJoin.task({ ...ints, error: BadSample, compute: (index, cx) => cx.fail(new BadSample({ index })) })
).toEqualTypeOf<Task.Task<number, number, BadSample>>()
expectTypeOf(
  ForkJoin.effect({
    ...ints,
    compute: (n, cx) => (n < 1 ? Model.useSync((model) => model.weight) : cx.join(cx.fork(n - 1)))
  })
).toEqualTypeOf<Task.Task<number, number, never, Model>>()
// @ts-expect-error a forgotten join
ForkJoin.task({ ...ints, compute: (n, cx) => cx.fork(n - 1) + 1 })
// @ts-expect-error a fork in place of its value
ForkJoin.task({ ...ints, compute: (n, cx) => cx.fork(n - 1) })
// @ts-expect-error compute is synchronous
ForkJoin.task({ ...ints, compute: async (n) => n })
// @ts-expect-error an error that is not declared
ForkJoin.task({ ...ints, compute: (_, cx) => cx.fail("no") })

// Parallel
const checksum = Parallel.task({
  payload: Schema.Int,
  success: Schema.Number,
  pipeline: (n) => Parallel.range(0, n).map(cpuWork).sum()
})
expectTypeOf(checksum).toEqualTypeOf<Task.Task<number, number>>()
expectTypeOf(Parallel.task({ pipeline: (words: Array<string>) => Parallel.fromArray(words).toArray() })).toEqualTypeOf<
  Task.Task<Array<string>, Array<string>>
>()
// @ts-expect-error a pipeline needs an end
Parallel.task({ pipeline: () => Parallel.range(0, 1).map(cpuWork) })
// @ts-expect-error only numbers have a sum
Parallel.fromArray(["a"]).sum()

// TaskSet
const tasks = TaskSet.make(import.meta.url, { score, fib, checksum, ping, weigh, lengths }, { layer: ModelLive })
TaskSet.make(import.meta.url, { score, fib, checksum }, { layer: ModelLive })
TaskSet.make(import.meta.url, { score })
// @ts-expect-error a task needs a service
TaskSet.make(import.meta.url, { weigh })
// @ts-expect-error the Layer does not give it
TaskSet.make(import.meta.url, { weigh }, { layer: Layer.empty })
// @ts-expect-error the Layer has needs of its own
TaskSet.make(import.meta.url, { score }, { layer: Layer.effectDiscard(Model.useSync(() => {})) })
// @ts-expect-error a plain function is not a task
TaskSet.make(import.meta.url, { cpuWork })

// WorkerPool
class Analytics extends WorkerPool.Service<Analytics>()("Analytics", tasks) {}
expectTypeOf(WorkerPool.layerInline(Analytics)).toEqualTypeOf<Layer.Layer<Analytics, InvalidConfig | StartFailed>>()

Effect.gen(function* () {
  const analytics = yield* Analytics
  expectTypeOf(analytics.run.score([1, 2, 3, 4, 5])).toEqualTypeOf<Effect.Effect<number, BadSample | Lost>>()
  expectTypeOf(analytics.run.weigh(1)).toEqualTypeOf<Effect.Effect<number, BadSample | Lost>>()
  expectTypeOf(analytics.run.ping()).toEqualTypeOf<Effect.Effect<string, Lost>>()
  expectTypeOf(analytics.submit.fib(35)).toEqualTypeOf<
    Effect.Effect<Future.Future<number, Lost | Cancelled>, Rejected, Scope.Scope>
  >()
  expectTypeOf(analytics.forEach.score([[1], [2]])).toEqualTypeOf<Effect.Effect<Array<number>, BadSample | Lost>>()
  expectTypeOf(analytics.stream.lengths(1, { input: Stream.make("a") })).toEqualTypeOf<
    Stream.Stream<number, BadSample | Lost>
  >()
  expectTypeOf((yield* analytics.stats).steals).toEqualTypeOf<number>()
  expectTypeOf(analytics).not.toHaveProperty("shutdown")
  expectTypeOf(analytics).not.toHaveProperty("resize")
  expectTypeOf(analytics.run).not.toHaveProperty("lengths")
  // @ts-expect-error the payload has another type
  analytics.run.fib("35")
})
