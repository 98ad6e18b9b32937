import { describe, expect, it } from "@effect/vitest"
import { Executor, Future } from "@heddle/core"
import { Effect, Exit, Fiber, Latch, Layer, Scope } from "effect"
import {
  after,
  failAfter,
  gates,
  impatient,
  logsOf,
  outcome,
  pool,
  quiesce,
  range,
  show,
  start,
  timed
} from "./harness.ts"

class Db extends Executor.Service<Db>()("Db") {}

describe("the owner", () => {
  it.effect("shutdown turns away new and waiting callers, and finishes accepted work", () =>
    Effect.gen(function* () {
      const owner = yield* Executor.make("Db", { size: 1, queue: 1, whenFull: "wait" })
      const callers = yield* Effect.forEach(range(3), (i) => start(outcome(owner.executor.run(after(10, i)))))
      yield* owner.shutdown
      expect(yield* outcome(owner.executor.run(Effect.void))).toBe("Rejected closed")
      expect((yield* owner.executor.stats).state).toBe("shuttingDown")
      const report = { terminated: true, neverStarted: 0, interrupted: 0, stuck: 0 }
      expect(yield* timed(owner.awaitTermination("5 seconds"))).toEqual([report, 20])
      expect(yield* Fiber.joinAll(callers)).toEqual([0, 1, "Rejected closed"])
      expect(yield* owner.executor.stats).toMatchObject({ state: "terminated", workers: 0 })
    })
  )

  it.effect("shutdownNow settles every Future and reports the same however often it is called", () =>
    Effect.gen(function* () {
      const owner = yield* Executor.make("Db", { size: 1 })
      const g = gates()
      const futures = yield* Effect.forEach(range(3), (id) => owner.executor.submit(g.task(id)))
      yield* Effect.all([owner.shutdownNow, owner.shutdownNow, owner.shutdown])
      expect(yield* owner.awaitTermination(1000)).toEqual({
        terminated: true,
        neverStarted: 2,
        interrupted: 1,
        stuck: 0
      })
      const outcomes = (yield* Future.allSettled(futures)).map(show)
      expect(outcomes).toEqual(["Cancelled interrupted", "Rejected closed", "Rejected closed"])
      expect(g.started).toEqual([0])
    })
  )

  it.effect("a task that ignores interruption is reported as stuck until it ends", () =>
    Effect.gen(function* () {
      const owner = yield* Executor.make("Db", { size: 1 })
      const gate = Latch.makeUnsafe()
      yield* owner.executor.execute(Effect.uninterruptible(gate.await))
      yield* owner.shutdownNow
      expect(yield* timed(owner.awaitTermination(100))).toMatchObject([{ terminated: false, stuck: 1 }, 100])
      yield* gate.open
      expect(yield* owner.awaitTermination(100)).toMatchObject({ terminated: true, stuck: 0 })
    })
  )

  it.effect("awaitTermination starts no shutdown, and need not wait", () =>
    Effect.gen(function* () {
      const owner = yield* Executor.make("Db", { size: 1 })
      for (const wait of [0, -1]) expect((yield* owner.awaitTermination(wait)).terminated).toBe(false)
      expect(yield* owner.executor.run(Effect.succeed(1))).toBe(1)
      yield* owner.shutdown
      expect((yield* owner.awaitTermination(0)).terminated).toBe(true)
      expect(yield* owner.prestart).toBe(0)
    })
  )

  it.effect("a task can shut its own pool down", () =>
    Effect.gen(function* () {
      const owner = yield* Executor.make("Db", { size: 1 })
      expect(yield* outcome(owner.executor.run(Effect.andThen(owner.shutdownNow, Effect.never)))).toBe("interrupted")
      expect((yield* owner.awaitTermination(0)).terminated).toBe(true)
    })
  )
})

