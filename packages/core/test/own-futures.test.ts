import { describe, expect, it } from "@effect/vitest"
import { CompletionService, Future } from "@heddle/core"
import { Context, Deferred, Effect, Exit, Fiber, Logger, Option, References, Scheduler, Scope, Stream } from "effect"
import { AsyncLocalStorage } from "node:async_hooks"
import { after, failAfter, gates, logsOf, outcome, pool, quiesce, range, show, start, timed } from "./harness.ts"

describe("cancelling", () => {
  it.effect("interrupts the work, waits for its clean-up, and fails readers in a way they can recover from", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 1 })
      const future = yield* db.submit(Effect.ensuring(Effect.never, Effect.sleep(30)))
      const reader = yield* start(Future.exceptionally(future, (error) => error.reason))
      expect(yield* Future.poll(future)).toEqual(Option.none())
      expect(yield* timed(Future.cancel(future))).toEqual([true, 30])
      expect([yield* Fiber.join(reader), yield* Future.cancel(future)]).toEqual(["cancel", true])
    })
  )

  it.effect("by closing a scope stops its Futures together, but none before a later finalizer has run", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 7 })
      const submit = Effect.replicateEffect(db.submit(Effect.ensuring(Effect.never, Effect.sleep(30))), 3)
      let flushed: unknown
      const program = Effect.gen(function* () {
        yield* submit
        const flushing = yield* db.submit(after(40, "flushed"))
        yield* Effect.addFinalizer(() => Effect.map(Effect.exit(flushing), (exit) => void (flushed = exit)))
        yield* submit
      })
      expect(yield* timed(Effect.scoped(program))).toEqual([undefined, 70])
      expect(flushed).toEqual(Exit.succeed("flushed"))
    })
  )

  it.effect("is too late once there is a value, and final before", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 1 })
      const done = yield* db.submit(Effect.succeed(null))
      expect([yield* Future.cancel(done), yield* Future.poll(done)]).toEqual([false, Option.some(Exit.succeed(null))])
      const stubborn = yield* db.submit(Effect.uninterruptible(after(10, 1)))
      yield* timed(Future.cancel(stubborn))
      expect(yield* outcome(stubborn)).toBe("Cancelled cancel")
    })
  )

  it.effect("does not hide a defect in the clean-up from a reader that recovers", () =>
    Effect.gen(function* () {
      const future = yield* (yield* pool({ size: 1 })).submit(Effect.ensuring(Effect.never, Effect.die("bug")))
      yield* Future.cancel(future)
      expect(yield* outcome(Future.exceptionally(future, () => 0))).toBe("died bug")
    })
  )

  it.effect.each([1, 2, 3, 2048])("frees a slot and a place in the queue, if fibers yield every %i steps", (steps) =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 1 })
      const submit = Effect.provideService(db.submit(Effect.never), Scheduler.MaxOpsBeforeYield, steps)
      const [running, queued] = [yield* submit, yield* submit]
      yield* Effect.all([queued, queued, running, running].map(Future.cancel), { concurrency: "unbounded" })
      expect(yield* db.stats).toMatchObject({ running: 0, queued: 0, cancelled: 2 })
    })
  )

  it.effect("ends even if the task finishes at the same moment", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 1 })
      for (const turns of range(12)) {
        const call = db.run(
          Effect.forEach(range(turns), () => Effect.yieldNow).pipe(
            Effect.provideService(Scheduler.MaxOpsBeforeYield, 2048)
          )
        )
        const caller = yield* Effect.forkDetach(Effect.provideService(call, Scheduler.MaxOpsBeforeYield, 2))
        while ((yield* db.stats).submitted <= turns) yield* Effect.yieldNow
        caller.interruptUnsafe()
        yield* Effect.forEach(range(20), () => quiesce)
        expect(caller.pollUnsafe(), `after ${turns} turns`).toBeDefined()
      }
    })
  )

  it.effect("a timeout frees the slots of the calls that it gave up on", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 2 })
      const stuck = [
        outcome(Future.orTimeout(db.run(Effect.never), 50)),
        Future.completeOnTimeout(db.run(Effect.never), "fallback", 50)
      ]
      expect(yield* timed(Future.allOf(stuck))).toEqual([["TimeoutError", "fallback"], 50])
      expect(yield* db.stats).toMatchObject({ running: 0, cancelled: 2 })
    })
  )

  it.effect("a timeout cancels a Future only when handed it directly", () =>
    Effect.gen(function* () {
      const future = yield* (yield* pool({ size: 1 })).submit(Effect.never)
      yield* timed(Future.completeOnTimeout(Future.thenApply(future, String), "fallback", 10))
      expect(yield* Future.poll(future)).toEqual(Option.none())
      expect(yield* timed(outcome(Future.orTimeout(future, 10)))).toEqual(["TimeoutError", 10])
      expect(yield* outcome(future)).toBe("Cancelled timeout")
    })
  )
})

