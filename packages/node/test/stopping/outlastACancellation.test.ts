import { describe, expect, it } from "@effect/vitest"
import { NodeWorkerPool } from "@heddle/node"
import { Effect, Fiber } from "effect"
import * as T from "../pool/support.ts"
import layered from "./layeredTasks.ts"
import plain from "./plainTasks.ts"

const patient = { drain: "1 minute" }
const impatient = { drain: "50 millis" }

const abandon = Effect.fnUntraced(function* (run, options) {
  const { fiber, stage } = yield* T.begin(run, options)
  yield* Fiber.interrupt(fiber)
  return stage
})

const untilNone = (pool, state) =>
  T.untilStats(pool, ({ threads }) => threads.every((thread) => thread.state !== state))

describe.each(T.isolations)("a cancelled task on a %s", (isolation) => {
  const make = (tasks, options) =>
    Effect.map(NodeWorkerPool.make("Pool", tasks, { isolation, size: 1, ...options }), ({ pool }) => pool)

  it.live.each(["awaits", "blocksWithLock"])(
    "that %s lets its caller go, ends in its own time, and keeps its worker",
    (task) =>
      T.alone(function* () {
        const pool = yield* make(plain, { shutdown: patient })
        const stage = yield* abandon(pool.run[task])
        expect(yield* pool.run.double(2)).toBe(4)
        expect((yield* pool.stats).threads.map(({ state }) => state)).toContain("overdue")
        stage.open()
        yield* T.untilNoted(stage, "unlocked")
        yield* T.untilStats(pool, ({ threads }) => threads.some(({ state }) => state === "spare"))
        expect(yield* pool.stats).toMatchObject({
          kills: 0,
          restarts: 0,
          skippedFinalizers: 0,
          cancelled: 1,
          workers: 1
        })
      })()
  )

  it.live(
    "holds back later calls with its key, and no others",
    T.alone(function* () {
      const pool = yield* make(plain, { shutdown: patient })
      const stage = yield* abandon(pool.run.awaits, { key: "a" })
      const next = yield* pool.submit.note({ dir: stage.dir, line: "next" }, { key: "a" })
      yield* pool.run.note({ dir: stage.dir, line: "other" })
      stage.open()
      yield* next
      expect(stage.trail()).toEqual(["started", "other", "unlocked", "next"])
    })
  )

  it.live(
    "that is blocked and has nothing to lose is killed",
    T.alone(function* () {
      const pool = yield* make(plain, { shutdown: patient })
      yield* abandon(pool.run.blocks)
      expect((yield* T.untilLogged("is being replaced")).text).toContain(`task "blocks"`)
      expect(yield* pool.run.double(2)).toBe(4)
      expect(yield* pool.stats).toMatchObject({ kills: 1, skippedFinalizers: 0 })
    })
  )

  it.live(
    "that is blocked is spared for its worker's keys",
    T.alone(function* () {
      const pool = yield* make(plain, { shutdown: patient })
      expect(yield* pool.run.count("k", { key: "k" })).toBe(1)
      const stage = yield* abandon(pool.run.blocks)
      expect(yield* pool.run.double(2)).toBe(4)
      stage.open()
      expect(yield* pool.run.count("k", { key: "k" })).toBe(2)
    })
  )

  it.live(
    "that has its own killAfter is killed then, and what it skipped is counted",
    T.alone(function* () {
      const pool = yield* make(plain, { shutdown: patient })
      yield* abandon(pool.run.awaitsBriefly)
      expect(yield* pool.stats).toMatchObject({ kills: 1, skippedFinalizers: 1 })
    })
  )

  it.live(
    "that outlasts the drain too retires its worker, whose Layer writes what it had acknowledged",
    T.alone(function* () {
      const rows = yield* T.makeStage
      const pool = yield* make(layered, { shutdown: impatient, initialData: { dir: rows.dir } })
      yield* pool.forEach.add(["a", "b"], { key: 1 })
      yield* abandon(pool.run.awaits, { key: 1 })
      yield* T.untilNoted(rows, "b")
      expect(rows.trail()).toEqual(["a", "b"])
      expect((yield* T.untilLogged("before any finalizers")).level).toBe("Error")
      expect(yield* pool.run.double(2, { key: 1 })).toBe(4)
      expect((yield* pool.stats).skippedFinalizers).toBe(1)
    })
  )

  it.live(
    "that is blocked is spared for its worker's Layer",
    T.alone(function* () {
      const rows = yield* T.makeStage
      yield* Effect.scoped(
        Effect.gen(function* () {
          const pool = yield* make(layered, { shutdown: patient, initialData: { dir: rows.dir } })
          yield* pool.run.add("a")
          const stage = yield* abandon(pool.run.blocks)
          expect(yield* pool.run.double(2)).toBe(4)
          stage.open()
          expect((yield* untilNone(pool, "overdue")).kills).toBe(0)
        })
      )
      expect(rows.trail()).toEqual(["a"])
    })
  )

  it.live(
    "that leaves a loop behind has its worker replaced, and later calls are served",
    T.alone(function* () {
      const pool = yield* make(plain, { shutdown: impatient })
      const stage = yield* abandon(pool.run.leavesALoop)
      yield* T.until(() => stage.trail().length === 2)
      expect(yield* pool.run.double(2)).toBe(4)
      yield* T.untilLogged("with no task")
      expect(yield* pool.run.double(3, { key: 1 })).toBe(6)
    })
  )
})

it.live.each(T.isolations)(
  "the stats show a %s that is blocked with no task, and reading them harms nothing",
  (isolation) =>
    T.alone(function* () {
      const { pool } = yield* NodeWorkerPool.make("Pool", plain, { isolation, size: 1, shutdown: { drain: 0 } })
      const stage = yield* T.makeStage
      const worker = yield* pool.run.whoami()
      yield* pool.run.blocksLater({ dir: stage.dir })
      yield* T.untilStats(pool, ({ threads }) => threads[0].state === "blocked")
      stage.open()
      expect(yield* untilNone(pool, "blocked")).toMatchObject({ kills: 0, threads: [{ state: "idle" }] })
      expect(yield* pool.run.whoami()).toBe(worker)
    })()
)

it.live(
  "threads that are stuck in native calls are bounded, and the pool recovers when they return",
  T.alone(function* () {
    const { pool } = yield* NodeWorkerPool.make("Pool", plain, { size: 1 })
    const { pipe, release } = yield* T.makePipe(yield* T.makeStage)
    const stick = abandon((stage) => pool.run.native({ ...stage, pipe }))
    yield* Effect.replicateEffect(stick, 2)
    yield* T.untilLogged("no more are started")
    // The first was replaced if it counted as stuck before the second call, and its spare is then left.
    const left = (yield* T.untilStats(pool, ({ stuck }) => stuck === 2)).threads.length
    expect(left).toBeLessThanOrEqual(1)
    yield* Effect.replicateEffect(stick, left)
    const waiting = yield* pool.submit.double(2)
    expect((yield* T.untilStats(pool, ({ stuck }) => stuck === 2 + left)).threads).toEqual([])
    release()
    expect(yield* waiting).toBe(4)
  })
)
