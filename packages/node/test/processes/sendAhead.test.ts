import { describe, expect, it } from "@effect/vitest"
import { Deadline } from "@heddle/core"
import { makePool } from "@heddle/core/Platform"
import { Clock, Effect, Fiber } from "effect"
import { TestClock } from "effect/testing"
import { makeHost } from "../../src/internal/host.ts"
import * as T from "../pool/support.ts"
import tasks from "./fixtures/tasks.ts"

/**
 * Real processes, to which `step` always seems short. With `patient`, the host's clock stands still, so that only the
 * test causes a recall.
 */
const setUp = Effect.fnUntraced(function* ({ patient = true, ...options } = {}) {
  const host = makeHost(tasks.url, true, {})
  const frozen = host.now()
  const seen = { sent: 0 }
  const spawn = (init, events) => {
    const message = (mail) => events.message(mail.endedAt > 0 ? { ...mail, endedAt: mail.startedAt } : mail)
    const link = host.spawn(init, { ...events, message })
    return { ...link, post: (command) => ((seen.sent += command.jobs?.length ?? 0), link.post(command)) }
  }
  const now = patient ? () => frozen : host.now
  const stage = yield* T.makeStage
  const owner = yield* makePool("Pool", tasks, { size: 1, ...options }, { ...host, now, spawn })
  yield* owner.pool.run.step()
  const call = (name, order = {}, options = {}) => owner.pool.run.step({ dir: stage.dir, name, ...order }, options)
  /** Starts the calls, and checks that all have been sent. */
  const sendAll = Effect.fnUntraced(function* (...calls) {
    const before = seen.sent
    const fibers = yield* Effect.forEach(calls, T.start)
    yield* T.until(() => seen.sent >= before + calls.length)
    return fibers
  })
  return { ...owner, stage, call, sendAll }
})

const held = { until: "gate" }

describe("a job that was sent ahead to a process", () => {
  it.live(
    "never starts if it is cancelled or expires, and its caller does not wait for the job before it",
    T.alone(function* () {
      const { call, pool, sendAll, stage } = yield* setUp()
      const [long, cancelled, kept] = yield* sendAll(call("long", held), call("cancelled"), call("kept"))
      yield* T.untilNoted(stage, "long")
      expect(yield* pool.stats).toMatchObject({ running: 1, queued: 2, threads: [{ state: "running" }] })
      yield* Fiber.interrupt(cancelled)
      stage.open()
      yield* Fiber.joinAll([long, kept])

      const clock = yield* TestClock.make()
      const limited = Effect.provideService(Deadline.within(call("late"), "1 second"), Clock.Clock, clock)
      const [longer, late] = yield* sendAll(call("longer", { until: "end" }), limited)
      yield* T.untilNoted(stage, "longer")
      yield* clock.adjust("1 second")
      yield* Effect.flip(Fiber.join(late))
      stage.open("end")
      yield* Fiber.join(longer)
      yield* call("last")
      expect(stage.trail()).toEqual(["long", "kept", "longer", "last"])
      expect(yield* pool.stats).toMatchObject({ cancelled: 1, expired: 1, timedOut: 0, completed: 5, kills: 0 })
    })
  )

  it.live(
    "does not start because the job before it is cancelled a moment sooner",
    T.alone(function* () {
      const { call, sendAll, stage } = yield* setUp()
      const fibers = yield* sendAll(call("long", held), call("a"), call("b"))
      yield* T.untilNoted(stage, "long")
      yield* Fiber.interruptAll(fibers)
      yield* call("last")
      expect(stage.trail()).toEqual(["long", "last"])
    })
  )

  it.live(
    "moves to a free process if the job before it is long, and results before that job are not held up",
    T.alone(function* () {
      const { call, pool, sendAll, stage } = yield* setUp({ size: 2, patient: false })
      const names = T.range(8).map(String)
      const calls = names.map((name) => call(name, name === "2" ? held : {}))
      const fibers = yield* sendAll(...calls)
      const [long] = fibers.splice(2, 1)
      yield* Fiber.joinAll(fibers)
      stage.open()
      yield* Fiber.join(long)
      expect(stage.trail().sort()).toEqual(names)
      expect(yield* pool.stats).toMatchObject({ completed: 9, running: 0, queued: 0 })
    })
  )

  it.live(
    "runs elsewhere, in its key's order, if its process dies; only the job that killed that fails",
    T.alone(function* () {
      const { call, sendAll, stage } = yield* setUp()
      const orders = { first: held, done: {}, fatal: { dies: true }, a: {}, b: {} }
      const calls = Object.entries(orders).map(([name, order]) => call(name, order, { key: 1 }))
      const fibers = yield* sendAll(...calls)
      stage.open()
      const exits = yield* Fiber.awaitAll(fibers)
      expect(exits.map((exit) => exit._tag)).toEqual(["Success", "Success", "Failure", "Success", "Success"])
      expect(yield* Effect.flip(exits[2])).toMatchObject({ _tag: "WorkerLost" })
      expect(stage.trail()).toEqual(Object.keys(orders))
    })
  )

  it.live(
    "runs on the successor of a process that retires",
    T.alone(function* () {
      const { call, sendAll, stage } = yield* setUp({ recycle: { tasks: 3 } })
      const fibers = yield* sendAll(call("a", held), call("b"), call("c"), call("d"))
      stage.open()
      const [a, b, c, d] = (yield* Fiber.joinAll(fibers)).map(({ pid }) => pid)
      expect([a === b, b === c, c === d]).toEqual([true, false, true])
      expect(stage.trail()).toEqual(["a", "b", "c", "d"])
    })
  )

  it.live(
    "keeps its place in its lane when it comes back, behind a higher priority and a broadcast",
    T.alone(function* () {
      const { call, pool, sendAll, stage } = yield* setUp()
      const [long, a, cancelled, b] = yield* sendAll(call("long", held), call("a"), call("cancelled"), call("b"))
      yield* T.untilNoted(stage, "long")
      yield* Fiber.interrupt(cancelled)
      const later = [call("c"), call("urgent", {}, { priority: "high" }), pool.broadcast.learn(7)]
      const fibers = yield* Effect.forEach(later, T.start)
      stage.open()
      yield* Fiber.joinAll([long, b, ...fibers])
      expect(yield* Fiber.join(a)).toMatchObject({ learned: 7 })
      expect(stage.trail()).toEqual(["long", "urgent", "a", "b", "c"])
    })
  )

  it.live(
    "is refused by shutdownNow, and counted as never started",
    T.alone(function* () {
      const { awaitTermination, call, sendAll, shutdownNow, stage } = yield* setUp()
      const [, ...ahead] = yield* sendAll(call("long", held), call("a"), call("b"))
      yield* T.untilNoted(stage, "long")
      yield* shutdownNow
      for (const fiber of ahead) expect(yield* Effect.flip(Fiber.join(fiber))).toMatchObject({ reason: "closed" })
      expect(yield* awaitTermination("20 seconds")).toMatchObject({ terminated: true, neverStarted: 2, interrupted: 1 })
      expect(stage.trail()).toEqual(["long"])
    })
  )
})
