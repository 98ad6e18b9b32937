import { expect, layer } from "@effect/vitest"
import { Effect, Fiber } from "effect"
import { SharedMemory } from "effect/workers"
import { pattern } from "../../../core/test/codec/values.ts"
import { range, start, until } from "../pool/support.ts"
import { hold, Pool, poolOf, realTime } from "./support.ts"

const large = pattern(2 << 20)
const makeFlag = () => SharedMemory.make(Int32Array, 1)
const same = (a, b) => Buffer.compare(a, b) === 0

const untilCollected = Effect.fnUntraced(function* (pool) {
  const flag = makeFlag()
  yield* pool.run.watch({ flag, bytes: new Uint8Array(24 << 20) })
  yield* until(() => Atomics.load(flag, 0) === 1)
})

layer(poolOf({ size: 2 }), realTime)("large values on threads", (it) => {
  it.effect("reach an idle worker while the host is blocked", () =>
    Effect.gen(function* () {
      const pool = yield* Pool
      // Nothing says when a worker has become idle, so it may take more than one try.
      for (let woken = false; !woken;) {
        const flag = makeFlag()
        const call = yield* start(pool.run.signal({ flag, large }))
        woken = Atomics.wait(flag, 0, 0, 1000) !== "timed-out"
        yield* Fiber.join(call)
      }
    })
  )

  it.effect("go to the free worker, and can be withdrawn while there is none", () =>
    Effect.gen(function* () {
      const [pool, flag] = [yield* Pool, makeFlag()]
      const first = yield* hold(pool, large)
      for (const _ of range(10)) expect(same(yield* pool.run.echo(large), large)).toBe(true)
      const second = yield* hold(pool, large)
      yield* Fiber.interrupt(yield* start(pool.run.signal({ flag, large })))
      const queued = yield* start(pool.run.echo(large))
      yield* second.release
      expect(same(yield* Fiber.join(queued), large)).toBe(true)
      yield* Fiber.interrupt(first.fiber)
      expect(flag[0]).toBe(0)
    })
  )

  it.effect("keep their order with small ones of the same key", () =>
    Effect.gen(function* () {
      const [pool, flag] = [yield* Pool, makeFlag()]
      for (const _ of range(20)) {
        const notes = range(6).map((id) => pool.run.note({ id, flag: id % 2 ? flag : 0 }, { key: "a" }))
        yield* Effect.all(notes, { concurrency: "unbounded" })
        expect(yield* pool.run.noted(undefined, { key: "a" })).toEqual(range(6))
      }
    })
  )

  it.effect("are captured before their owner can change them, in both directions", () =>
    Effect.gen(function* () {
      const pool = yield* Pool
      const whole = pattern(300_001)
      const sent = { odd: whole.subarray(1, 100_000), text: "between", other: pattern(50_000) }
      const overlapping = [whole.subarray(0, 60_000), whole.subarray(40_000, 100_000)]
      const expected = structuredClone([sent, overlapping])
      const futures = [yield* pool.submit.echo(sent), yield* pool.submit.echo(overlapping)]
      whole.fill(0)
      const [{ odd, other, text }, [left, right]] = yield* Effect.all(futures)
      expect([same(odd, expected[0].odd), text, same(other, sent.other)]).toEqual([true, "between", true])
      expect([same(left, expected[1][0]), same(right, expected[1][1])]).toEqual([true, true])
      const refilled = yield* pool.forEach.refill(range(200))
      expect(refilled.map((bytes) => bytes.at(-1))).toEqual(range(200))
    })
  )

  it.effect("arrive intact from a burst that overflows the arena, before the pool is tidied and after", () =>
    Effect.gen(function* () {
      const pool = yield* Pool
      for (const round of range(2)) {
        const held = [yield* hold(pool), yield* hold(pool)]
        const sent = range(100).map((i) => new Uint8Array(100_000).fill(round * 100 + i))
        const futures = yield* Effect.forEach(sent, (bytes) => pool.submit.echo(bytes))
        for (const { release } of held) yield* release
        expect((yield* Effect.all(futures)).every((bytes, i) => same(bytes, sent[i]))).toBe(true)
        if (round === 0) yield* untilCollected(pool)
      }
    })
  )

  it.effect("are collected once the pool is idle", () => Pool.use(untilCollected))
})

layer(poolOf({ size: 1 }), realTime)("a thread that is stuck in a timer", (it) => {
  it.effect("does not keep a large call from being cancelled", () =>
    Effect.gen(function* () {
      const [pool, flag] = [yield* Pool, makeFlag()]
      yield* pool.run.jam(flag)
      yield* until(() => Atomics.load(flag, 0) === 1)
      yield* Fiber.interrupt(yield* start(pool.run.echo(large)))
      expect(yield* pool.run.echo(1)).toBe(1)
    })
  )
})
