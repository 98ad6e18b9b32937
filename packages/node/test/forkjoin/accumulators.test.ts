import { expect, layer } from "@effect/vitest"
import { WorkerPool } from "@heddle/core"
import { NodeWorkerPool } from "@heddle/node"
import { Effect, Layer, References } from "effect"
import { supported } from "../../../../test/runtimes/exclusions.ts"
import tasks, { allEnds, HELPING, mixedKey } from "./fixtures/accumulators.ts"
import { words } from "./fixtures/meeting.ts"
import { defectOf, reached } from "./pool.ts"

class One extends WorkerPool.Service<One>()("One", tasks) {}
class Two extends WorkerPool.Service<Two>()("Two", tasks) {}
class Three extends WorkerPool.Service<Three>()("Three", tasks) {}
class Inline extends WorkerPool.Service<Inline>()("Inline", tasks) {}

const initialData = { scale: 3 }
const pools = Layer.mergeAll(
  NodeWorkerPool.layer(One, supported({ size: 1, initialData, isolation: "process" })),
  NodeWorkerPool.layer(Two, { size: 2, initialData }),
  NodeWorkerPool.layer(Three, { size: 3, initialData, forceHandoffs: true }),
  WorkerPool.layerInline(Inline, { initialData })
).pipe(Layer.provideMerge(Layer.succeed(References.MinimumLogLevel, "Error")))

const everyPool = Effect.all([One, Two, Three, Inline])
const upTo = (length: number) => Array.from({ length }, (_, i) => i)

layer(pools, { excludeTestServices: true })("accumulators, sources and cx of pipelines", (it) => {
  const test = (title, body) => it.effect(title, () => Effect.gen(body) as Effect.Effect<void>)

  test("totals of floats by key are the same to the bit, and in the same order, on every pool", function* () {
    for (const end of ["fold", "groupBy"] as const) {
      for (const keys of [7, 5003]) {
        const results = []
        for (const { run } of yield* everyPool) results.push([...(yield* run.totals({ count: 60_000, keys, end }))])
        expect(results[0].map(([key]) => key)).toEqual([...new Set(upTo(60_000).map((i) => (i * i) % keys))])
        for (const result of results) expect(result).toEqual(results[0])
      }
    }
  })

  test("groupBy tells keys apart as a Map does, and gives a Map to its caller or to another task", function* () {
    const counts = new Map()
    for (const key of upTo(20_000).map(mixedKey)) counts.set(key, (counts.get(key) ?? 0) + 1)
    for (const { run } of yield* everyPool) {
      const result = yield* run.mixedKeys(20_000)
      expect([result.constructor, ...result]).toEqual([Map, ...counts])
      expect(yield* run.countOfNull(20_000)).toBe(counts.get(null))
    }
  })

  test("a heavy accumulator is made a few times, and a light one often enough for many threads", function* () {
    for (const { run } of yield* everyPool)
      expect([(yield* run.accumulators(1e6)).made, (yield* run.accumulators(2)).made]).toEqual([4, 128])
  })

  test("every end works on a source whose positions are not its elements", function* () {
    for (const { run } of yield* everyPool) {
      for (const [end, [, plain]] of Object.entries(allEnds)) {
        for (const count of [0, 3000])
          expect(yield* run.anyEnd({ count, end, isSparse: true }), end).toEqual(plain(upTo(count)))
      }
    }
  })

  for (const end of ["fold", "groupBy", "sum", "reduce", "toArray", "toTypedArray", "scan", "top", "sortNumbers"]) {
    test(`a helper leaves ${end} in the middle of a chunk, and no element or progress is lost`, function* () {
      const pool = yield* Two
      const [board, count, seen] = [words(), 40_000, []]
      const long = yield* pool.submit.anyEnd({ count, end, board }, { onProgress: (step) => seen.push(step) })
      yield* reached(board, HELPING, 3)
      const helped = yield* pool.run.release(board)
      expect(yield* long).toEqual(allEnds[end][1](upTo(count)))
      expect(seen.at(-1)).toEqual({ done: count, total: count })
      if (end === "fold") expect(helped).toBeLessThan(count / 4)
    })
  }

  test("blocks cover a range once, and progress counts its integers", function* () {
    const { run } = yield* Two
    const seen = []
    expect(yield* run.blocks([-2, 5, 3], { onProgress: (step) => seen.push(step) })).toEqual([
      { from: -2, to: 1 },
      { from: 1, to: 4 },
      { from: 4, to: 5 }
    ])
    expect(seen.at(-1)).toEqual({ done: 7, total: 7 })
    expect(yield* run.blocks([5, 2])).toEqual([])
    const blocks = yield* run.blocks([0, 1001])
    expect([0, ...blocks.map(({ to }) => to)]).toEqual([...blocks.map(({ from }) => from), 1001])
  })

  test("top gives none or all at its limits, and bad sizes are refused", function* () {
    const { run } = yield* Two
    expect([yield* run.top(0), yield* run.top(1e9)]).toEqual([[], [4, 3, 2, 1, 0]])
    expect((yield* defectOf(run.top(-1))).message).toMatch(/top needs a whole number.*-1/)
    expect((yield* defectOf(run.blocks([0, 5, 0]))).message).toMatch(/above 0 as its size/)
    expect((yield* defectOf(run.blocks([0, 0.5]))).message).toMatch(/blocks needs two integers/)
  })

  for (const [names, message] of [
    [["ten", "seeded", "field", "constant"], /task "written": fold's make does not give an empty accumulator/],
    [["shared", "sharedPart"], /task "written": fold.*make gives the same object each time/],
    [["noMake"], /fold\(make, add, merge\) needs a function as make, such as \(\) => 0, and got 0/],
    [["noMerge"], /needs a function as merge, and got undefined/],
    [["noCompare"], /top\(k, compare\) needs a function as compare/],
    [["voidAdd"], /fold's add returned undefined/],
    [["voidMerge"], /fold's merge returned undefined/]
  ] as const) {
    test(`a mistake is named on every pool: ${names.join(", ")}`, function* () {
      for (const { run } of yield* everyPool) {
        for (const name of names)
          for (const count of [2, 2000]) expect((yield* defectOf(run.written([name, count]))).message).toMatch(message)
      }
    })
  }

  test("a fold that only looks like one of those gives what a loop does", function* () {
    const expected = { immutable: [0, 1, 2], floor: 10, mean: { n: 3, mean: 1 }, optional: 1 }
    for (const { run } of yield* everyPool)
      for (const [name, result] of Object.entries(expected)) expect(yield* run.written([name, 3])).toEqual(result)
  })

  test("pipeline reads initialData, on helpers too", function* () {
    for (const { run } of yield* everyPool) expect(yield* run.scaled(1e6)).toBe(1.5 * 1e6 * (1e6 - 1))
  })
})
