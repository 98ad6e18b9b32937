import { describe, expect, it } from "@effect/vitest"
import { Effect, Fiber } from "effect"
import * as T from "./support.ts"

const atOnce = (count, call) => Effect.forEach(T.range(count), call, { concurrency: "unbounded" })

describe.each(T.isolations)("on a %s", (isolation) => {
  T.withPool({ isolation, size: 1 })("with one worker", (it) => {
    const test = (name, body) =>
      it.effect(name, () =>
        Effect.gen(function* () {
          const pool = yield* T.Pool
          yield* body(pool, yield* T.makeStage)
          yield* T.expectHealthy(pool, 1)
        })
      )

    test("a flood is rejected beyond the queue's bound", function* (pool) {
      const held = yield* T.begin(pool.run.hold)
      const accepted = yield* Effect.forEach(T.range(1024), (n) => pool.submit.double(n))
      const reasons = yield* atOnce(5000, (n) => Effect.map(Effect.flip(pool.run.double(n)), ({ reason }) => reason))
      expect(new Set(reasons)).toEqual(new Set(["full"]))
      expect(yield* pool.stats).toMatchObject({
        running: 1,
        queued: 1024,
        threads: [{ state: "running", task: "hold" }]
      })
      yield* held.finish
      expect(yield* Effect.all(accepted)).toEqual(T.range(1024).map((n) => n * 2))
    })

    test("a task sees its payload as it was submitted", function* (pool) {
      const payloads = () => [{ n: [1] }, { n: [1], bytes: new Uint8Array(2 ** 21) }, { n: [1], error: new Error("x") }]
      const held = yield* T.begin(pool.run.hold)
      const sent = payloads()
      const futures = yield* Effect.forEach(sent, (payload) => pool.submit.echo(payload))
      for (const payload of sent) payload.n[0] = 2
      sent[1].bytes[0] = sent[2].error.message = "9"
      yield* held.finish
      const seen = yield* Effect.all(futures)
      expect([...seen.map(({ n }) => n[0]), seen[1].bytes[0], seen[2].error.message]).toEqual([1, 1, 1, 0, "x"])
    })

    test("the tasks of twenty looping clients start in the order of their submission", function* (pool, {
      dir,
      trail
    }) {
      const submitted = []
      const call = (line) => Effect.suspend(() => (submitted.push(line), pool.run.note({ dir, line })))
      yield* atOnce(20, (client) => Effect.forEach(T.range(20), (turn) => call(`${client}.${turn}`)))
      expect(trail()).toEqual(submitted)
    })

    test("higher priorities start first, and lower ones are not starved", function* (pool, { dir, trail }) {
      const held = yield* T.begin(pool.run.hold)
      const priorities = ["low", "normal", ...Array(30).fill("high")]
      const futures = yield* Effect.forEach(priorities, (priority) =>
        pool.submit.note({ dir, line: priority }, { priority })
      )
      yield* held.finish
      yield* Effect.all(futures)
      expect([trail()[0], trail().at(-1), trail().length]).toEqual(["high", "high", 32])
      expect((yield* T.defectOf(pool.run.double(1, { priority: "urgent" }))).message).toContain("priority")
    })

    test("a timer that a finished task set fires in the idle worker", function* (pool, stage) {
      yield* pool.run.remind({ dir: stage.dir })
      yield* T.until(() => stage.trail().length > 0)
      expect(stage.trail()).toEqual(["reminded"])
    })
  })

  T.withPool({ isolation, size: 2, whenFull: "wait" })("with two workers, and callers that wait", (it) => {
    const test = (name, body) =>
      it.effect(name, () =>
        Effect.gen(function* () {
          const pool = yield* T.Pool
          yield* body(pool, yield* T.makeStage)
          yield* T.expectHealthy(pool, 2)
        })
      )

    // Every shared counter starts a thousand short of 2^31, so this also takes them past it.
    test("a flood all finishes, and no more payloads are captured than the bound", function* (pool) {
      const count = isolation === "thread" ? 200_000 : 3000
      const held = [yield* T.begin(pool.run.hold), yield* T.begin(pool.run.hold)]
      const captured = new Set()
      const flood = yield* T.start(
        atOnce(count, (n) =>
          pool.run.echo({
            get n() {
              captured.add(n)
              return n
            }
          })
        )
      )
      yield* T.untilStats(pool, ({ waiting }) => waiting === count - 1024)
      expect(captured.size).toBe(1024)
      for (const { finish } of held) yield* finish
      expect((yield* Fiber.join(flood)).filter(({ n }, i) => n === i)).toHaveLength(count)
    })

    test("calls with one key run on one worker, in order, however many wait", function* (pool, { dir, trail }) {
      const workers = yield* atOnce(64, (n) => pool.run.whoami(undefined, { key: `user ${n % 16}` }))
      expect(workers.slice(16)).toEqual(workers.slice(0, -16))
      expect(new Set(workers).size).toBe(2)
      const held = yield* T.begin(pool.run.hold, { key: "a" })
      const notes = yield* T.start(atOnce(600, (line) => pool.run.note({ dir, line }, { key: "a" })))
      yield* T.untilStats(pool, ({ queued, running }) => queued + running === 601)
      expect(yield* pool.run.double(1)).toBe(2)
      yield* held.finish
      yield* Fiber.join(notes)
      expect(trail()).toEqual(T.range(600).map(String))
    })

    test("forEach keeps the order of its payloads, and counts each", function* (pool) {
      const { completed } = yield* pool.stats
      expect(yield* pool.forEach.double([])).toEqual([])
      expect(yield* pool.forEach.double(new Set(T.range(20_000)))).toEqual(T.range(20_000).map((n) => n * 2))
      expect((yield* pool.stats).completed).toBe(completed + 20_000)
    })

    test("forEach ends with the first failure", function* (pool) {
      const payloads = T.range(5000).with(3000, -1)
      expect(yield* Effect.flip(pool.forEach.check(payloads))).toMatchObject({ _tag: "BadSample", index: -1 })
      expect((yield* T.defectOf(pool.forEach.double(payloads.with(3000, 0.5)))).message).toContain("payload")
      expect(yield* pool.stats).toMatchObject({ running: 0, queued: 0 })
    })

    test("forEach goes on with the other worker while one payload is slow", function* (pool, stage) {
      const { completed } = yield* pool.stats
      const payloads = T.range(5000).map((index) => ({ dir: stage.dir, index, slow: index === 2000 }))
      const all = yield* T.start(pool.forEach.slowAt(payloads))
      yield* T.untilNoted(stage, "started")
      const stats = yield* T.untilStats(pool, ({ queued, running }) => queued + running === 1)
      expect(stats.completed - completed).toBeGreaterThan(4000)
      stage.open()
      expect(yield* Fiber.join(all)).toEqual(T.range(5000))
    })
  })
})

