import { ForkJoin, Parallel, Task, TaskSet } from "@heddle/core"
import demo from "@heddle/examples/tasks/demo"
import { kernel } from "@heddle/examples/tasks/kernel"
import { mergeSort } from "@heddle/examples/tasks/sort"
import { Effect, Schema } from "effect"
import * as A from "./algorithms.ts"

const add = (a: number, b: number): number => a + b

const queens = ForkJoin.task<number, readonly [A.Board, rows: number]>({
  compute: ([board, rows], cx) =>
    rows === 3
      ? A.queens(...board)
      : A.nextBoards(board)
          .map((next) => cx.fork([next, rows + 1]))
          .reduce((ways, fork) => ways + cx.join(fork), 0)
})

const tree = ForkJoin.task<number, A.Node>({
  compute: (node, cx) =>
    node[1] <= 8
      ? A.countNodes(...node)
      : A.children(node)
          .map(cx.fork)
          .reduceRight((nodes, fork) => nodes + cx.join(fork), 1)
})

/** All the forks in one call, joined in order. A payload below 0 is the root. */
const flat = ForkJoin.task<number, number>({
  compute: (leaf, cx) =>
    leaf >= 0
      ? kernel(leaf, A.LEAF_ROUNDS)
      : Array.from({ length: A.LEAVES }, (_, i) => cx.fork(i)).reduce((sum, fork) => sum + cx.join(fork), 0)
})

const integral = ForkJoin.task<number, A.Interval>({
  compute: (interval, cx) => {
    if (interval[1] - interval[0] < interval[0] / 64) return A.integrate(interval)
    const [lower, upper] = A.halves(interval)
    const fork = cx.fork(upper)
    return cx.compute(lower) + cx.join(fork)
  }
})

const leaves = ForkJoin.effect<number, A.Interval>({
  compute: (interval, cx) =>
    Effect.gen(function* () {
      if (interval[1] - interval[0] === 1) return kernel(interval[0], A.LEAF_ROUNDS)
      const [lower, upper] = A.halves(interval)
      const fork = cx.fork(upper)
      return (yield* cx.compute(lower)) + (yield* cx.join(fork))
    })
})

const numeric = { payload: Schema.Int, success: Schema.Number }

/** Other tasks that run first, as they would in an application, so that no shared code has seen only one callee. */
export const others = Array.from({ length: 8 }, (_, k) => k)
const otherTasks = Object.fromEntries(
  others.flatMap((k): Array<[string, Task.Task<number, number>]> => {
    const compute = new Function(
      "n",
      "cx",
      `if (n < 2) return ${k}.5; const f = cx.fork(n - 1); return cx.compute(n - 2) + cx.join(f)`
    )
    const [step, test] = [`return i * ${k}.5`, `return i > ${k}`].map((body) => new Function("i", body))
    return [
      [`otherForkJoin${k}`, ForkJoin.task({ compute: compute as () => number })],
      [
        `otherPipeline${k}`,
        Parallel.task({
          pipeline: (n: number) =>
            Parallel.range(0, n)
              .map(step as () => number)
              .filter(test as () => boolean)
              .sum()
        })
      ]
    ]
  })
)

export default TaskSet.make(import.meta.url, {
  ...otherTasks,
  fib: demo.tasks.fib,
  even: demo.tasks.checksum,
  queens,
  mergeSort,
  tree,
  integral,
  flat,
  leaves,
  plain: Task.make({ ...numeric, run: (n) => add(n, 0) }),
  skewed: Parallel.task({
    ...numeric,
    pipeline: (n) =>
      Parallel.range(0, n)
        .map((i) => kernel(i, A.skewedRounds(i)))
        .sum()
  }),
  trivial: Parallel.task({
    ...numeric,
    pipeline: (n) =>
      Parallel.range(0, n)
        .map((i) => i * 3)
        .filter((v) => (v & 1) === 0)
        .sum()
  })
})
