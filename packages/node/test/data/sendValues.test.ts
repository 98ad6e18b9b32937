import { expect, layer } from "@effect/vitest"
import { Effect, Stream } from "effect"
import { SharedMemory } from "effect/workers"
import assert from "node:assert/strict"
import { once } from "node:events"
import { cases, visible } from "../../../core/test/codec/schemas.ts"
import { assertCloneOf, nested, pattern, randomValue, samples, seeded } from "../../../core/test/codec/values.ts"
import { Pool, poolOn, problemOf, realTime, until } from "./pool.ts"

const values = [...samples(), ...Array.from({ length: 200 }, (_, seed) => randomValue(seeded(seed)))]

const expectEchoes = (arrived) => {
  expect(arrived).toHaveLength(values.length)
  values.forEach((value, i) => assertCloneOf(arrived[i], value, `value ${i}`))
}

/** Keeps the only worker busy while `submit` runs. */
const whileHeld = (pool, submit) =>
  Effect.gen(function* () {
    const gate = SharedMemory.make(Int32Array, 2)
    yield* pool.submit.hold(gate)
    yield* until(() => Atomics.load(gate, 0) === 1)
    return yield* Effect.ensuring(
      submit,
      Effect.sync(() => void (Atomics.store(gate, 1, 1), Atomics.notify(gate, 1)))
    )
  })

const onAnyWorker = (it) => {
  it.effect("carries every kind of value to a task and back, one at a time", () =>
    Pool.use((pool) =>
      Effect.map(
        Effect.forEach(values, (value) => pool.run.echo(value)),
        expectEchoes
      )
    )
  )

  it.effect("carries them in batches", () => Pool.use((pool) => Effect.map(pool.forEach.echo(values), expectEchoes)))

  it.effect("carries them as the items of streams", () =>
    Pool.use((pool) =>
      Effect.map(Stream.runCollect(pool.stream.relay(undefined, { input: Stream.fromIterable(values) })), expectEchoes)
    )
  )

  it.effect("rebuilds values from their schemas, alone and in batches", () =>
    Effect.gen(function* () {
      const pool = yield* Pool
      for (const [name, [, ...originals]] of Object.entries(cases)) {
        assert.deepEqual(visible(yield* pool.run[name](originals[0])), visible(originals[0]), name)
        const many = Array.from({ length: 10 }, () => originals).flat()
        assert.deepEqual(visible(yield* pool.forEach[name](many)), visible(many), name)
      }
    })
  )

  it.effect("carries 100 MB of bytes and of text", () =>
    Effect.gen(function* () {
      const pool = yield* Pool
      const bytes = Buffer.alloc(100e6, pattern(251))
      expect(bytes.equals(yield* pool.run.echo(bytes))).toBe(true)
      const text = "0123456789".repeat(10e6)
      expect((yield* pool.run.echo(text)) === text).toBe(true)
    })
  )

  it.effect("fails only the call whose result is too deep for the caller's stack", () =>
    Effect.gen(function* () {
      const pool = yield* Pool
      expect((yield* problemOf(pool.run.nest(2500))).message).toMatch(/task "nest": its result cannot be sent.*deep/)
      assertCloneOf(yield* pool.run.echo(nested(1500)), nested(1500))
    })
  )

  it.effect("moves transferable buffers out of the caller and out of the worker", () =>
    Effect.gen(function* () {
      const pool = yield* Pool
      const buffers = Array.from({ length: 50 }, (_, i) => Uint8Array.of(i, 0))
      expect(yield* pool.forEach.reverse(buffers)).toEqual(buffers.map((_, i) => Uint8Array.of(0, i)))
      expect(buffers.every(({ buffer }) => buffer.detached)).toBe(true)
      expect(yield* pool.run.gaveAway()).toBe(true)
      expect((yield* problemOf(pool.run.reverse(buffers[0]))).message).toContain("its payload cannot be sent")
    })
  )

  it.effect.each([10, 100_000])("moves a buffer of %i bytes with the views that are on it", (size) =>
    Effect.gen(function* () {
      const pool = yield* Pool
      const whole = new Uint8Array(size)
      expect(yield* pool.run.writeThrough([whole, whole.subarray(1, 3)])).toEqual([size, 7])
      expect(whole.buffer.detached).toBe(true)
      expect(yield* pool.run.reverse(new Uint8Array(pattern(size)))).toEqual(pattern(size).reverse())
      expect(yield* pool.run.gaveAway()).toBe(true)
    })
  )

  it.effect("loses no moved buffer when its batch is cut short", () =>
    Effect.gen(function* () {
      const pool = yield* Pool
      yield* pool.forEach.measure(new Array(5000).fill(0))
      const payloads = Array.from({ length: 3000 }, (_, i) => (i % 500 === 1 ? new Uint8Array(3) : i % 500 ? 0 : 5))
      const expected = payloads.map((sent) => sent.length ?? sent)
      expect(yield* pool.forEach.measure(payloads)).toEqual(expected)
    })
  )
}

layer(poolOn("thread"), realTime)("a pool of threads", (it) => {
  onAnyWorker(it)

  it.effect.each([
    ["every slot is taken", 4200, 0],
    ["the memory for payloads is full", 170, pattern(200_000)]
  ])("carries values as they were submitted when %s", ([, count, filler]) =>
    Effect.gen(function* () {
      const pool = yield* Pool
      const changing = { bytes: pattern(100) }
      const submitted = [...new Array(count).fill(filler), changing, ...values]
      const futures = yield* whileHeld(
        pool,
        Effect.tap(
          Effect.forEach(submitted, (value) => pool.submit.echo(value)),
          Effect.sync(() => changing.bytes.fill(0))
        )
      )
      const arrived = yield* Effect.all(futures)
      for (const echo of arrived.slice(0, count)) assert.deepEqual(echo, filler)
      assertCloneOf(arrived[count], { bytes: pattern(100) })
      expectEchoes(arrived.slice(count + 1))
    })
  )

  it.effect("shares memory in both directions, with a schema or without", () =>
    Effect.gen(function* () {
      const pool = yield* Pool
      const counters = yield* pool.run.allocate()
      const [returned] = yield* pool.forEach.increment(new Array(20).fill(counters))
      const { view } = yield* pool.run.echo({ view: counters })
      counters[0]++
      expect([counters[0], returned[0], view[0]]).toEqual([21, 21, 21])
    })
  )

  it.effect("hands a MessagePort to a task", () =>
    Effect.gen(function* () {
      const { port1, port2 } = new MessageChannel()
      yield* (yield* Pool).run.greet(port2)
      expect(yield* Effect.promise(() => once(port1, "message"))).toEqual(["hello"])
      port1.close()
    })
  )
})

layer(poolOn("process"), realTime)("a pool of processes", (it) => {
  onAnyWorker(it)

  it.effect("refuses shared memory in either direction, rather than copying it", () =>
    Effect.gen(function* () {
      const pool = yield* Pool
      const shared = SharedMemory.make(Int32Array, 1)
      const relayed = pool.stream.relay(undefined, { input: Stream.make(shared) })
      expect((yield* problemOf(pool.run.increment(shared))).message).toContain("its payload cannot be sent")
      expect((yield* problemOf(pool.run.allocate())).message).toContain("its result cannot be sent")
      expect((yield* problemOf(Stream.runDrain(relayed))).message).toContain("its input cannot be sent")
      expect(yield* pool.stats).toMatchObject({ restarts: 0, running: 0 })
    })
  )
})
