import { expect, it } from "@effect/vitest"
import { Deadline, Executor, Future } from "@heddle/core"
import { Deferred, Effect, Fiber, FiberDiagnostics, Scheduler, Supervisor } from "effect"
import { TestClock } from "effect/testing"
import { logsOf, outcome, quiesce, range, start } from "./harness.ts"

/** `HEDDLE_SEEDS=5000` searches longer. A failure's title is the seed that replays it. */
const seeds = range(Number(process.env.HEDDLE_SEEDS ?? 200))

const randomFrom = (seed) => {
  let state = Math.imul(seed + 1, 0x9e3779b1)
  const below = (limit) => Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * limit)
  return { below, pick: (...choices) => choices[below(choices.length)] }
}

const ends = ["completed", "failed", "cancelled", "timedOut", "expired", "rejected", "callerRan"]
const sum = (stats, keys) => keys.reduce((total, key) => total + stats[key], 0)

const session = (seed) =>
  Effect.gen(function* () {
    const { below, pick } = randomFrom(seed)
    const size = () => {
      const max = 1 + below(4)
      return { core: below(max + 1), max, keepAlive: pick(0, 5, 1000), grow: pick("whenQueueFull", "beforeQueueing") }
    }
    const whenFull = pick("reject", "wait", "dropOldest", "callerRuns")
    const queue = below(4) + (whenFull === "dropOldest" ? 1 : 0)
    const first = size()
    const owner = yield* Executor.make("Random", { size: first, queue, whenFull })
    const db = owner.executor
    let largestMax = first.max
    let active = 0
    const starts = []
    const callers = []
    const futures = []

    const task = (depth) => {
      const id = starts.push(0) - 1
      const body = pick(
        () => Effect.void,
        () => Effect.yieldNow,
        () => Effect.sleep(1 + below(10)),
        () => Effect.uninterruptible(Effect.sleep(1 + below(5))),
        () => Effect.addFinalizer(() => Effect.sleep(1 + below(3))),
        () => (depth > 2 ? Effect.void : Effect.andThen(Effect.sleep(below(3)), call(depth + 1)))
      )()
      const enter = Effect.sync(() => void (starts[id]++, active++))
      return Effect.acquireRelease(enter, () => Effect.sync(() => active--)).pipe(
        Effect.andThen(body),
        Effect.andThen(pick(Effect.void, Effect.void, Effect.fail("no"), Effect.die("bug")))
      )
    }
    const call = (depth) => {
      const options = { priority: pick("high", "normal", "low") }
      const keep = (future) => Effect.sync(() => futures.push(future))
      const made = pick(
        () => db.run(task(depth), options),
        () => Effect.flatMap(db.submit(task(depth), options), keep),
        () => Effect.flatten(db.submit(task(depth), options)),
        () => db.execute(task(depth), options),
        () => db.invokeAll([task(depth), task(depth), task(depth)], { timeout: pick(undefined, 4) }),
        () => db.invokeAny([task(depth), task(depth)])
      )()
      return below(4) === 0 ? Deadline.within(made, 1 + below(10)) : made
    }
    const check = Effect.map(db.stats, (stats) => {
      expect(sum(stats, [...ends, "running", "queued", "waiting"])).toBe(stats.submitted)
      expect(stats.queued).toBeLessThanOrEqual(queue)
      expect(stats.running).toBeLessThanOrEqual(stats.workers)
      expect(stats.largest).toBeLessThanOrEqual(largestMax)
      if (whenFull !== "callerRuns") expect(active).toBeLessThanOrEqual(stats.running)
      if (stats.queued + stats.waiting > 0) expect([stats.running > 0, stats.workers]).toEqual([true, stats.running])
      return stats
    })
    const yieldEvery = pick(2048, 2048, 3, 7)
    const submit = () =>
      Effect.map(start(Effect.provideService(outcome(call(0)), Scheduler.MaxOpsBeforeYield, yieldEvery)), (caller) =>
        callers.push(caller)
      )
    const resize = (next) =>
      Effect.andThen(
        Effect.sync(() => (largestMax = Math.max(largestMax, next.max))),
        owner.resize(next)
      )

    for (const _ of range(60)) {
      yield* pick(
        submit,
        submit,
        submit,
        () => TestClock.adjust(below(5)),
        () => (callers.length > 0 ? start(Fiber.interrupt(pick(...callers))) : owner.prestart),
        () => (futures.length > 0 ? start(Future.cancel(pick(...futures))) : quiesce),
        () => (below(25) > 0 ? resize(size()) : pick(owner.shutdown, owner.shutdownNow))
      )()
      yield* check
    }

    // Every task is finite, so anything still there once the clock has run on is a deadlock.
    const isBusy = (stats) => stats.running > 0 || callers.some((caller) => caller.pollUnsafe() === undefined)
    for (let turn = 0; turn < 3000 && isBusy(yield* check); turn++) yield* TestClock.adjust(20)
    expect(isBusy(yield* check)).toBe(false)
    yield* Future.allSettled(futures)
    const stats = yield* check
    expect([sum(stats, ends), active, starts.filter((count) => count > 1)]).toEqual([stats.submitted, 0, []])
  })

it.effect.each(seeds)("every submission settles once, within the bounds, and leaves no fiber: seed %i", (seed) =>
  Effect.gen(function* () {
    // A broken session may never close, so its failure is reported without waiting for that.
    const broken = Deferred.makeUnsafe()
    const diagnostics = FiberDiagnostics.makeUnsafe()
    yield* session(seed).pipe(
      Effect.tapCause((cause) => Deferred.failCause(broken, cause)),
      Effect.scoped,
      logsOf,
      Effect.forkDetach,
      Effect.provideService(Supervisor.Supervisor, diagnostics),
      Effect.flatMap(Fiber.join),
      Effect.raceFirst(Deferred.await(broken))
    )
    yield* Effect.all([quiesce, quiesce, quiesce])
    const { blocked, pending, running, started } = FiberDiagnostics.statsUnsafe(diagnostics)
    expect([started > 1, blocked + pending + running]).toEqual([true, 0])
  })
)
