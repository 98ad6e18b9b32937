/** The jobs that are simulated. They are real tasks, whose leaves spend virtual time. */
import type { Compute, Frames } from "../../../core/src/internal/forkjoin/frames.ts"
import { forkJoinBody } from "../../../core/src/internal/forkjoin/syncTask.ts"
import { type Plan, PlanId } from "../../../core/src/internal/parallel/plan.ts"
import { pipelineBody } from "../../../core/src/internal/parallel/run.ts"
import { sum } from "../../../core/src/internal/parallel/terminals.ts"
import { type Definition, TypeId } from "../../../core/src/internal/task/definition.ts"

/** What a task can ask of the simulation. */
export interface Simulator {
  work(millis: number): void
  /** Waits for the other threads, so that the next fork or join sees what they have asked for. */
  catchUp(): void
  isFlagRaised(): boolean
}

export type Shape =
  | { readonly kind: "forkJoin"; readonly payload: unknown; readonly compute: (simulator: Simulator) => Compute }
  | { readonly kind: "pipeline"; readonly payload: number; readonly workAt: (index: number) => number }

/** A subtree of fib this small is one step, unless its forks would take the slow path. */
const GRAIN_MILLIS = 0.005

const fibOf = (n: number): number => Math.round(((1 + Math.sqrt(5)) / 2) ** n / Math.sqrt(5))

export const callsOfFib = (n: number): number => 2 * fibOf(n + 1) - 1

const leaf = (simulator: Simulator, millis: number, value: number): number => {
  simulator.work(millis)
  simulator.catchUp()
  return value
}

const fib = (payload: number, call: number): Shape => ({
  kind: "forkJoin",
  payload,
  compute: (simulator) => (n: number, cx) => {
    const work = callsOfFib(n) * call
    if (n < 2 || (work < GRAIN_MILLIS && !simulator.isFlagRaised())) return leaf(simulator, work, fibOf(n))
    simulator.work(call)
    const left = cx.fork(n - 1)
    return (cx.compute(n - 2) as number) + (cx.join(left) as number)
  }
})

/** One side of each split gets between 0 and 30% of the work, and it is a toss-up which side is forked. */
const unbalanced = (total: number): Shape => ({
  kind: "forkJoin",
  payload: [total, 1],
  compute:
    (simulator) =>
    ([work, seed]: [number, number], cx) => {
      if (work < 0.05) return leaf(simulator, work, seed)
      const hash = Math.imul(seed ^ (seed >>> 15), 0x2c1b3c6d) >>> 0
      const small = [work * 0.3 * (hash / 2 ** 32), hash + 1]
      const large = [work - small[0], hash + 2]
      const [forked, rest] = hash & 0x10000 ? [small, large] : [large, small]
      const fork = cx.fork(forked)
      return (cx.compute(rest) as number) + (cx.join(fork) as number)
    }
})

/** The root's payload is -1, and a leaf's is its number. The result depends on the order of their values. */
const fanOut = (leaves: number, mean: number, call: number): Shape => ({
  kind: "forkJoin",
  payload: -1,
  compute: (simulator) => (n: number, cx) => {
    if (n >= 0) return leaf(simulator, mean * (0.5 + ((n * 0.618034) % 1)), n)
    const forks = Array.from({ length: leaves }, (_, index) => cx.fork(leaf(simulator, call, index)))
    return forks.reduce((total, fork, index) => total + index * (cx.join(fork) as number), 0)
  }
})

/** `workUpTo` gives the work in a leading fraction of the source. */
const pipeline = (length: number, workUpTo: (fraction: number) => number): Shape => ({
  kind: "pipeline",
  payload: length,
  workAt: (index) => workUpTo((index + 1) / length) - workUpTo(index / length)
})

export const shapes = (call: number): Record<string, Shape> => ({
  "fib(35), a fork at every level": fib(35, call),
  "fib(39), a fork at every level": fib(39, call),
  "unbalanced tree, leaves under 50 µs": unbalanced(1000),
  "5,000 forks of about 200 µs, joined in order": fanOut(5000, 0.2, call),
  "even pipeline of 1M": pipeline(1e6, (fraction) => 1000 * fraction),
  "skewed pipeline of 1M, 57% of the work in the last tenth": pipeline(1e6, (fraction) => 1000 * fraction ** 8)
})

/** As `ForkJoin.task` and `Parallel.task` would make it. Those would load Effect into every thread. */
export const definitionOf = (shape: Shape, simulator: Simulator): Definition => {
  const common = { [TypeId]: TypeId, kind: shape.kind, options: {} }
  if (shape.kind === "forkJoin") return { ...common, ...forkJoinBody(shape.compute(simulator)) }
  const f = (index: number): number => (simulator.work(shape.workAt(index)), index)
  const plan = (length: number): Plan => ({
    [PlanId]: PlanId,
    source: { data: undefined, start: 0, length },
    steps: [{ kind: "map", f }],
    end: sum
  })
  return { ...common, ...pipelineBody(plan) }
}

/** The job's result and its milliseconds of work, found with no scheduler. */
export const runSequentially = (shape: Shape): { readonly value: unknown; readonly work: number } => {
  let work = 0
  if (shape.kind === "pipeline") {
    for (let index = 0; index < shape.payload; index++) work += shape.workAt(index)
    return { value: (shape.payload * (shape.payload - 1)) / 2, work }
  }
  const compute = shape.compute({ work: (millis) => (work += millis), catchUp: () => {}, isFlagRaised: () => false })
  const run = (payload: unknown): unknown => compute(payload, cx)
  const cx = { fork: run, join: (value: unknown) => value, compute: run } as Frames
  return { value: run(shape.payload), work }
}
