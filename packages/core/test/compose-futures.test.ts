import { describe, expect, it } from "@effect/vitest"
import { Executor, Future } from "@heddle/core"
import { Cause, Data, Effect, Exit } from "effect"
import { after, failAfter, gates, outcome, pool, range, show, timed } from "./harness.ts"

class Closed extends Data.TaggedError("Closed")<{ system: string }> {}

const boom = () => {
  throw "boom"
}

describe("stages", () => {
  it.effect("combine two calls at once, then map, compose and consume", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 2 })
      const seen = []
      const total = db.run(after(50, 12_000)).pipe(
        Future.thenCombine(db.run(after(50, 2000)), (price, coupon) => price - coupon),
        Future.thenApply((net) => net + net / 10),
        Future.thenCompose((gross) => db.run(after(10, gross))),
        Future.thenAccept((gross) => Effect.sync(() => seen.push(gross)))
      )
      expect([yield* timed(total), seen]).toEqual([[undefined, 60], [11_000]])
    })
  )

  it.effect("run on a named executor, which a failed source never reaches", () =>
    Effect.gen(function* () {
      class Db extends Executor.Service<Db>()("Db") {}
      const db = yield* pool({ size: 1 })
      const stage = () => Effect.map(db.stats, (stats) => stats.running)
      expect(yield* Future.thenComposeOn(Effect.void, db, stage)).toBe(1)
      expect(yield* Effect.void.pipe(Future.thenComposeOn(Db, stage), Effect.provideService(Db, db))).toBe(1)
      expect(yield* outcome(Future.thenComposeOn(Effect.fail("no"), db, stage))).toBe("failed no")
      expect((yield* db.stats).submitted).toBe(2)
    })
  )

  it.effect("give every reader the very error that the task failed with", () =>
    Effect.gen(function* () {
      const error = new Closed({ system: "accounting" })
      const db = yield* pool({ size: 1 })
      const future = yield* db.submit(Effect.fail(error))
      expect(yield* Effect.flip(db.run(Effect.fail(error)))).toBe(error)
      expect(yield* future.pipe(Future.thenApply(boom), Future.thenAccept(boom), Effect.flip)).toBe(error)
      expect(yield* Future.exceptionally(future, (e) => e)).toBe(error)
      expect(yield* Future.handle(future, (exit) => Cause.squash(exit.cause))).toBe(error)
    })
  )

  it.effect("recover only from what is upstream, and only handle sees a defect", () =>
    Effect.gen(function* () {
      const recover = Future.exceptionally(() => -1)
      const fail = Future.thenCompose(() => Effect.fail("no"))
      expect(yield* Effect.void.pipe(recover, fail, outcome)).toBe("failed no")
      expect(yield* Effect.void.pipe(fail, recover)).toBe(-1)
      expect(yield* Effect.sync(boom).pipe(recover, Future.handle(show))).toBe("died boom")
    })
  )

  it.effect("handle never sees the caller's own interruption", () =>
    Effect.gen(function* () {
      const seen = []
      const call = Future.handle(Effect.never, (exit) => seen.push(exit))
      expect([yield* timed(outcome(Future.orTimeout(call, 10))), seen]).toEqual([["TimeoutError", 10], []])
    })
  )

  it.effect("whenComplete only observes, and loses neither failure if it fails too", () =>
    Effect.gen(function* () {
      const seen = []
      const no = Effect.fail("no")
      expect(yield* outcome(Future.whenComplete(no, (exit) => seen.push(show(exit))))).toBe("failed no")
      expect(seen).toEqual(["failed no"])
      expect(yield* outcome(Future.whenComplete(Effect.void, boom))).toBe("died boom")
      expect(yield* outcome(Future.whenComplete(no, () => Effect.fail("too")))).toBe("failed no and failed too")
      expect(yield* outcome(Future.whenComplete(no, boom))).toBe("died no and died boom")
    })
  )
})

