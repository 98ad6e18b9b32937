import { NodeWorkerPool } from "@heddle/node"
import { merge } from "@heddle/examples/tasks/merge"
import { Effect, Record, Scope } from "effect"
import { SharedMemory } from "effect/workers"
import { Piscina } from "piscina"
import { type Cases, check, percentile, type Sample, serve, timed } from "../harness.ts"
import { driveEffects } from "../load.ts"
import * as A from "./algorithms.ts"
import { isAnswer, sequential } from "./answers.ts"
import tasks, { others } from "./tasks.ts"

const COUNT = 5_000_000
const values = SharedMemory.make(Float64Array, COUNT)
const spare = SharedMemory.make(Float64Array, COUNT)

const sorting = (sort: () => unknown) => (): Promise<Sample> => {
  const sum = (): number => values.reduce((total, value) => total + value)
  for (let i = 0; i < COUNT; i++) values[i] = Math.floor(Math.random() * 2 ** 30)
  const before = sum()
  return timed(sort, () => sum() === before && values.every((value, i) => i === 0 || values[i - 1] <= value))
}

const checked = (runs: Partial<Record<keyof typeof sequential, () => number | Promise<number>>>): Cases =>
  Record.map(runs as Record<keyof typeof sequential, () => number>, (run, name) => {
    const isRight = isAnswer(name)
    return () => timed(run, isRight)
  })

const plain = (): Cases => ({ ...checked(sequential), sort: sorting(() => A.sort(values, spare, 0, COUNT)) })

/** Split by hand into some dozens of pieces. */
const piscina = (): Cases => {
  const pool = new Piscina({
    filename: new URL("piscinaWorker.ts", import.meta.url).href,
    minThreads: 2,
    maxThreads: 2
  })
  const total = async (name: string, pieces: ReadonlyArray<unknown>): Promise<number> =>
    (await Promise.all(pieces.map((piece) => pool.run(piece, { name })))).reduce((a, b) => a + b, 0)
  const split = (interval: A.Interval): Array<A.Interval> =>
    interval[1] - interval[0] < interval[0] / 4 ? [interval] : A.halves(interval).flatMap(split)
  return {
    ...checked({
      queens: () => total("queens", A.nextBoards([0, 0, 0])),
      integral: () => total("integral", split(A.WHOLE)),
      tree: async () => {
        const first = A.children(A.ROOT)
        const second = first.flatMap(A.children)
        return 1 + first.length + second.length + (await total("tree", second.flatMap(A.children)))
      }
    }),
    sort: sorting(async () => {
      await total("sort", [
        [values, spare, 0, COUNT / 2],
        [values, spare, COUNT / 2, COUNT]
      ])
      merge(values, spare, 0, COUNT / 2, COUNT)
    })
  }
}

const heddle = async (): Promise<Cases> => {
  const { pool } = await Effect.runPromise(
    Scope.provide(NodeWorkerPool.make("Bench", tasks, { size: 2 }), Scope.makeUnsafe())
  )
  const { run } = pool
  const any = run as unknown as Record<string, (n: number) => Effect.Effect<number>>
  for (const k of others)
    await Effect.runPromise(Effect.all([any[`otherForkJoin${k}`](27), any[`otherPipeline${k}`](2e6)]))
  const later = (effect: Effect.Effect<number, unknown>) => (): Promise<number> => Effect.runPromise(effect)
  const tiny = (call: (n: number) => Effect.Effect<number, unknown>, answer: number) => (): Promise<Sample> =>
    driveEffects({ inFlight: 1, payload: () => 5, isRight: (value) => value === answer }, call)
  const isEven = isAnswer("even")
  return {
    ...checked({
      fib: later(run.fib(35)),
      queens: later(run.queens([[0, 0, 0], 0])),
      tree: later(run.tree(A.ROOT)),
      integral: later(run.integral(A.WHOLE)),
      even: later(run.even(1_000_000)),
      skewed: later(run.skewed(1_000_000)),
      trivial: later(run.trivial(50_000_000)),
      flat: later(run.flat(-1)),
      leaves: later(run.leaves([0, A.LEAVES]))
    }),
    sort: sorting(() => Effect.runPromise(run.mergeSort({ values, spare, low: 0, high: COUNT }))),
    four: () =>
      timed(
        () =>
          Effect.runPromise(
            Effect.all(new Array(4).fill(run.even(1_000_000)) as Array<Effect.Effect<number>>, { concurrency: 4 })
          ),
        (sums) => sums.every(isEven)
      ),
    plainCall: tiny(run.plain, 5),
    tinyFib: tiny(run.fib, 5),
    tinyPipeline: tiny(run.trivial, 18),
    shortTask: () =>
      Effect.gen(function* () {
        yield* pool.submit.even(20_000_000)
        const waits: Array<number> = []
        for (let i = 0; i < 20; i++) {
          yield* Effect.sleep(15)
          const began = performance.now()
          check((yield* run.plain(i)) === i, "the short task")
          waits.push(performance.now() - began)
        }
        return { value: percentile(waits, 1) }
      }).pipe(Effect.scoped, Effect.runPromise)
  }
}

await serve(await { Heddle: heddle, sequential: plain, piscina }[process.argv[2]]!())
