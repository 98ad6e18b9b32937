import { describe, expect, it } from "@effect/vitest"
import { Deadline, Future } from "@heddle/core"
import { Duration, Effect, Fiber, Option, Schedule } from "effect"
import { TestClock } from "effect/testing"
import { after, gates, outcome, pool, range, start, timed } from "./harness.ts"

const left = Effect.map(Deadline.remaining, (time) => Option.getOrUndefined(Option.map(time, Duration.toMillis)))

describe("Deadline.within", () => {
  it.effect("is one budget for every stage, and waits for clean-up", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 1 })
      const seen = []
      const stage = db.run(Effect.flatMap(left, (millis) => after(90, seen.push(millis))))
      const request = Effect.all([stage, stage, stage]).pipe(Effect.ensuring(Effect.sleep(5)), Deadline.within(200))
      expect([yield* timed(outcome(request)), seen]).toEqual([
        ["TimeoutError", 205],
        [200, 110, 20]
      ])
      expect(yield* db.stats).toMatchObject({ completed: 2, timedOut: 1, cancelled: 0 })
    })
  )

  it.effect("only shrinks when nested, and its error names the limit that was reached", () =>
    Effect.gen(function* () {
      const nest = (effect, inner, outer) => effect.pipe(Deadline.within(inner), Deadline.within(outer))
      expect([yield* left, yield* nest(left, 500, 100), yield* nest(left, 50, 100)]).toEqual([undefined, 100, 50])
      expect(yield* nest(Deadline.without(left), 50, 100)).toBeUndefined()
      const [error, millis] = yield* timed(Effect.flip(nest(Effect.never, 500, 100)))
      expect([error.message, millis]).toEqual([expect.stringContaining("100ms"), 100])
    })
  )

  it.effect("passes on the whole cause of a failure", () =>
    Effect.gen(function* () {
      const both = Future.whenComplete(Effect.fail("first"), () => Effect.fail("second"))
      expect(yield* outcome(Deadline.within(both, 100))).toBe("failed first and failed second")
    })
  )

  it.effect.each([0, -1])("starts nothing with %i ms", (millis) =>
    Effect.gen(function* () {
      const g = gates()
      expect([yield* outcome(Deadline.within(g.task(1), millis)), g.started]).toEqual(["TimeoutError", []])
    })
  )

  it.effect("may be infinite", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 1 })
      expect(yield* timed(Deadline.within(Effect.flatten(db.submit(after(10, 1))), Infinity))).toEqual([1, 10])
    })
  )

  it.effect("never starts a queued or waiting task once it has passed", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 1, queue: 1, whenFull: "wait" })
      const g = gates()
      yield* db.submit(Effect.sleep(100))
      const calls = [db.run(g.task(1)), db.run(g.task(2)), db.submit(g.task(3))]
      const [outcomes] = yield* timed(Future.allOf(calls.map((call) => outcome(Deadline.within(call, 100)))))
      expect([outcomes, g.started]).toEqual([Array(3).fill("TimeoutError"), []])
      expect(yield* db.stats).toMatchObject({ expired: 3, rejected: 0 })
    })
  )

  it.effect("stops the Futures submitted inside it, also after it has returned, and no others", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 5 })
      const outside = yield* db.submit(after(500, "outside"))
      const escaped = yield* Deadline.within(db.submit(Effect.never), 100)
      expect(yield* timed(outcome(escaped))).toEqual(["Cancelled deadline", 100])
      const request = Effect.andThen(db.submit(Effect.ensuring(Effect.never, Effect.sleep(30))), Effect.never)
      expect(yield* timed(outcome(Deadline.within(request, 100)))).toEqual(["TimeoutError", 130])
      expect(yield* timed(outcome(Deadline.within(Effect.flatten(db.submit(Effect.never)), 100)))).toEqual([
        "TimeoutError",
        100
      ])
      expect(yield* outside).toBe("outside")
    })
  )

  it.effect("is a timeout, not AllFailed, when it ends the inputs of a race", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 1 })
      yield* db.submit(Effect.sleep(100))
      const queued = db.invokeAny([Effect.void, Effect.void])
      const submitted = Effect.flatMap(db.submit(Effect.never), (late) =>
        Future.anySuccessful([Effect.fail("no"), late])
      )
      for (const race of [queued, submitted]) {
        expect(yield* timed(outcome(Deadline.within(race, 100)))).toEqual(["TimeoutError", 100])
      }
      expect(yield* outcome(Deadline.within(db.invokeAny([Effect.fail("no")]), 100))).toBe("AllFailed")
    })
  )

  it.effect("does not reach a task given to execute", () =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 1 })
      const seen = []
      yield* timed(Deadline.within(db.execute(Effect.map(Effect.delay(left, 500), (time) => seen.push(time))), 100))
      expect(seen).toEqual([undefined])
    })
  )
})

describe("retrying", () => {
  const failing = (times) => {
    let attempt = 0
    return Effect.suspend(() => (++attempt > times ? Effect.succeed("ok") : Effect.fail(attempt)))
  }
  const backoff = Deadline.bound(Schedule.exponential(100))

  it.effect("backs off, and ends with the value or the last error", () =>
    Effect.gen(function* () {
      const retry = Effect.retry({ schedule: backoff, times: 2 })
      expect(yield* timed(retry(failing(2)))).toEqual(["ok", 300])
      expect(yield* timed(outcome(retry(failing(3))))).toEqual(["failed 3", 300])
    })
  )

  it.effect("gives up when the next wait would pass the deadline", () =>
    Effect.gen(function* () {
      const call = failing(9).pipe(Effect.retry(backoff), Deadline.within(700))
      expect(yield* timed(outcome(call))).toEqual(["failed 3", 300])
    })
  )
})

describe("under load", () => {
  /** Offers 20 ms tasks with a 300 ms deadline to two slots, which can finish 100 a second, for two seconds. */
  const offer = (perSecond, burst = 1) =>
    Effect.gen(function* () {
      const db = yield* pool({ size: 2 })
      const started = []
      const callers = []
      for (const _ of range((2 * perSecond) / burst)) {
        for (const id of range(burst).map((i) => callers.length + i)) {
          const task = Effect.suspend(() => after(20, started.push(id))).pipe(Effect.as("in time"))
          callers.push(yield* start(outcome(Deadline.within(db.run(task), 300))))
        }
        yield* TestClock.adjust((1000 * burst) / perSecond)
      }
      const [outcomes] = yield* timed(Fiber.joinAll(callers))
      expect(outcomes.filter((o) => o !== "in time" && o !== "TimeoutError")).toEqual([])
      return { started, inTime: outcomes.filter((o) => o === "in time").length }
    })

  it.effect.each([1, 25])("within capacity every task runs, in order (bursts of %i)", (burst) =>
    Effect.gen(function* () {
      expect(yield* offer(50, burst)).toEqual({ started: range(100), inTime: 100 })
    })
  )

  it.effect.each([200, 400])("at %i a second the pool still finishes nearly all that it can", (perSecond) =>
    Effect.gen(function* () {
      const { inTime, started } = yield* offer(perSecond)
      expect(inTime).toBeGreaterThanOrEqual(200)
      expect(started.length - inTime).toBeLessThanOrEqual(10)
    })
  )
})
