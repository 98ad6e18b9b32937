import { type AllFailed, type Cancelled, CompletionService, Deadline, Executor, Future } from "@heddle/core"
import type { InvalidConfig, Rejected } from "@heddle/core"
import { type Cause, Config, Effect, type Exit, type Layer, type Option, type Scope } from "effect"
import { expectTypeOf } from "vitest"

type Fx<A, E = never, R = never> = Effect.Effect<A, E, R>
type Late = Cause.TimeoutError

declare const a: Fx<number, "a", "A">
declare const b: Fx<string, "b", "B">
declare const scoped: Fx<number, "a", "A" | Scope.Scope>
declare const future: Future.Future<boolean, "f">
declare const many: Array<typeof a>
declare const db: Executor.Executor

class Db extends Executor.Service<Db>()("Db") {}

// Layers
expectTypeOf(Executor.layer(Db, { size: 10, queue: 100 })).toEqualTypeOf<Layer.Layer<Db, InvalidConfig>>()
expectTypeOf(Executor.layerConfig(Db, { size: Config.Int("SIZE") })).toEqualTypeOf<
  Layer.Layer<Db, InvalidConfig | Config.ConfigError>
>()
Executor.layerConfig(Db, {
  size: { core: Config.Int("CORE"), max: Config.Int("MAX"), keepAlive: Config.Duration("KEEP_ALIVE") },
  queue: Config.Int("QUEUE"),
  whenFull: Config.succeed("wait" as const),
  shutdown: { drain: Config.Duration("DRAIN") }
})
Executor.layerConfig(Db, {
  size: { core: 1, max: Config.Int("MAX"), keepAlive: { minutes: Config.Int("MINUTES") } },
  whenFull: "wait",
  shutdown: { drain: Config.Duration("DRAIN"), grace: "1 second" }
})
// @ts-expect-error a plain value is checked too
Executor.layerConfig(Db, { size: Config.Int("SIZE"), whenFull: "discard" })
// @ts-expect-error a duration is not any text
Executor.layerConfig(Db, { size: 1, shutdown: { drain: Config.String("DRAIN") } })
// @ts-expect-error a size is a number
Executor.layerConfig(Db, { size: Config.String("SIZE") })
// @ts-expect-error an executor has no default size
Executor.layer(Db, {})
// @ts-expect-error there is no silent discard
Executor.layer(Db, { size: 1, whenFull: "discard" })
// @ts-expect-error a cached pool needs a maximum
Executor.cached({})
// @ts-expect-error and so does a pool with a slot for each task
Executor.perTask({})

// Only the owner can close or resize
expectTypeOf<keyof Db["Service"]>().toEqualTypeOf<
  "name" | "run" | "submit" | "execute" | "invokeAll" | "invokeAny" | "stats"
>()
Effect.gen(function* () {
  const owner = yield* Executor.make("Db", { size: 1 })
  expectTypeOf(owner.executor).toEqualTypeOf<Executor.Executor>()
  expectTypeOf(owner.resize({ core: 1, max: 2 })).toEqualTypeOf<Fx<void, InvalidConfig>>()
  yield* Effect.all([owner.prestart, owner.shutdown, owner.shutdownNow])
  expectTypeOf(yield* owner.awaitTermination("5 seconds")).toEqualTypeOf<Executor.Report>()
})

// Calls
expectTypeOf(db.run(scoped)).toEqualTypeOf<Fx<number, "a" | Rejected, "A">>()
expectTypeOf(a.pipe(db.run)).toEqualTypeOf<Fx<number, "a" | Rejected, "A">>()
expectTypeOf(db.submit(a)).toEqualTypeOf<
  Fx<Future.Future<number, "a" | Rejected | Cancelled>, Rejected, "A" | Scope.Scope>
>()
expectTypeOf(db.execute(scoped)).toEqualTypeOf<Fx<void, Rejected, "A">>()
expectTypeOf(db.invokeAll([scoped, b])).toEqualTypeOf<
  Fx<[Exit.Exit<number, "a" | Rejected>, Exit.Exit<string, "b" | Rejected>], never, "A" | "B">
>()
expectTypeOf(db.invokeAll(many, { timeout: "200 millis" })).toEqualTypeOf<
  Fx<Array<Exit.Exit<number, "a" | Rejected | Late>>, never, "A">
>()
expectTypeOf(db.invokeAll(new Set(many))).toEqualTypeOf<Fx<Array<Exit.Exit<number, "a" | Rejected>>, never, "A">>()
expectTypeOf(db.invokeAll(many, { priority: "low" })).toEqualTypeOf<
  Fx<Array<Exit.Exit<number, "a" | Rejected>>, never, "A">
>()
declare const mayTimeOut: { priority: "low"; timeout?: number }
expectTypeOf(db.invokeAll(many, mayTimeOut)).toEqualTypeOf<
  Fx<Array<Exit.Exit<number, "a" | Rejected | Late>>, never, "A">
>()
expectTypeOf(db.invokeAny([scoped, b])).toEqualTypeOf<Fx<number | string, AllFailed<"a" | "b" | Rejected>, "A" | "B">>()

// Stages, data-first and data-last
const same = <First, Last>(_first: First, _last: Last) => expectTypeOf<[First, Last]>()
type Twice<T> = [T, T]

