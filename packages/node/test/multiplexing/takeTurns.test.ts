import { describe, expect, it } from "@effect/vitest"
import { NodeWorkerPool } from "@heddle/node"
import { Effect, Fiber, Latch } from "effect"
import * as T from "../pool/support.ts"
import tasks, { Host } from "./pacedTasks.ts"

const BACKLOG = 30

describe.each(T.isolations)("on a %s whose tasks wait and then compute", (isolation) => {
  const poolWith = (call) =>
    NodeWorkerPool.make("Pool", tasks, { isolation, size: 1 }).pipe(
      Effect.map(({ pool }) => pool),
      Effect.provideService(Host, { call })
    )

  /** A host whose calls wait until the test answers them. */
  const heldCalls = () => {
    const gates = new Map()
    return {
      call: (id) => Effect.suspend(() => gates.set(id, Latch.makeUnsafe()).get(id).await),
      untilMade: (id) => T.until(() => gates.has(id)),
      answer: (id) => gates.get(id).open
    }
  }

  it.live.each([
    ["a quiet tenant", "effect", { tenant: "noisy" }, { tenant: "quiet" }],
    ["a quiet tenant", "plain", { tenant: "noisy" }, { tenant: "quiet" }],
    ["a high priority", "timer", {}, { priority: "high" }]
  ])("%s passes the backlog: %s", ([, task, usual, urgent]) =>
    T.alone(function* () {
      const run = (yield* poolWith(() => Effect.sleep(10))).run[task]
      const job = { millis: 25 }
      yield* run(job, usual)
      const backlog = yield* Effect.forEach(T.range(BACKLOG), () => T.start(run(job, usual)))
      yield* Fiber.join(backlog[0])
      yield* run(job, urgent)
      expect(backlog.filter((fiber) => fiber.pollUnsafe() === undefined).length).toBeGreaterThan(BACKLOG / 2)
    })()
  )

  it.live(
    "a tenant whose tasks only wait is not charged as if they computed",
    T.alone(function* () {
      const { run } = yield* poolWith((wait) => Effect.sleep(wait))
      const computing = run.effect({ id: 5, millis: 25 }, { tenant: "computes" })
      const backlog = yield* Effect.forEach(T.range(100), () => T.start(computing))
      yield* Effect.replicateEffect(run.plain({ id: 300 }, { tenant: "waits" }), 28, { concurrency: 28 })
      expect(backlog.filter((fiber) => fiber.pollUnsafe() === undefined)).not.toHaveLength(0)
      yield* Fiber.interruptAll(backlog)
    })
  )

  it.live.each(["effect", "plain"])("the next task waits while a neighbour computes: %s", (task) =>
    T.alone(function* () {
      const host = heldCalls()
      const pool = yield* poolWith(host.call)
      const [a, b] = [yield* T.makeStage, yield* T.makeStage]
      const first = yield* T.start(pool.run[task]({ id: "a", dir: a.dir, millis: 50 }))
      const second = yield* T.start(pool.run[task]({ id: "b", dir: b.dir }))
      yield* host.untilMade("b")
      yield* pool.run.double(1)
      yield* host.answer("a")
      yield* T.untilNoted(a, "started")
      const third = yield* T.start(pool.run[task]({ id: "c" }))
      yield* host.answer("b")
      a.open()
      yield* T.untilNoted(b, "started")
      yield* host.untilMade("c")
      b.open()
      yield* host.answer("c")
      expect(yield* Fiber.joinAll([first, second, third])).toHaveLength(3)
    })()
  )

  it.live(
    "tasks that wait for each other all start, though their task has computed before",
    T.alone(function* () {
      const together = Latch.makeUnsafe()
      let waiting = 0
      const meet = Effect.suspend(() => (++waiting === 32 ? together.open : together.await))
      const pool = yield* poolWith((id) => (id === "alone" ? Effect.void : meet))
      yield* pool.run.effect({ id: "alone", millis: 10 })
      yield* Effect.forEach(T.range(32), (id) => pool.run.effect({ id }), { concurrency: 32 })
      expect(yield* pool.stats).toMatchObject({ completed: 33, workers: 1 })
    })
  )

  it.live(
    "an elastic pool grows for a tenant whose only worker is busy",
    T.alone(function* () {
      const { pool } = yield* NodeWorkerPool.make("Pool", tasks, {
        isolation,
        size: { core: 1, max: 2, grow: "beforeQueueing" }
      }).pipe(Effect.provideService(Host, { call: () => Effect.void }))
      const busy = yield* T.begin(pool.run.blocks, { tenant: "a" })
      expect(yield* pool.run.double(1, { tenant: "a" })).toBe(2)
      yield* busy.finish
    })
  )
})
