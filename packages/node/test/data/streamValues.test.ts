import { expect, layer } from "@effect/vitest"
import { Deferred, Effect, Fiber, Queue, Stream } from "effect"
import { SharedMemory } from "effect/workers"
import { cases } from "../../../core/test/codec/schemas.ts"
import { Pool, poolOn, problemOf, realTime, until } from "./pool.ts"
import { Broken } from "./tasks.ts"

const upTo = (count) => Array.from({ length: count }, (_, i) => i)

/** An endless stream that makes one item for each pull, and notes how far it got and that it was closed. */
const watchedSource = () => {
  const source = { made: 0, closed: false }
  source.stream = Stream.fromEffectRepeat(Effect.sync(() => source.made++)).pipe(
    Stream.ensuring(Effect.sync(() => (source.closed = true)))
  )
  return source
}

/** The items of a stream that must fail, and what it failed with. */
const untilFailure = (stream) => {
  const items = []
  const consume = Stream.runForEach(stream, (item) => Effect.sync(() => items.push(item)))
  return Effect.map(problemOf(consume), (problem) => ({ items, problem }))
}

/** Consumes `count` items, yielding after each, and gives the furthest that the producer was ever ahead. */
const greatestLead = (stream, count, made) =>
  stream.pipe(
    Stream.take(count),
    Stream.mapEffect((_, taken) => Effect.map(Effect.yieldNow, () => made() - taken)),
    Stream.runFold(
      () => 0,
      (most, lead) => Math.max(most, lead)
    )
  )