describe("closing the scope", () => {
  const closeWith = (...tasks) =>
    Effect.flatMap(pool({ size: 1 }), (db) =>
      Effect.forEach(tasks, (task) => db.execute(task, { name: "export" }))
    ).pipe(Effect.scoped, logsOf, timed)

  it.effect("is at once and silent when nothing is left, and otherwise drains", () =>
    Effect.gen(function* () {
      expect(yield* closeWith()).toEqual([[], 0])
      expect(yield* closeWith(Effect.sleep(100), Effect.sleep(100))).toEqual([[], 200])
    })
  )

  it.effect("forces after the drain time, and says what was lost", () =>
    Effect.gen(function* () {
      const [logs, millis] = yield* closeWith(Effect.never, Effect.void, Effect.void)
      expect(millis).toBe(5000)
      const lost = expect.stringMatching(/^Error: .*"export".*Rejected closed/)
      expect(logs).toEqual([
        lost,
        lost,
        expect.stringMatching(/^Warn: Pool "Db" was closed by force: 2 .* 1 .*shutdown.drain/)
      ])
    })
  )

  it.effect("gives up after the grace, and names what is stuck", () =>
    Effect.gen(function* () {
      const [logs, millis] = yield* closeWith(Effect.uninterruptible(Effect.sleep("1 minute")))
      expect([logs, millis]).toEqual([[expect.stringContaining(`stuck after 1000 ms: task "export"`)], 6000])
    })
  )

  it.effect("still drains, forces and logs when the closer is interrupted", () =>
    Effect.gen(function* () {
      const g = gates()
      const app = Effect.flatMap(pool({ size: 1 }), (db) => Effect.andThen(db.execute(g.task(1)), Effect.never))
      const [logs, millis] = yield* timed(logsOf(Effect.flatMap(start(Effect.scoped(app)), Fiber.interrupt)))
      expect([logs.length, millis, g.stopped]).toEqual([1, 5000, [1]])
    })
  )

  it.effect("after an escaped rejection stops the tasks that were submitted", () =>
    Effect.gen(function* () {
      const g = gates()
      const app = Db.use((db) => Effect.forEach(range(4), (id) => db.submit(g.task(id))))
      const result = yield* app.pipe(Effect.scoped, Effect.provide(Executor.layer(Db, { size: 2, queue: 1 })), outcome)
      expect([result, g.started, g.stopped.toSorted()]).toEqual(["Rejected full", [0, 1], [0, 1]])
    })
  )

  it.effect("closes the pool after the Layers that use it", () =>
    Effect.gen(function* () {
      let last
      const Server = Layer.effectDiscard(
        Db.use((db) => Effect.addFinalizer(() => Effect.map(outcome(db.run(Effect.succeed(42))), (a) => (last = a))))
      )
      yield* Effect.scoped(Layer.build(Layer.provide(Server, Executor.layer(Db, { size: 1 }))))
      expect(last).toBe(42)
    })
  )

  it.effect.each(["reject", "wait", "dropOldest", "callerRuns"])("leaves a handle that rejects under %s", (whenFull) =>
    Effect.gen(function* () {
      const db = yield* Effect.scoped(pool({ size: 1, whenFull }))
      const task = Effect.succeed(42)
      for (const call of [db.run, db.submit, db.execute]) expect(yield* outcome(call(task))).toBe("Rejected closed")
      expect((yield* db.invokeAll([task])).map(show)).toEqual(["Rejected closed"])
      expect((yield* Effect.flip(db.invokeAny([task]))).errors).toMatchObject([{ reason: "closed" }])
    })
  )
})

describe("execute", () => {
  it.effect("outlives its caller's scope, and logs a failure or a defect by name", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 2 })
      const request = Effect.all([db.execute(failAfter(10, "no"), { name: "audit" }), db.execute(Effect.die("bug"))])
      expect(yield* logsOf(timed(Effect.scoped(request)))).toEqual([
        expect.stringMatching(/^Error: Pool "Db".*\(died bug\)$/),
        expect.stringMatching(/^Error: Pool "Db".*"audit".*\(failed no\)$/)
      ])
    })
  )

  it.effect("logs a task that was evicted", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 1, queue: 1, whenFull: "dropOldest" })
      const logs = yield* logsOf(timed(Effect.forEach(range(3), () => db.execute(Effect.sleep(1)))))
      expect(logs).toEqual([expect.stringContaining("Rejected evicted")])
    })
  )

  it.effect("withdraws a task whose caller left while waiting for room", () =>
    Effect.gen(function* () {
      const scope = yield* Scope.make()
      const { executor: db } = yield* Scope.provide(impatient({ size: 1, queue: 0, whenFull: "wait" }), scope)
      const g = gates()
      yield* db.execute(g.task(1))
      yield* Fiber.interrupt(yield* start(db.execute(g.task(2))))
      yield* Effect.andThen(g.releaseAll, quiesce)
      yield* Scope.close(scope, Exit.void)
      expect(g.started).toEqual([1])
    })
  )
})