same(
  Future.thenApply(future, (x) => [x]),
  future.pipe(Future.thenApply((x) => [x]))
).toEqualTypeOf<Twice<Fx<Array<boolean>, "f">>>()
same(
  Future.thenAccept(a, (n) => n + 1),
  a.pipe(Future.thenAccept((n) => n + 1))
).toEqualTypeOf<Twice<Fx<void, "a", "A">>>()
same(
  Future.thenAccept(a, () => b),
  a.pipe(Future.thenAccept(() => b))
).toEqualTypeOf<Twice<Fx<void, "a" | "b", "A" | "B">>>()
same(
  Future.thenCompose(a, () => future),
  a.pipe(Future.thenCompose(() => future))
).toEqualTypeOf<Twice<Fx<boolean, "a" | "f", "A">>>()
same(
  Future.thenComposeOn(b, Db, () => scoped),
  b.pipe(Future.thenComposeOn(Db, () => scoped))
).toEqualTypeOf<Twice<Fx<number, "a" | "b" | Rejected, "A" | "B" | Db>>>()
same(
  Future.thenComposeOn(future, db, () => a),
  future.pipe(Future.thenComposeOn(db, () => a))
).toEqualTypeOf<Twice<Fx<number, "a" | "f" | Rejected, "A">>>()
same(
  Future.thenCombine(a, b, (n, s) => s.repeat(n)),
  a.pipe(Future.thenCombine(b, (n, s) => s.repeat(n)))
).toEqualTypeOf<Twice<Fx<string, "a" | "b", "A" | "B">>>()
same(
  Future.exceptionally(a, (e) => e),
  a.pipe(Future.exceptionally((e) => e))
).toEqualTypeOf<Twice<Fx<number | "a", never, "A">>>()
same(
  Future.handle(a, (exit) => exit),
  a.pipe(Future.handle((exit) => exit))
).toEqualTypeOf<Twice<Fx<Exit.Exit<number, "a">, never, "A">>>()
same(
  Future.whenComplete(a, () => b),
  a.pipe(Future.whenComplete(() => b))
).toEqualTypeOf<Twice<Fx<number, "a" | "b", "A" | "B">>>()
same(Future.orTimeout(a, "1 second"), a.pipe(Future.orTimeout("1 second"))).toEqualTypeOf<
  Twice<Fx<number, "a" | Late, "A">>
>()
same(Future.completeOnTimeout(a, null, 1), a.pipe(Future.completeOnTimeout(null, 1))).toEqualTypeOf<
  Twice<Fx<number | null, "a", "A">>
>()
same(Future.hedge(a, { delay: 1 }), a.pipe(Future.hedge({ delay: 1 }))).toEqualTypeOf<
  Twice<Fx<number, AllFailed<"a">, "A">>
>()
same(Deadline.within(a, "300 millis"), a.pipe(Deadline.within("300 millis"))).toEqualTypeOf<
  Twice<Fx<number, "a" | Late, "A">>
>()

// Collections
expectTypeOf(Future.allOf([a, b, future])).toEqualTypeOf<Fx<[number, string, boolean], "a" | "b" | "f", "A" | "B">>()
expectTypeOf(Future.allOf({ a, future })).toEqualTypeOf<Fx<{ a: number; future: boolean }, "a" | "f", "A">>()
expectTypeOf(Future.allOf(many)).toEqualTypeOf<Fx<Array<number>, "a", "A">>()
expectTypeOf(Future.allSettled([a, future])).toEqualTypeOf<
  Fx<[Exit.Exit<number, "a">, Exit.Exit<boolean, "f">], never, "A">
>()
expectTypeOf(Future.allSettled({ a, b }, { timeout: "250 millis" })).toEqualTypeOf<
  Fx<{ a: Exit.Exit<number, "a" | Late>; b: Exit.Exit<string, "b" | Late> }, never, "A" | "B">
>()
expectTypeOf(Future.anyOf([a, b])).toEqualTypeOf<Fx<number | string, "a" | "b", "A" | "B">>()
expectTypeOf(Future.anyOf({ a, b })).toEqualTypeOf<Fx<number | string, "a" | "b", "A" | "B">>()
expectTypeOf(Future.anyOf(many)).toEqualTypeOf<Fx<number, "a" | Cause.NoSuchElementError, "A">>()
expectTypeOf(Future.anySuccessful({ a, b })).toEqualTypeOf<Fx<number | string, AllFailed<"a" | "b">, "A" | "B">>()

// Futures
expectTypeOf(Future.poll(future)).toEqualTypeOf<Fx<Option.Option<Exit.Exit<boolean, "f">>>>()
expectTypeOf(Future.cancel(future)).toEqualTypeOf<Fx<boolean>>()
// @ts-expect-error only started work can be cancelled
Future.cancel(Effect.void)

Effect.gen(function* () {
  expectTypeOf(yield* future).toEqualTypeOf<boolean>()
  const service = yield* CompletionService.make<number, "a">()
  expectTypeOf(service.add(db.submit(a))).toEqualTypeOf<
    Fx<Future.Future<number, "a" | Rejected | Cancelled>, Rejected, "A">
  >()
  // @ts-expect-error a task of another type
  service.add(db.submit(b))
})
