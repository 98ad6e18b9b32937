import { assert, expect } from "@effect/vitest"
import { Future } from "@heddle/core"
import { NodeWorkerPool } from "@heddle/node"
import { DateTime, Effect, Option } from "effect"
import { SharedMemory } from "effect/workers"
import { isDeepStrictEqual } from "node:util"
import { ends, steps } from "./fixtures/cases.ts"
import { words } from "./fixtures/meeting.ts"
import { Line } from "./fixtures/pipelines.ts"
import { STARTED } from "./fixtures/recursion.ts"
import { defectOf, logsOf, Pool, reached, withPool } from "./pool.ts"

const COUNT = 6000
const SUM = (COUNT * (COUNT - 1)) / 2
const rows = Array.from({ length: COUNT }, (_, n) => ({ n }))
const lines = rows.map(({ n }) => new Line({ price: n, quantity: 2 }))
const wasHelped = (board: Int32Array) => board[1] !== 0

withPool({ size: 2 })("pipelines on two threads", (it) => {
  for (const [end, [, plain]] of Object.entries(ends)) {
    it.effect(`${end} agrees with plain JavaScript for every source, from empty to long`, () =>
      Effect.gen(function* () {
        const { run } = yield* Pool
        for (const length of [0, 1, 2, 5, 257, 5000]) {
          const all = Array.from({ length }, (_, i) => i - 2)
          const shared = SharedMemory.make(Float64Array, length)
          shared.set(all)
          for (const name of ["none", "all"] as const) {
            const expected = plain(steps[name][1](all))
            for (const source of [length, all, Float64Array.from(all), shared]) {
              const result = yield* run.anyCase({ source, steps: name, end })
              assert(isDeepStrictEqual(result, expected), `${length} elements of ${source.constructor.name}, ${name}`)
            }
          }
        }
      })
    )
  }

  it.effect("sums of a generator's rounds are those that the JDK gives", () =>
    Effect.gen(function* () {
      const sums = yield* (yield* Pool).forEach.kernelSum([
        { rounds: 200, count: 1000 },
        { rounds: 200, count: 1_000_000 },
        { rounds: 2000, count: 300_000 },
        { rounds: 100_000, count: 1000 }
      ])
      expect(sums).toEqual([1073860123756, 1073740029790432, 322124337970704, 1072372936748])
    })
  )

  it.effect("findFirst, some and every stop early in a range too long to finish", () =>
    Effect.gen(function* () {
      const calls = (["findFirst", "some", "every"] as const).map((end) => ({ end, board: words() }))
      expect(yield* Effect.forEach(calls, (call) => Pool.use(({ run }) => run.search(call)))).toEqual([
        70_000,
        true,
        false
      ])
    })
  )

  it.effect("a search fails only on an element that a plain loop would have reached", () =>
    Effect.gen(function* () {
      const { run } = yield* Pool
      expect(yield* run.throwing({ board: words(), wanted: 39_999 })).toBe(39_999)
      expect((yield* defectOf(run.throwing({ board: words(), wanted: -1 }))).message).toBe("40001 is too far")
    })
  )

  it.effect("a malformed pipeline is a defect that says what is wrong", () =>
    Effect.gen(function* () {
      const { run } = yield* Pool
      expect((yield* defectOf(run.malformed("noEnd"))).message).toMatch(/must end in a step/)
      expect((yield* defectOf(run.malformed("fraction"))).message).toMatch(/needs two integers/)
      expect((yield* defectOf(run.malformed("objectKey"))).message).toMatch(/keys that are not objects/)
      expect((yield* defectOf(run.malformed("view"))).message).toMatch(/must be an array/)
    })
  )

  it.effect("a helper is sent only its slice of a plain array", () =>
    Effect.gen(function* () {
      const board = words()
      expect(yield* (yield* Pool).run.sumRows({ board, rows })).toBe(SUM)
      expect([wasHelped(board), board[2]]).toEqual([true, 1])
    })
  )

  for (const reads of [undefined, "inPipeline", "inStep", "inStepCaught"] as const) {
    it.effect(
      `the result is right and progress rises to the total, with the whole array read: ${reads ?? "never"}`,
      () =>
        Effect.gen(function* () {
          const board = words()
          const seen = []
          const sum = yield* (yield* Pool).run.sumRows(
            { board, rows, reads },
            { onProgress: (step) => seen.push(step) }
          )
          expect([sum, wasHelped(board)]).toEqual([SUM + (reads === undefined ? 0 : COUNT * (COUNT - 1)), true])
          expect(seen.at(-1)).toEqual({ done: COUNT, total: COUNT })
          expect(seen).toEqual(seen.toSorted((a, b) => a.done - b.done))
        })
    )
  }

  it.effect("elements are the same objects as in the rest of the payload, in every slice", () =>
    Effect.gen(function* () {
      const chosen = new Set(rows.filter(({ n }) => n % 10 === 0))
      expect(yield* (yield* Pool).run.countChosen({ board: words(), rows, chosen })).toBe(chosen.size)
    })
  )

  it.effect("Schema classes keep their methods on a helper, also if the schema refuses a slice", () =>
    Effect.gen(function* () {
      const { run } = yield* Pool
      for (const total of [run.total, run.totalOfMany]) {
        const board = words()
        expect([yield* total({ board, lines }), wasHelped(board)]).toEqual([2 * SUM, true])
      }
    })
  )

  it.effect("Schema classes made by a helper are collected", () =>
    Effect.gen(function* () {
      const logs = []
      const made = yield* logsOf((yield* Pool).run.makeLines({ board: words(), count: COUNT }), logs)
      expect(logs).toEqual([])
      expect(made.reduce((sum, line) => sum + line.total(), 0)).toBe(2 * SUM)
    })
  )

  it.effect("every thread writes to the caller's own shared array, once for each element", () =>
    Effect.gen(function* () {
      const board = words()
      const values = SharedMemory.make(Float64Array, COUNT).fill(1)
      yield* (yield* Pool).run.double({ board, values })
      expect([new Set(values), wasHelped(board)]).toEqual([new Set([2]), true])
    })
  )

  it.effect("a write to an input that is not shared is a defect", () =>
    Effect.gen(function* () {
      const { run } = yield* Pool
      const targets = [
        ["element", new Float64Array(8)],
        ["element", new Array(8).fill(0)],
        ["entry", new Map()],
        ["member", new Set()],
        ["buffer", new ArrayBuffer(8)],
        ["view", new DataView(new ArrayBuffer(8))]
      ] as const
      const calls = [
        ...targets.flatMap(([how, target]) => [
          run.scribble({ end: "forEach", how, target }),
          run.scribble({ end: "count", how, target })
        ]),
        run.scribble({ end: "forEach", how: "field", target: { seen: false } }),
        run.scribble({ end: "forEach", how: "deep", target: { a: { b: { c: { d: new Uint8Array(8) } } } } }),
        run.double({ board: words(), values: new Float64Array(COUNT).fill(1) }),
        run.reverseInPlace([1, 2, 3])
      ]
      for (const call of calls) expect((yield* defectOf(call)).message).toMatch(/not in shared memory|read only/)
    })
  )

  it.effect("forEach can read values that keep notes on themselves", () =>
    Effect.gen(function* () {
      const out = words(2)
      yield* (yield* Pool).run.readOnly({ out, when: DateTime.makeUnsafe("2020-02-03"), pattern: /-/g })
      expect([...out]).toEqual([2020, 2])
    })
  )

  it.effect("a short task gets a thread while a long pipeline has them all", () =>
    Effect.gen(function* () {
      const pool = yield* Pool
      const board = words()
      const long = yield* pool.submit.longPipeline(board)
      yield* reached(board, STARTED, 2)
      const meanwhile = yield* Effect.andThen(pool.run.fib(10), Future.poll(long))
      yield* pool.run.release(board)
      expect([Option.isNone(meanwhile), yield* long]).toEqual([true, (60_000 * 59_999) / 2])
    })
  )

  it.effect("a job takes no thread from another pool", () =>
    Effect.gen(function* () {
      const { pool: other } = yield* NodeWorkerPool.make("Other", Pool.taskSet, { size: 1 })
      const threads = yield* (yield* Pool).run.threadsUsed(words())
      expect([threads.size, (yield* other.stats).steals]).toEqual([2, 0])
    })
  )
})
