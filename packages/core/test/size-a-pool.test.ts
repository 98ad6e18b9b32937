import { describe, expect, it } from "@effect/vitest"
import { Executor, Future, Sizing } from "@heddle/core"
import { Effect } from "effect"
import { TestClock } from "effect/testing"
import { after, gates, outcome, pool, quiesce, range, timed } from "./harness.ts"

const load = (db) => Effect.map(db.stats, (stats) => [stats.workers, stats.queued])

const submitEach = (db, g, ids) => Effect.forEach(ids, (id) => Effect.andThen(db.submit(g.task(id)), load(db)))

describe("growing and shrinking", () => {
  it.effect("fills the core, then the queue, then grows, then rejects with a snapshot", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: { core: 2, max: 4 }, queue: 2 })
      const g = gates()
      expect((yield* submitEach(db, g, [1, 2, 3, 4, 5, 6])).join(" ")).toBe("1,0 2,0 2,1 2,2 3,2 4,2")
      const error = yield* Effect.flip(db.submit(g.task(7)))
      expect(error).toMatchObject({ _tag: "Rejected", executor: "Db", reason: "full" })
      expect(error.stats).toMatchObject({ state: "running", workers: 4, running: 4, queued: 2, completed: 0 })
      expect(error.message).toContain(`Pool "Db" (4 workers, 4 running, 2 queued)`)
      yield* g.releaseAll
      expect(g.started).toEqual([1, 2, 5, 6, 3, 4])
    })
  )

  it.effect("grows before queueing when asked to, also with an unbounded queue", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: { core: 1, max: 3, grow: "beforeQueueing" }, queue: "unbounded" })
      expect((yield* submitEach(db, gates(), range(5))).join(" ")).toBe("1,0 2,0 3,0 3,1 3,2")
    })
  )

  it.effect("starts core workers lazily, even beside an idle one, and prestarts the rest", () =>
    Effect.gen(function* () {
      const { executor: db, prestart } = yield* Executor.make("Db", { size: { core: 3, max: 5 } })
      expect(yield* load(db)).toEqual([0, 0])
      yield* Effect.andThen(db.run(Effect.void), db.run(Effect.void))
      expect(yield* load(db)).toEqual([2, 0])
      expect([yield* prestart, yield* prestart]).toEqual([1, 0])
    })
  )

  it.effect("ends extra workers after keepAlive, and core ones only when told to", () =>
    Effect.gen(function* () {
      const { executor: db, resize } = yield* Executor.make("Db", {
        size: { core: 2, max: 4, keepAlive: 100 },
        queue: 2
      })
      const g = gates()
      yield* submitEach(db, g, range(6))
      yield* g.releaseAll
      yield* TestClock.adjust(99)
      expect((yield* db.stats).workers).toBe(4)
      yield* TestClock.adjust(1)
      expect((yield* db.stats).workers).toBe(2)
      yield* resize({ core: 2, max: 4, coreTimesOut: true })
      yield* TestClock.adjust(100)
      expect(yield* db.stats).toMatchObject({ workers: 0, largest: 4 })
      expect(yield* db.run(Effect.succeed(1))).toBe(1)
    })
  )

  it.effect("starts queued tasks on a resize up, and stops none on a resize down", () =>
    Effect.gen(function* () {
      const { executor: db, resize } = yield* Executor.make("Db", { size: 1 })
      const g = gates()
      yield* submitEach(db, g, range(5))
      yield* resize(3)
      expect(g.started).toEqual([0, 1, 2])
      yield* resize(1)
      yield* Effect.forEach([0, 1], g.release)
      expect([g.started, g.stopped, yield* load(db)]).toEqual([[0, 1, 2], [], [1, 2]])
      yield* g.release(2)
      expect(g.started).toEqual([0, 1, 2, 3])
    })
  )

  it.effect("holds a slot until the task's own scope has closed", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 10 })
      let open = 0
      let peak = 0
      const connection = Effect.acquireRelease(
        Effect.sync(() => (peak = Math.max(peak, ++open))),
        () => Effect.map(Effect.sleep(5), () => open--)
      )
      const [, millis] = yield* timed(Future.allOf(range(30).map(() => db.run(connection))))
      expect([peak, open, millis]).toEqual([10, 0, 15])
    })
  )

  it.effect("keeps a full pool from affecting another", () =>
    Effect.gen(function* () {
      const [reports, lookups] = [yield* pool({ size: 2 }, "Reports"), yield* pool({ size: 1 }, "Lookups")]
      yield* submitEach(reports, gates(), [1, 2])
      const ask = (db) => outcome(Future.orTimeout(db.run(Effect.succeed("found")), 100))
      expect(yield* timed(Future.allOf([ask(reports), ask(lookups)]))).toEqual([["TimeoutError", "found"], 100])
    })
  )
})