describe("a Future's scope", () => {
  it.effect("cancels it on closing, and takes no new one afterwards", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 1 })
      const g = gates()
      const futures = yield* Effect.scoped(Effect.forEach([1, 2], (id) => db.submit(g.task(id))))
      expect(yield* Effect.forEach(futures, outcome)).toEqual(["Cancelled scope", "Cancelled scope"])
      const closed = yield* Effect.scoped(Effect.scope)
      expect(yield* outcome(Scope.provide(db.submit(g.task(3)), closed))).toBe("Rejected closed")
      expect(g.started).toEqual([1])
    })
  )

  it.effect("may close at any step of a submission", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 1 })
      for (const turns of range(20)) {
        const scope = yield* Scope.make()
        const submission = db.submit(Effect.never).pipe(Scope.provide(scope), Effect.flatten, outcome)
        const submitter = yield* Effect.forkDetach(Effect.provideService(submission, Scheduler.MaxOpsBeforeYield, 2))
        yield* Effect.forEach(range(turns), () => Effect.yieldNow)
        yield* Effect.forkDetach(Scope.close(scope, Exit.void), { startImmediately: true })
        yield* Effect.forEach(range(30), () => quiesce)
        expect(show(submitter.pollUnsafe() ?? Exit.succeed("hangs"))).toMatch(/Rejected closed|Cancelled scope/)
        expect((yield* db.stats).running).toBe(0)
      }
    })
  )

  it.effect("holds only Futures that are unsettled or have an unread failure", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 1 })
      const scope = yield* Scope.make()
      const submit = (task) => Scope.provide(db.submit(task), scope)
      const held = () => scope.state.finalizers?.size ?? (scope.state.finalizer ? 1 : 0)
      yield* Effect.forEach(range(10), () => submit(Effect.void))
      yield* Future.cancel(yield* submit(Effect.never))
      const failed = yield* submit(Effect.fail("no"))
      yield* quiesce
      expect(held()).toBe(1)
      yield* Effect.exit(failed)
      expect(held()).toBe(0)
    })
  )

  it.effect("logs the failures that nobody read, and nothing else", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 5 })
      const request = Effect.gen(function* () {
        yield* Effect.exit(yield* db.submit(Effect.fail("read")))
        yield* Effect.forEach([Effect.fail("unread"), Effect.void, Effect.never], (task) => db.submit(task))
        yield* db.submit(Effect.ensuring(Effect.never, Effect.die("clean-up")))
        yield* quiesce
      })
      const logs = yield* logsOf(Effect.scoped(request))
      expect(logs).toEqual([
        expect.stringContaining("died clean-up"),
        expect.stringMatching(/nobody read.*failed unread/)
      ])
    })
  )

  it.effect.each([Effect.fail("no"), Effect.die("no")])("logs a failure that came just before it closed: %#", (task) =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 2 })
      const request = Effect.andThen(db.run(Effect.yieldNow), db.submit(task))
      expect(yield* logsOf(Effect.scoped(request))).toEqual([expect.stringMatching(/nobody read.* no\)/)])
    })
  )
})

describe("at scale", () => {
  it.effect("a chain of 10,000 Futures and 10,000 readers of one all settle", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 10_001 })
      const first = yield* db.submit(after(1, 0))
      let last = first
      for (const _ of range(10_000)) last = yield* db.submit(Future.thenApply(last, (n) => n + 1))
      const [values] = yield* timed(Future.allOf([last, ...Array(10_000).fill(first)]))
      expect(values).toEqual([10_000, ...Array(10_000).fill(0)])
    })
  )

  it.effect("10,000 failures are all reported", () =>
    Effect.gen(function* () {
      expect((yield* Effect.flip(Future.anySuccessful(range(10_000).map(Effect.fail)))).errors).toEqual(range(10_000))
    })
  )
})