it.live(
  "dropOldest evicts the oldest queued call, which never starts",
  T.alone(function* () {
    const { pool } = yield* T.makePool({ size: 1, queue: 2, whenFull: "dropOldest" })
    const { dir, trail } = yield* T.makeStage
    const held = yield* T.begin(pool.run.hold)
    const [oldest, ...rest] = yield* Effect.forEach(T.range(3), (line) => pool.submit.note({ dir, line }))
    expect((yield* Effect.flip(oldest)).reason).toBe("evicted")
    yield* held.finish
    yield* Effect.all(rest)
    expect(trail()).toEqual(["1", "2"])
    yield* T.expectHealthy(pool, 1)
  })
)

it.live(
  "with no queue, a call needs a free worker, and a caller that waits for each result always finds one",
  T.alone(function* () {
    const { pool } = yield* T.makePool({ size: 1, queue: 0 })
    const held = yield* T.begin(pool.run.hold)
    expect(yield* Effect.flip(pool.run.double(1))).toMatchObject({ reason: "full", stats: { running: 1 } })
    yield* held.finish
    expect(yield* Effect.forEach(T.range(3000), (n) => pool.run.echo(n))).toEqual(T.range(3000))
    expect(yield* pool.forEach.echo(T.range(100))).toEqual(T.range(100))
  })
)

it.live(
  "an unbounded queue holds more calls and bytes than shared memory does",
  T.alone(function* () {
    const { pool } = yield* T.makePool({ size: 1, queue: "unbounded" })
    const payloads = T.range(6000).map((n) => String(n).padEnd(n % 50 === 0 ? 600_000 : n % 300, "."))
    const held = yield* T.begin(pool.run.hold)
    const all = yield* T.start(atOnce(6000, (n) => pool.run.echo(payloads[n])))
    yield* T.untilStats(pool, ({ queued }) => queued === 6000)
    yield* held.finish
    expect((yield* Fiber.join(all)).filter((text, n) => text === payloads[n])).toHaveLength(6000)
  })
)
