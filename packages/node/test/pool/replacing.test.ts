import { describe, expect, it } from "@effect/vitest"
import { Effect, Fiber } from "effect"
import * as T from "./support.ts"

const watched = Effect.fnUntraced(function* (options) {
  const life = yield* T.makeStage
  const owner = yield* T.makePool({ size: 1, initialData: { dir: life.dir }, ...options })
  const released = (count) => T.until(() => T.workersThat(life, "released").length === count)
  return { ...owner, life, released }
})

describe.each(T.isolations)("on a %s", (isolation) => {
  it.live(
    "recycling every 10 tasks loses none, and finalizes each worker",
    T.alone(function* () {
      const { life, pool, released } = yield* watched({ isolation, recycle: { tasks: 10 } })
      const [single, batched] = yield* Effect.all(
        [
          Effect.forEach(T.range(12), (n) => pool.run.tag(n), { concurrency: "unbounded" }),
          pool.forEach.tag(T.range(17))
        ],
        { concurrency: 2 }
      )
      expect([single, batched].map((results) => results.map(([n]) => n))).toEqual([T.range(12), T.range(17)])
      const byWorker = Map.groupBy([...single, ...batched], ([, worker]) => worker)
      expect(T.workersThat(life, "built").map((worker) => byWorker.get(worker).length)).toEqual([10, 10, 9])
      yield* released(2)
      expect(yield* pool.stats).toMatchObject({ recycled: 2, restarts: 0, completed: 29 })
    })
  )

  it.live(
    "an elastic pool grows under load, and finalizes the workers that fall idle",
    T.alone(function* () {
      const size = { core: 1, max: 2, keepAlive: 30, grow: "beforeQueueing" }
      const { pool, released } = yield* watched({ isolation, size })
      expect((yield* pool.stats).threads).toHaveLength(1)
      const held = [yield* T.begin(pool.run.hold), yield* T.begin(pool.run.hold)]
      expect(yield* held[0].finish).not.toBe(yield* held[1].finish)
      yield* released(1)
      yield* T.expectHealthy(pool, 1)
      expect(yield* pool.stats).toMatchObject({ largest: 2, recycled: 0, restarts: 0 })
    })
  )

  it.live(
    "a broadcast reaches every worker once, replacements included; one that failed is not replayed",
    T.alone(function* () {
      const { pool } = yield* watched({ isolation, size: 2 })
      const learned = Effect.map(
        Effect.forEach(T.range(16), (key) => pool.run.recall(undefined, { key })),
        (all) => [...new Map(all.map(({ learned, self }) => [self, learned])).values()]
      )
      yield* pool.broadcast.learn(1)
      yield* pool.broadcast.learn(2, { replace: true })
      expect(yield* Effect.flip(pool.broadcast.learn(-1))).toMatchObject({ _tag: "BadSample", index: -1 })
      expect((yield* T.defectOf(pool.broadcast.learn(() => {}))).message).toContain("payload cannot be sent")
      yield* Effect.flip(pool.run.exit(1))
      yield* pool.broadcast.learn(3)
      expect((yield* learned).sort()).toEqual([
        [1, 2, 3],
        [2, 3]
      ])
    })
  )
})

it.live(
  "a worker is recycled by age, but only between tasks",
  T.alone(function* () {
    const { life, pool } = yield* watched({ recycle: { age: 50 } })
    const held = yield* T.begin(pool.run.hold)
    const since = performance.now()
    yield* T.until(() => performance.now() - since > 100)
    const worker = yield* held.finish
    yield* T.untilNoted(life, `released ${worker}`)
    expect(yield* pool.run.whoami()).not.toBe(worker)
  })
)

it.live(
  "a worker is recycled by heap size, and killed with a warning if its finalizers hang",
  T.alone(function* () {
    const { life, pool } = yield* watched({ recycle: { heapMb: 100 }, shutdown: { drain: 100, grace: 100 } })
    const worker = yield* pool.run.retain(1)
    life.open("lingering")
    expect(yield* pool.run.retain(110)).toBe(worker)
    expect(yield* pool.run.whoami()).not.toBe(worker)
    expect((yield* T.untilLogged("finalizers did not end")).level).toBe("Warn")
    life.shut("lingering")
    yield* T.expectHealthy(pool, 1)
    expect(yield* pool.stats).toMatchObject({ recycled: 1, restarts: 0 })
  })
)

it.live(
  "the owner resizes and prestarts, and shrinking stops no task",
  T.alone(function* () {
    const { pool, prestart, released, resize } = yield* watched()
    expect((yield* Effect.flip(resize(300)))._tag).toBe("InvalidConfig")
    yield* resize(2)
    expect(yield* prestart).toBe(1)
    const held = [yield* T.begin(pool.run.hold), yield* T.begin(pool.run.hold)]
    const keyed = yield* T.start(Effect.forEach(T.range(8), (key) => pool.run.double(key, { key }), { concurrency: 8 }))
    yield* resize(1)
    for (const { finish } of held) yield* finish
    expect(yield* Fiber.join(keyed)).toEqual(T.range(8).map((n) => n * 2))
    yield* released(1)
    yield* T.expectHealthy(pool, 1)
  })
)

it.live(
  "a broadcast to a pool with no workers is still tried, so a faulty one cannot break later workers",
  T.alone(function* () {
    const { pool } = yield* watched({ size: { core: 0, max: 1, keepAlive: 10 } })
    yield* T.untilStats(pool, ({ threads }) => threads.length === 0)
    expect((yield* Effect.flip(pool.broadcast.learn(-1)))._tag).toBe("BadSample")
    yield* pool.broadcast.learn(5)
    expect((yield* pool.run.recall()).learned).toEqual([5])
  })
)

it.live(
  "a broadcast that overtakes a worker's retirement is tried by its successor",
  T.alone(function* () {
    const { pool } = yield* watched({ recycle: { tasks: 1 } })
    const held = yield* T.begin(pool.run.hold)
    const faulty = yield* T.start(Effect.flip(pool.broadcast.learn(-1)))
    const sound = yield* T.start(pool.broadcast.learn(5))
    yield* held.finish
    expect((yield* Fiber.join(faulty))._tag).toBe("BadSample")
    yield* Fiber.join(sound)
    expect((yield* pool.run.recall()).learned).toEqual([5])
  })
)

it.live(
  "a worker that cannot replay a broadcast takes no task, and calls say why",
  T.alone(function* () {
    const { life, pool } = yield* watched()
    yield* pool.broadcast.learnUnless({ dir: life.dir })
    life.open("forgetful")
    yield* Effect.flip(pool.run.exit(1))
    for (const call of [pool.run.double(1), pool.broadcast.learn(1)]) {
      const lost = yield* Effect.flip(call)
      expect(lost).toMatchObject({ reason: "unavailable", cause: { message: "cannot learn" } })
      expect(lost.message).toContain(`broadcast "learnUnless"`)
    }
  })
)

it.live(
  "a call that is cancelled while a process runs a broadcast does not get that process killed",
  T.alone(function* () {
    const { pool } = yield* watched({ isolation: "process" })
    const broadcast = yield* T.begin(pool.broadcast.hold)
    yield* Fiber.interrupt(yield* T.start(pool.run.double(1)))
    yield* broadcast.finish
    expect((yield* pool.stats).kills).toBe(0)
    expect(yield* Effect.flip(pool.broadcast.exit(4))).toMatchObject({ _tag: "WorkerLost", code: 4 })
    yield* T.expectHealthy(pool, 1)
  })
)
