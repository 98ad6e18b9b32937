import { describe, expect, it } from "@effect/vitest"
import { Executor } from "@heddle/core"
import { Effect, Exit, Fiber, Latch, Stream } from "effect"
import { eventually } from "../../../../test/programs.ts"
import { kinds, open } from "./fixtures/pools.ts"

/** The messages of the uncaught exceptions so far, which the test runner does not get. */
const catchUncaught = Effect.acquireRelease(
  Effect.sync(() => {
    const messages = []
    process.setUncaughtExceptionCaptureCallback((error) => messages.push(error.message))
    return messages
  }),
  () => Effect.sync(() => process.setUncaughtExceptionCaptureCallback(null))
)

const onExit = () => {
  throw new Error("callback")
}

const surfaced = (uncaught, count) =>
  Effect.map(
    eventually(() => uncaught.length >= count),
    () => expect(uncaught).toEqual(Array(count).fill("callback"))
  )

describe("an exit callback that throws is an uncaught exception, and harms no other call", () => {
  it.live.each(kinds)("on a pool of kind %s", (kind) =>
    Effect.gen(function* () {
      const uncaught = yield* catchUncaught
      const pool = yield* open(kind)
      const calls = [pool.run.double(1), pool.forEach.double([1, 2])]
      if (kind === "thread" || kind === "process")
        calls.push(pool.broadcast.double(1), Stream.runDrain(pool.stream.silent()))
      for (const call of calls) Effect.runFork(Effect.andThen(Effect.yieldNow, call)).addObserver(onExit)
      yield* surfaced(uncaught, calls.length)
      expect(yield* pool.run.double(21)).toBe(42)
    })
  )

  it.live("when another caller's fiber is what resumed it", () =>
    Effect.gen(function* () {
      const uncaught = yield* catchUncaught
      const { executor: db } = yield* Executor.make("Db", { size: 1, queue: 1, whenFull: "dropOldest" })
      const gate = Latch.makeUnsafe()
      yield* db.submit(gate.await)
      Effect.runCallback(db.run(Effect.void), { onExit })
      const evictor = Effect.runFork(db.run(Effect.succeed(1)))
      gate.openUnsafe()
      expect(yield* Fiber.await(evictor)).toEqual(Exit.succeed(1))
      yield* surfaced(uncaught, 1)
    })
  )

  it.live("when it is one of several that wait for a Future, or for termination", () =>
    Effect.gen(function* () {
      const uncaught = yield* catchUncaught
      const owner = yield* Executor.make("Db", { size: 1 })
      const gate = Latch.makeUnsafe()
      const future = yield* owner.executor.submit(gate.await)
      const others = [future, owner.awaitTermination(Infinity)].map((wait) => {
        Effect.runCallback(wait, { onExit })
        return Effect.runFork(wait)
      })
      yield* owner.shutdown
      gate.openUnsafe()
      yield* Fiber.joinAll(others)
      yield* surfaced(uncaught, 2)
    })
  )

  it.live("when a task put it on its own fiber", () =>
    Effect.gen(function* () {
      const uncaught = yield* catchUncaught
      const { executor: db } = yield* Executor.make("Db", { size: 1 })
      const observe = Effect.withFiber((fiber) => (fiber.addObserver(onExit), Effect.succeed(1)))
      // One that ends at once has no other way to report it than its own call.
      expect(Exit.hasDies(yield* Effect.exit(db.run(observe)))).toBe(true)
      yield* Fiber.interrupt(Effect.runFork(db.run(Effect.andThen(observe, Effect.never))))
      expect(yield* db.stats).toMatchObject({ running: 0, failed: 1, cancelled: 1 })
      yield* surfaced(uncaught, 1)
    })
  )
})
