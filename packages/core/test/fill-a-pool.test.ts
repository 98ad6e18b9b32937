import { describe, expect, it } from "@effect/vitest"
import { Executor, Future } from "@heddle/core"
import { Effect, Fiber } from "effect"
import { after, gates, outcome, pool, quiesce, range, show, start, timed } from "./harness.ts"

describe("when the pool is full", () => {
  it.effect("wait admits callers in the order they came, and lets one leave", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 1, queue: 1, whenFull: "wait" })
      const g = gates()
      const callers = yield* Effect.forEach(range(5), (id) => start(db.submit(g.task(id))))
      expect(callers.map((caller) => caller.pollUnsafe() !== undefined)).toEqual([true, true, false, false, false])
      yield* Fiber.interrupt(callers[3])
      expect(yield* db.stats).toMatchObject({ running: 1, queued: 1, waiting: 2, cancelled: 1 })
      yield* g.releaseAll
      expect(g.started).toEqual([0, 1, 2, 4])
    })
  )

  it.effect("dropOldest evicts the oldest of the lowest priority, never a running task", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 1, queue: 2, whenFull: "dropOldest" })
      const g = gates()
      const priorities = ["low", "normal", "low", "normal", "normal"]
      const futures = yield* Effect.forEach(priorities, (priority, id) => db.submit(g.task(id), { priority }))
      yield* g.releaseAll
      expect((yield* Future.allSettled(futures)).map(show)).toEqual([0, "Rejected evicted", "Rejected evicted", 3, 4])
    })
  )

  it.effect("callerRuns holds the submitter up, and keeps a failure for the Future", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 1, queue: 0, whenFull: "callerRuns" })
      yield* db.submit(Effect.never)
      const [future, millis] = yield* timed(db.submit(after(50, "ran")))
      expect([yield* future, millis]).toEqual(["ran", 50])
      expect(yield* outcome(yield* db.submit(Effect.fail("no")))).toBe("failed no")
      expect(yield* db.stats).toMatchObject({ callerRan: 2, completed: 0, failed: 0 })
    })
  )

  it.effect("a cancelled task gives its place in the queue back at once", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 1, queue: 1 })
      yield* db.submit(Effect.never)
      yield* Future.cancel(yield* db.submit(Effect.void))
      yield* db.submit(Effect.void)
      expect(yield* db.stats).toMatchObject({ queued: 1, cancelled: 1, rejected: 0 })
    })
  )

  it.effect.each([0, 10])("interrupting a group starts none of its waiting tasks (queue %i)", (queue) =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 1, queue, whenFull: "wait" })
      const g = gates()
      yield* Fiber.interrupt(yield* start(Future.allOf(range(4).map((id) => db.run(g.task(id))))))
      expect([g.started, g.stopped]).toEqual([[0], [0]])
    })
  )

  it.effect("100,000 tasks pass through 10 slots", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 10, queue: 100 })
      const exits = yield* db.invokeAll(range(100_000).map(Effect.succeed))
      expect(exits.every((exit, i) => exit.value === i)).toBe(true)
      expect(yield* db.stats).toMatchObject({ completed: 100_000, rejected: 0, largest: 10 })
    })
  )
})

describe("priority", () => {
  const orderOf = (priorities) =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 1 })
      const g = gates()
      yield* db.submit(g.task("first"))
      yield* Effect.forEach(priorities, (priority, i) => db.submit(g.task([priority, i]), { priority }))
      yield* g.releaseAll
      return g.started.slice(1)
    })

  it.effect("decides who starts next, in order within one priority", () =>
    Effect.gen(function* () {
      const order = yield* orderOf(["low", "normal", "high", "low", "high"])
      expect(order.map(([, i]) => i)).toEqual([2, 4, 1, 0, 3])
    })
  )

  it.effect("passes no waiting priority over more than 9 times in a row", () =>
    Effect.gen(function* () {
      const order = yield* orderOf([...Array(100).fill("high"), ...Array(5).fill(["normal", "low"]).flat()])
      for (const wanted of ["normal", "low"]) {
        const turns = order.flatMap(([priority], turn) => (priority === wanted ? [turn] : []))
        expect(Math.max(...turns.map((turn, i) => turn - (turns[i - 1] ?? -1) - 1))).toBeLessThanOrEqual(9)
      }
    })
  )
})

describe("a task that submits to its own pool", () => {
  it.effect("queues while another slot can still make progress", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 2 })
      yield* db.submit(Effect.sleep(10))
      expect(yield* timed(db.run(db.run(Effect.succeed(1))))).toEqual([1, 10])
    })
  )

  it.effect.each(["reject", "wait", "dropOldest"])("fails rather than deadlock under %s", (whenFull) =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 2, queue: 2, whenFull })
      const parent = outcome(db.run(Effect.andThen(Effect.sleep(1), db.run(Effect.succeed("inner")))))
      expect(yield* timed(Future.allOf([parent, parent]))).toEqual([["inner", "Rejected nested"], 1])
    })
  )

  it.effect("is seen through another pool, a Future and a bulk call", () =>
    Effect.gen(function* () {
      const [a, b] = [yield* pool({ size: 1 }, "A"), yield* pool({ size: 1 }, "B")]
      expect(yield* outcome(a.run(b.run(a.run(Effect.void))))).toBe("Rejected nested")
      expect(yield* outcome(a.run(Effect.flatten(b.submit(a.run(Effect.void)))))).toBe("Rejected nested")
      expect((yield* a.run(a.invokeAll([Effect.void]))).map(show)).toEqual(["Rejected nested"])
    })
  )

  it.effect("grows the pool instead of waiting for the queue to fill", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: { core: 1, max: 3 } })
      expect(yield* db.run(db.run(db.run(Effect.succeed(3))))).toBe(3)
    })
  )

  it.effect("may execute follow-up work, directly or through another pool", () =>
    Effect.gen(function* () {
      const [a, b] = [yield* pool(Executor.serial(), "A"), yield* pool({ size: 1 }, "B")]
      const trail = []
      const note = (event) => Effect.sync(() => trail.push(event))
      const task = Effect.all([
        a.execute(note("direct")),
        b.execute(a.run(note("via B"))),
        Effect.sleep(1),
        note("end")
      ])
      yield* timed(a.run(task))
      expect(trail).toEqual(["end", "direct", "via B"])
    })
  )

  it.effect("is not stranded by a resize down", () =>
    Effect.gen(function* () {
      const { executor: db, resize } = yield* Executor.make("Db", { size: 2 })
      yield* db.submit(Effect.sleep(10))
      const parent = yield* db.submit(db.run(Effect.succeed(1)))
      yield* resize(1)
      expect(yield* timed(parent)).toEqual([1, 10])
      expect((yield* db.stats).workers).toBe(1)
    })
  )

  it.effect("can nest thousands deep, and be cancelled from the top", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 5000 })
      const nest = (depth) => (depth === 0 ? Effect.never : db.run(Effect.suspend(() => nest(depth - 1))))
      const top = yield* start(nest(5000))
      while ((yield* db.stats).running < 5000) yield* quiesce
      yield* Fiber.interrupt(top)
      expect(yield* db.stats).toMatchObject({ running: 0, cancelled: 5000 })
    })
  )
})