describe("context", () => {
  it.effect("annotations and the span reach a queued task", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 1 })
      yield* db.submit(Effect.sleep(10))
      const look = Effect.all([References.CurrentLogAnnotations, Effect.map(Effect.currentSpan, (span) => span.name)])
      const [seen] = yield* timed(db.run(look).pipe(Effect.annotateLogs("id", "req-1"), Effect.withSpan("request")))
      expect(seen).toEqual([{ id: "req-1" }, "request"])
    })
  )

  it.effect("a task has its caller's services and a Scope of its own, however many have been provided", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 1 })
      for (const count of range(20)) {
        const keys = range(count).map((i) => Context.Reference(`key ${i}`, { defaultValue: () => -1 }))
        let isClosed = false
        const task = Effect.andThen(
          Effect.addFinalizer(() => Effect.sync(() => (isClosed = true))),
          Effect.all(keys)
        )
        const call = keys.reduce((inner, key, i) => Effect.provideService(inner, key, i), db.run(task))
        expect([yield* call, isClosed]).toEqual([range(count), true])
      }
    })
  )

  it.live("the failure of a task given to execute is logged with its own caller's AsyncLocalStorage", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 2 })
      const [storage, cue, seen] = [new AsyncLocalStorage(), Deferred.makeUnsafe(), []]
      const logger = Logger.layer([Logger.make(() => seen.push(storage.getStore()))])
      const failing = Effect.provide(db.execute(Effect.andThen(Deferred.await(cue), Effect.fail("no"))), logger)
      // The task ends in the midst of another call's step.
      storage.run("mine", () => Effect.runFork(failing))
      storage.run("other", () => Effect.runFork(db.run(Deferred.succeed(cue, 1))))
      yield* quiesce
      expect(seen).toEqual(["mine"])
    })
  )

  it.live("AsyncLocalStorage gives a queued task its own caller's value, or none", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 1 })
      const storage = new AsyncLocalStorage()
      const read = Effect.sync(() => storage.getStore())
      const task = Effect.all([read, Effect.andThen(Effect.yieldNow, read)])
      const run = () => Effect.runPromise(db.run(task))
      const submit = () => Effect.runPromise(Effect.scoped(Effect.flatten(db.submit(task))))
      const seen = yield* Effect.promise(() =>
        Promise.all([storage.run("a", run), run(), storage.run("b", run), storage.run("c", submit)])
      )
      expect(seen).toEqual(["a", undefined, "b", "c"].map((id) => [id, id]))
    })
  )

  it.effect("a queued task has what its submitter had then, though that has moved on", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 1 })
      const { release, task } = gates()
      const storage = new AsyncLocalStorage()
      const read = Effect.map(Effect.currentSpan, ({ name }) => [name, storage.getStore()])
      yield* db.submit(task("first"))
      const submitter = Effect.forEach(["a", "b"], (id) =>
        Effect.suspend(() => (storage.enterWith(id), db.submit(read))).pipe(Effect.withSpan(id))
      )
      const futures = yield* Fiber.join(yield* Effect.forkChild(Effect.andThen(Effect.yieldNow, submitter)))
      yield* release("first")
      expect(yield* Effect.all(futures)).toEqual([
        ["a", "a"],
        ["b", "b"]
      ])
    })
  )
})

describe("CompletionService", () => {
  const forms = { bare: (submission) => submission, wrapped: Effect.withSpan("add") }
  for (const [form, wrap] of Object.entries(forms)) {
    it.effect(`ends with no result for a ${form} submission that is interrupted or refused`, () =>
      Effect.gen(function* () {
        const g = gates()
        const db = yield* pool({ size: 1, queue: 0, whenFull: "wait" })
        const service = yield* CompletionService.make()
        const closed = yield* Effect.scoped(pool({ size: 1 }))
        const inPlace = yield* pool({ size: 1, queue: 0, whenFull: "callerRuns" })
        for (const executor of [db, inPlace]) {
          yield* service.add(wrap(executor.submit(g.task("kept"))))
          yield* Fiber.interrupt(yield* start(service.add(wrap(executor.submit(g.task("dropped"))))))
        }
        expect(yield* outcome(service.add(wrap(closed.submit(Effect.void))))).toBe("Rejected closed")
        yield* service.end
        expect(yield* outcome(service.add(wrap(db.submit(Effect.void))))).toContain("add was called after end")
        yield* g.releaseAll
        expect((yield* Stream.runCollect(service.stream)).map(show)).toEqual(["kept", "kept"])
      })
    )

    it.effect(`a ${form} submission belongs to the service's scope, and not to its caller's`, () =>
      Effect.gen(function* () {
        const g = gates()
        const db = yield* pool({ size: 1 })
        const scope = yield* Scope.make()
        const service = yield* Scope.provide(CompletionService.make(), scope)
        yield* Effect.scoped(service.add(wrap(db.submit(g.task(1)))))
        expect(g.stopped).toEqual([])
        yield* Scope.close(scope, Exit.void)
        expect(g.stopped).toEqual([1])
      })
    )
  }

  it.effect("hands back the submitted Futures as they end, then Done", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 3 })
      const service = yield* CompletionService.make()
      const futures = yield* Effect.forEach([150, 50, 100], (t) => service.add(db.submit(after(t, t))))
      expect(yield* service.poll).toEqual(Option.none())
      yield* service.end
      const [taken] = yield* timed(Effect.forEach(range(3), () => service.take))
      expect(taken.map((future) => futures.indexOf(future))).toEqual([1, 2, 0])
      expect([yield* outcome(service.take), yield* service.poll]).toEqual(["Done", Option.none()])
      expect(yield* outcome(service.add(db.submit(Effect.void)))).toContain("after end")
    })
  )

  it.effect("streams failures among values while it is fed, and skips what was refused", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 1, queue: 0 })
      const service = yield* CompletionService.make()
      const reader = yield* start(Stream.runCollect(service.stream))
      yield* service.add(db.submit(failAfter(10, "no")))
      expect(yield* outcome(service.add(db.submit(Effect.void)))).toBe("Rejected full")
      yield* timed(Effect.void)
      yield* Effect.andThen(service.add(db.submit(Effect.succeed(1))), service.end)
      expect((yield* Fiber.join(reader)).map(show)).toEqual(["failed no", 1])
    })
  )

  it.effect("cancels what is left and ends its readers when its scope closes", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 1 })
      const service = yield* Effect.scoped(Effect.tap(CompletionService.make(), (s) => s.add(db.submit(Effect.never))))
      expect((yield* Stream.runCollect(service.stream)).map(show)).toEqual(["Cancelled scope"])
    })
  )
})
