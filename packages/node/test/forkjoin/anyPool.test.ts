import { assert, expect } from "@effect/vitest"
import { Effect, Result } from "effect"
import { ends, steps } from "./fixtures/cases.ts"
import { words } from "./fixtures/meeting.ts"
import { Digest, mixedAnswer, root, treeAnswer, Unlucky, unluckySeeds } from "./fixtures/trees.ts"
import { defectOf, Pool, withPool } from "./pool.ts"

const pools = {
  "1 thread": { size: 1 },
  "2 threads": { size: 2 },
  "2 threads, every fork handed off": { size: 2, forceHandoffs: true },
  "3 threads": { size: 3 },
  "3 threads, every fork handed off": { size: 3, forceHandoffs: true },
  "8 threads": { size: 8 },
  "8 threads, every fork handed off": { size: 8, forceHandoffs: true },
  "a process": { size: 1, isolation: "process" }
} as const

const seeds = (count: number) => Array.from({ length: count }, (_, seed) => seed)
const includes =
  (...wanted: Array<string>) =>
  (outcomes: Array<string>) =>
    expect(outcomes).toEqual(expect.arrayContaining(wanted))
const floatSums = new Set()

for (const [name, options] of Object.entries(pools)) {
  const onThreads = !("isolation" in options)
  withPool(options)(name, (it) => {
    const checkTree = (seed: number, failEvery: number) =>
      Effect.gen(function* () {
        const node = root(seed, 5, failEvery, onThreads)
        const result = yield* Effect.result((yield* Pool).run.tree(node))
        const unlucky = unluckySeeds(node)
        if (unlucky.length === 0) {
          expect(result, `seed ${seed}`).toEqual(Result.succeed(treeAnswer(node)))
          return "succeeded"
        }
        assert(Result.isFailure(result) && result.failure instanceof Unlucky, `seed ${seed}`)
        expect(unlucky).toContain(result.failure.seed)
        return result.failure.seed === node.seed ? "failed at the root" : "failed below the root"
      })

    const checkMixedTree = (seed: number) =>
      Effect.gen(function* () {
        const node = root(seed, 5, seed % 2 === 0 ? 0 : 23, onThreads)
        const digest = yield* Effect.catchTag((yield* Pool).run.mixedTree(node), "Unlucky", () => Effect.undefined)
        expect(digest?.hash, `seed ${seed}`).toBe(mixedAnswer(node)?.hash)
        if (digest !== undefined) expect(digest).toBeInstanceOf(Digest)
        const unharmed = mixedAnswer(root(seed, 5, 0, onThreads))!
        return digest === undefined ? "failed at the root" : digest.hash === unharmed.hash ? "succeeded" : "caught"
      })

    it.effect("random trees give the sequential answer", () => Effect.forEach(seeds(8), (seed) => checkTree(seed, 0)))

    it.effect("random trees fail with the error of one of their failing nodes", () =>
      Effect.map(
        Effect.forEach(seeds(8), (seed) => checkTree(seed, 41)),
        includes("failed below the root")
      )
    )

    it.effect("random trees of Effects, plain tasks and pipelines give the sequential answer", () =>
      Effect.map(Effect.forEach(seeds(8), checkMixedTree), includes("succeeded", "caught"))
    )

    it.effect("many jobs at once all end, each with its own answer", () =>
      Effect.forEach(
        seeds(15),
        (seed) => (seed % 3 === 0 ? checkMixedTree(seed + 100) : checkTree(seed + 100, seed % 2 && 61)),
        {
          concurrency: "unbounded"
        }
      ).pipe(Effect.map(includes("succeeded", "failed below the root")))
    )

    it.effect("one call can make thousands of forks", () =>
      Effect.gen(function* () {
        expect(yield* (yield* Pool).run.wide({ count: 3000 })).toBe((3000 * 2999) / 2)
      })
    )

    it.effect("recursion that is too deep fails its job, and the pool lives", () =>
      Effect.gen(function* () {
        const pool = yield* Pool
        expect((yield* defectOf(pool.run.chain(1e9))).message).toMatch(/task "chain": its recursion is too deep/)
        expect(yield* pool.run.chain(300)).toBe(300)
        expect(yield* pool.run.fib(15)).toBe(610)
        expect((yield* pool.stats).restarts).toBe(0)
      })
    )

    it.effect("every end of a pipeline agrees with plain JavaScript", () =>
      Effect.gen(function* () {
        const pool = yield* Pool
        const all = seeds(1000)
        for (const [end, [, plain]] of Object.entries(ends)) {
          const result = yield* pool.run.anyCase({ source: all, steps: "all", end })
          assert.deepStrictEqual(result, plain(steps.all[1](all)), end)
        }
      })
    )

    it.effect("a sum of floats is the same to the bit, each time and on every pool", () =>
      Effect.gen(function* () {
        for (const sum of yield* (yield* Pool).forEach.floatSum([50_001, 50_001, 50_001])) floatSums.add(sum)
        expect([...floatSums]).toEqual([expect.any(Number)])
      })
    )

    if (options.size === 1) return

    it.effect("work is stolen, and the steals are counted", () =>
      Effect.gen(function* () {
        const pool = yield* Pool
        const before = yield* pool.stats
        expect((yield* pool.run.threadsUsed(words())).size).toBeGreaterThan(1)
        expect((yield* pool.stats).steals).toBeGreaterThan(before.steals)
      })
    )
  })
}
