/** The jobs that are simulated, as trees that are built while they run. */
import { chunksOf, type Plan } from "../../../core/src/internal/parallel/plan.ts"
import { callsOfFib } from "./costs.ts"

export interface Subtask {
  /** Milliseconds on one thread, with all that it forks. */
  readonly work: number
  /** It forks `forks`, computes `rest` itself, and joins the forks in order. Absent in a leaf. */
  readonly split?: () => { readonly forks: ReadonlyArray<Subtask>; readonly rest?: Subtask }
  /** The milliseconds between a leaf's checkpoints, if it has any. */
  readonly stride?: number
}

const fib = (n: number, call: number): Subtask => {
  const work = callsOfFib(n) * call
  return n < 2 ? { work } : { work, split: () => ({ forks: [fib(n - 1, call)], rest: fib(n - 2, call) }) }
}

/** One side of each split gets between 0 and 30% of the work, and it is a toss-up which side is forked. */
const unbalanced = (work: number, seed: number): Subtask => {
  if (work < 0.05) return { work }
  const split = () => {
    const hash = Math.imul(seed ^ (seed >>> 15), 0x2c1b3c6d) >>> 0
    const small = unbalanced(work * 0.3 * (hash / 2 ** 32), hash + 1)
    const large = unbalanced(work - small.work, hash + 2)
    return hash & 0x10000 ? { forks: [small], rest: large } : { forks: [large], rest: small }
  }
  return { work, split }
}

const fanOut = (leaves: number, mean: number): Subtask => {
  const forks = Array.from({ length: leaves }, (_, leaf) => ({ work: mean * (0.5 + ((leaf * 0.618034) % 1)) }))
  return { work: forks.reduce((sum, { work }) => sum + work, 0), split: () => ({ forks }) }
}

/** `workUpTo` gives the work in a leading fraction of the source. */
const pipeline = (length: number, workUpTo: (fraction: number) => number): Subtask => {
  const chunks = chunksOf({ source: { length }, end: {} } as Plan)
  const range = (low: number, high: number): Subtask => {
    const work = workUpTo(high / chunks) - workUpTo(low / chunks)
    const middle = (low + high) >>> 1
    if (high - low === 1) return { work, stride: 0.25 }
    return { work, split: () => ({ forks: [range(middle, high)], rest: range(low, middle) }) }
  }
  return range(0, chunks)
}

export const shapes = (call: number): Record<string, Subtask> => ({
  "fib(35), a fork at every level": fib(35, call),
  "fib(39), a fork at every level": fib(39, call),
  "unbalanced tree, leaves under 50 µs": unbalanced(1000, 1),
  "5,000 forks of about 200 µs, joined in order": fanOut(5000, 0.2),
  "even pipeline of 1M": pipeline(1e6, (fraction) => 1000 * fraction),
  "skewed pipeline of 1M, 57% of the work in the last tenth": pipeline(1e6, (fraction) => 1000 * fraction ** 8)
})