describe("gathering", () => {
  it.effect("allOf keeps the shape of its input", () =>
    Effect.gen(function* () {
      expect(yield* timed(Future.allOf([after(20, 1), after(10, null)]))).toEqual([[1, null], 20])
      expect(yield* timed(Future.allOf({ a: after(20, 1), b: after(10, "b") }))).toEqual([{ a: 1, b: "b" }, 20])
    })
  )

  it.effect("a failure stops the work that was started for it, but no Future", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 3 })
      const g = gates()
      const score = yield* db.submit(g.task(100))
      const all = Future.allOf([score, db.run(g.task("own")), failAfter(10, "closed")])
      expect(yield* timed(outcome(all))).toEqual(["failed closed", 10])
      expect(yield* outcome(Future.thenCombine(score, Effect.fail("closed"), boom))).toBe("failed closed")
      yield* g.releaseAll
      expect([yield* score, g.stopped]).toEqual([100, ["own"]])
    })
  )

  it.effect("allSettled keeps what finished in time and cancels the late Futures", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 3 })
      const late = yield* db.submit(after(500, 2))
      const inputs = { a: db.run(after(50, 1)), late, c: failAfter(50, "no"), d: Effect.die("bug") }
      const [exits, millis] = yield* timed(Future.allSettled(inputs, { timeout: 250 }))
      expect(Object.keys(exits)).toEqual(["a", "late", "c", "d"])
      expect([Object.values(exits).map(show), millis]).toEqual([[1, "TimeoutError", "failed no", "died bug"], 250])
      expect(yield* outcome(late)).toBe("Cancelled timeout")
    })
  )

  it.effect("anyOf takes the first to end, anySuccessful the first value", () =>
    Effect.gen(function* () {
      const inputs = [after(20, null), failAfter(10, "no"), Effect.never]
      expect(yield* timed(outcome(Future.anyOf(inputs)))).toEqual(["failed no", 10])
      expect(yield* timed(Future.anySuccessful(inputs))).toEqual([null, 20])
    })
  )

  it.effect("empty inputs end at once", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 1 })
      const all = [Future.allOf([]), Future.allOf({}), Future.allSettled({}, { timeout: 1 }), db.invokeAll([])]
      expect(yield* Effect.all(all)).toEqual([[], {}, {}, []])
      const any = [Future.anyOf([]), Future.anyOf({}), Future.anySuccessful([]), db.invokeAny([])]
      expect(yield* Effect.forEach(any, outcome)).toEqual([
        "NoSuchElementError",
        "NoSuchElementError",
        "AllFailed",
        "AllFailed"
      ])
    })
  )
})

describe("bulk calls", () => {
  it.effect.each([
    [1, [150, 50, 100], 300],
    [3, [150, 50, 100], 150],
    [2, [150, 50, 100], 150],
    [2, [120, 80, 60], 140]
  ])("invokeAll answers in input order: %j", ([size, times, total]) =>
    Effect.gen(function* () {
      const db = yield* pool({ size })
      expect(yield* timed(db.invokeAll(times.map((t) => after(t, t))))).toEqual([times.map(Exit.succeed), total])
    })
  )

  it.effect("invokeAll keeps each outcome, and waits for the clean-up of late tasks", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 1 })
      const g = gates()
      const late = Effect.ensuring(Effect.never, Effect.sleep(30))
      const call = db.invokeAll([after(50, "ok"), failAfter(50, "no"), late, g.task(4)], { timeout: 200 })
      const [exits, millis] = yield* timed(call)
      expect([exits.map(show), millis, g.started]).toEqual([
        ["ok", "failed no", "TimeoutError", "TimeoutError"],
        230,
        []
      ])
    })
  )

  it.effect("invokeAny gives the first value, stops the slow and never starts the queued", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 2 })
      const g = gates()
      const call = db.invokeAny([Effect.fail("no"), after(50, 120), g.task("slow"), g.task("queued")])
      expect([yield* timed(call), g.started, g.stopped]).toEqual([[120, 50], ["slow"], ["slow"]])
    })
  )

  it.effect("invokeAny reports every failure in input order, of more tasks than the pool holds", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 2, queue: 0 })
      const [error] = yield* timed(Effect.flip(db.invokeAny(range(20).map((i) => failAfter(20 - i, i)))))
      expect(error.errors).toEqual(range(20))
    })
  )
})

describe("hedge", () => {
  const copies = (...attempts) => Effect.suspend(() => attempts.shift())

  it.effect("starts another copy after the delay or a failure, and stops the rest", () =>
    Effect.gen(function* () {
      const g = gates()
      const hedged = (...attempts) => timed(Future.hedge(copies(...attempts), { delay: 100, attempts: 3 }))
      expect(yield* hedged(after(99, "first"), g.task("unused"))).toEqual(["first", 99])
      expect(yield* hedged(g.task(1), g.task(2), after(10, "third"))).toEqual(["third", 210])
      expect(yield* hedged(failAfter(5, "no"), after(10, "second"))).toEqual(["second", 15])
      expect([g.started, g.stopped.toSorted()]).toEqual([
        [1, 2],
        [1, 2]
      ])
    })
  )

  it.effect("reports every failure", () =>
    Effect.gen(function* () {
      const call = copies(failAfter(500, 1), Effect.fail(2)).pipe(Future.hedge({ delay: 100 }), Effect.flip)
      const [error, millis] = yield* timed(call)
      expect([error.errors, millis]).toEqual([[1, 2], 500])
    })
  )
})