const onAnyWorker = (it) => {
  it.effect("streams many items out in order, and none", () =>
    Effect.gen(function* () {
      const pool = yield* Pool
      expect((yield* Stream.runCollect(pool.stream.range(50_000))).join()).toBe(upTo(50_000).join())
      expect(yield* Stream.runCollect(pool.stream.relay())).toEqual([])
    })
  )

  it.effect("streams many items in, anew each time that the stream is run", () =>
    Effect.gen(function* () {
      const total = (yield* Pool).stream.total(undefined, { input: Stream.range(1, 50_000) })
      expect(yield* Stream.runCollect(Stream.concat(total, total))).toEqual([1_250_025_000, 1_250_025_000])
    })
  )

  it.effect("answers each item before the next is sent", () =>
    Effect.gen(function* () {
      const questions = yield* Queue.unbounded()
      yield* Queue.offer(questions, 0)
      const answers = (yield* Pool).stream.relay(undefined, { input: Stream.fromQueue(questions) })
      const ask = (n) => (n < 99 ? Queue.offer(questions, n + 1) : Queue.end(questions))
      expect(yield* Stream.runCollect(Stream.tap(answers, ask))).toEqual(upTo(100))
    })
  )

  it.effect("applies the schemas of its items, and moves transferable ones", () =>
    Effect.gen(function* () {
      const { stream } = yield* Pool
      const [, ...users] = cases.classes
      expect(yield* Stream.runCollect(stream.relayClasses(undefined, { input: Stream.make(...users) }))).toStrictEqual(
        users
      )
      const bytes = upTo(5).map((i) => Uint8Array.of(i))
      const arrived = yield* Stream.runCollect(stream.relayBytes(undefined, { input: Stream.make(...bytes) }))
      expect(arrived.map(([byte]) => byte)).toEqual(upTo(5))
      expect(bytes.every(({ buffer }) => buffer.detached)).toBe(true)
    })
  )

  it.effect("holds the input back for a slow consumer of the output, and closes it when that leaves", () =>
    Effect.gen(function* () {
      const source = watchedSource()
      const relayed = (yield* Pool).stream.relay(undefined, { input: source.stream })
      expect(yield* greatestLead(relayed, 3000, () => source.made)).toBeLessThan(2500)
      expect(source.closed).toBe(true)
    })
  )

  it.effect("closes the input when the task has read all that it wants", () =>
    Effect.gen(function* () {
      const source = watchedSource()
      expect(yield* Stream.runCollect((yield* Pool).stream.firstOf(3, { input: source.stream }))).toEqual([0, 1, 2])
      expect(source.closed).toBe(true)
    })
  )

  it.effect("stops a task whose consumer leaves, runs its finalizers and frees its worker for what follows", () =>
    Effect.gen(function* () {
      const pool = yield* Pool
      const finalized = yield* pool.run.finalized()
      const parts = [Stream.take(pool.stream.endless(), 2), Stream.take(pool.stream.silent(), 1), pool.stream.range(1)]
      expect(yield* Stream.runCollect(parts.reduce((all, part) => Stream.concat(all, part)))).toEqual([
        0,
        1,
        "started",
        0
      ])
      expect((yield* pool.stats).running).toBe(0)
      expect(yield* pool.run.finalized()).toBe(finalized + 2)
    })
  )

  it.effect("neither starts a queued task nor pulls its input when its consumer is interrupted", () =>
    Effect.gen(function* () {
      const pool = yield* Pool
      const [source, started] = [watchedSource(), yield* Deferred.make()]
      const first = yield* Effect.forkChild(
        Stream.runForEach(pool.stream.silent(), () => Deferred.succeed(started, true))
      )
      yield* Deferred.await(started)
      const second = yield* Effect.forkChild(Stream.runDrain(pool.stream.relay(undefined, { input: source.stream })))
      yield* Effect.repeat(Effect.andThen(Effect.yieldNow, pool.stats), { until: ({ queued }) => queued === 1 })
      yield* Fiber.interrupt(second)
      yield* Fiber.interrupt(first)
      expect(source.made).toBe(0)
      expect(yield* pool.stats).toMatchObject({ running: 0, queued: 0 })
    })
  )

  it.effect("delivers the items before a task's failure, and then the failure", () =>
    Effect.gen(function* () {
      const { stream } = yield* Pool
      const failed = yield* untilFailure(stream.ending("fail"))
      expect(failed.items).toEqual([0, 1, 2])
      expect(failed.problem).toBeInstanceOf(Broken)
      expect(yield* untilFailure(stream.ending("die"))).toMatchObject({ items: [0, 1, 2], problem: { message: "bug" } })
      expect(yield* untilFailure(stream.ending("before"))).toMatchObject({
        items: [],
        problem: { message: "no stream" }
      })
      const unfit = yield* untilFailure(stream.ending("unfit"))
      expect(unfit.items).toEqual([0, 1, 2])
      expect(unfit.problem.message).toContain(`task "ending": its result cannot be sent`)
    })
  )

  it.effect("gives the caller its own input's failure, and stops the task", () =>
    Effect.gen(function* () {
      const pool = yield* Pool
      const mine = { uncloneable: () => 1 }
      const relay = (input) => untilFailure(pool.stream.relay(undefined, { input }))
      expect((yield* relay(Stream.concat(Stream.make(1), Stream.fail(mine)))).problem).toBe(mine)
      expect((yield* relay(Stream.make(mine))).problem.message).toContain(`task "relay": its input cannot be sent`)
      expect((yield* pool.stats).running).toBe(0)
    })
  )

  it.effect.each([false, true])("maps an endless source only as fast as it is consumed, unordered: %s", (unordered) =>
    Effect.gen(function* () {
      const pool = yield* Pool
      const source = watchedSource()
      const seen = []
      const squares = pool.map.square(source.stream, { unordered, concurrency: 8 })
      const noted = Stream.map(squares, (square) => seen.push(square))
      expect(yield* greatestLead(noted, 1000, () => source.made)).toBeLessThan(20)
      expect(new Set(seen).size).toBe(1000)
      if (!unordered) expect(seen).toEqual(upTo(1000).map((n) => n * n))
      expect(source.closed).toBe(true)
      expect(yield* pool.stats).toMatchObject({ running: 0, queued: 0, waiting: 0 })
    })
  )

  it.effect.each([false, true])("ends a map at a failure of the task or the source, unordered: %s", (unordered) =>
    Effect.gen(function* () {
      const { map } = yield* Pool
      const failed = yield* untilFailure(
        map.square(
          Stream.iterate(200, (n) => (n === 0 ? -1 : Math.abs(n - 1))),
          { unordered }
        )
      )
      expect(failed.problem).toBeInstanceOf(Broken)
      const source = Stream.concat(Stream.make(2, 3), Stream.fail("dry"))
      expect(yield* untilFailure(map.square(source, { unordered }))).toEqual({ items: [4, 9], problem: "dry" })
    })
  )

  it.effect("delivers the items before the loss of its worker, and then WorkerLost", () =>
    Effect.gen(function* () {
      const lost = yield* untilFailure((yield* Pool).stream.ending("exit"))
      expect(lost).toMatchObject({ items: [0, 1, 2], problem: { _tag: "WorkerLost", code: 3 } })
    })
  )
}

layer(poolOn("thread"), realTime)("a pool of threads", (it) => {
  it.effect("holds an endless task back for a slow consumer", () =>
    Effect.gen(function* () {
      const made = SharedMemory.make(Int32Array, 1)
      const endless = Stream.tap((yield* Pool).stream.endless(made), (n) => until(() => Atomics.load(made, 0) > n))
      expect(yield* greatestLead(endless, 5000, () => Atomics.load(made, 0))).toBeLessThan(2500)
    })
  )

  onAnyWorker(it)
})

layer(poolOn("process"), realTime)("a pool of processes", onAnyWorker)