describe("presets", () => {
  it.effect.each([
    ["fixed", Executor.fixed(2), [2, 18]],
    ["cached", Executor.cached({ max: 20 }), [20, 0]],
    ["serial", Executor.serial(), [1, 19]],
    ["perTask", Executor.perTask({ limit: 15 }), [15, 5]]
  ])("%s takes a burst of 20", ([, options, expected]) =>
    Effect.gen(function* () {
      expect((yield* submitEach(yield* pool(options), gates(), range(20))).at(-1)).toEqual(expected)
    })
  )

  it.effect("are all bounded", () =>
    Effect.gen(function* () {
      for (const [options, room] of [
        [Executor.fixed(2), 1026],
        [Executor.cached({ max: 3 }), 3]
      ]) {
        const db = yield* pool(options)
        yield* Effect.forEach(range(room), () => db.submit(Effect.never))
        expect(yield* outcome(db.run(Effect.void))).toBe("Rejected full")
      }
    })
  )

  it.effect("cached reuses one worker for tasks that follow each other", () =>
    Effect.gen(function* () {
      const db = yield* pool(Executor.cached({ max: 20, keepAlive: "1 second" }))
      yield* Effect.forEach(range(5), () => db.run(Effect.void))
      expect(yield* db.stats).toMatchObject({ workers: 1, largest: 1 })
      yield* TestClock.adjust("1 second")
      expect((yield* db.stats).workers).toBe(0)
    })
  )

  it.effect("serial keeps the order of submission whatever the priority", () =>
    Effect.gen(function* () {
      const db = yield* pool(Executor.serial())
      const g = gates()
      yield* Effect.forEach(range(6), (id) => db.submit(g.task(id), { priority: id % 2 ? "low" : "high" }))
      yield* quiesce
      expect(g.started).toEqual([0])
      yield* g.releaseAll
      expect(g.started).toEqual(range(6))
    })
  )

  it.effect("perTask overlaps the waiting of thousands of tasks", () =>
    Effect.gen(function* () {
      const db = yield* pool(Executor.perTask({ limit: 5000 }))
      const [exits, millis] = yield* timed(db.invokeAll(range(200).map((i) => after(5, i))))
      expect([exits.map((exit) => exit.value), millis]).toEqual([range(200), 5])
      yield* Effect.forEach(range(5000), () => db.submit(Effect.never))
      expect(yield* db.stats).toMatchObject({ running: 5000, queued: 0 })
    })
  )
})

describe("Sizing", () => {
  it("estimates a queue without rounding noise", () => {
    expect(Sizing.queueCapacity({ perSecond: 80, wait: "500 millis", burst: 1.5 })).toBe(60)
    expect(Sizing.queueCapacity({ perSecond: 100, wait: 500, burst: 1.1 })).toBe(55)
    expect(Sizing.queueCapacity({ perSecond: 1, wait: 1 })).toBe(1)
  })

  it("sizes a pool by its share of waiting, up to the scarcest resource", () => {
    expect(Sizing.poolSize({ processors: 4, compute: 10, wait: 0 })).toBe(4)
    expect(Sizing.poolSize({ processors: 4, compute: 10, wait: 90 })).toBe(40)
    expect(Sizing.poolSize({ processors: 4, compute: 10, wait: 90, limit: 10 })).toBe(10)
  })

  it.each([
    ...[0, -1, NaN, Infinity].flatMap((bad) => [{ perSecond: bad }, { wait: bad }, { burst: bad }]),
    { burst: 0.9 },
    { wait: "soon" }
  ])("refuses %o by name", (bad) => {
    const estimate = () => Sizing.queueCapacity({ perSecond: 1, wait: 1, ...bad })
    expect(estimate).toThrow(RangeError)
    expect(estimate).toThrow(Object.keys(bad)[0])
  })
})
