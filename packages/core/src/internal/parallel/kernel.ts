/** The inner loop of a pipeline. Each task has its own, because V8 inlines a call only where it has seen one callee. */
import { specialize } from "../forkjoin/specialize.ts"
import { Program } from "../wire/generate.ts"
import { type Last, shapeOf, sourceOfLoop } from "./loopSource.ts"
import type { Fold, Own, Plan, Step } from "./plan.ts"

/** Folds the elements from `from` up to `to`: indexes into `data`, or the numbers themselves if there is none. */
export type Kernel = (data: ArrayLike<unknown> | undefined, from: number, to: number, acc: unknown) => unknown

type Fused = (...args: [steps: Plan["steps"], last: Last, ...Parameters<Kernel>]) => unknown
type Stage = (f: Step["f"], next: Fold, stopsEarly: boolean) => Fold

/** A task whose steps depend on its payload could otherwise keep any number of loops. */
const MOST_LOOPS = 32
const MOST_FUSED_STEPS = 64

// These are copied by `specialize`, and so use no outside names.
const stages: Record<Step["kind"], Stage> = {
  map: (f, next) => (acc, value) => next(acc, f(value)),
  filter: (f, next) => (acc, value) => (f(value) ? next(acc, value) : acc),
  flatMap: (f, next, stopsEarly) => (acc, value) => {
    for (const item of f(value)) {
      acc = next(acc, item)
      if (stopsEarly && acc !== undefined) break
    }
    return acc
  }
}

/** The steps as one function, for a source that has its own loop, and wherever code cannot be generated. */
export const composed = (
  { source: { read }, steps }: Plan,
  { fold: last, stopsEarly = false }: Last,
  stageOf: (stage: Stage, position: number) => Stage = (stage) => stage
): Kernel => {
  const fold = steps.reduceRight((next, { f, kind }, i) => stageOf(stages[kind], i)(f, next, stopsEarly), last)
  if (read !== undefined) return (_, from, to, acc) => read(from, to, acc, fold, stopsEarly)
  return (data, from, to, acc) => {
    for (let i = from; i < to && !(stopsEarly && acc !== undefined); i++)
      acc = fold(acc, data === undefined ? i : data[i])
    return acc
  }
}

/** Finds the element again, which only a failure pays for. */
export const throwAt = (plan: Plan, index: number, thrown: unknown, checkpoint: () => void): never => {
  const counting: Fold = (seen: number) => {
    if (seen === index) throw thrown
    checkpoint()
    return seen + 1
  }
  if (plan.source.read !== undefined) composed(plan, { fold: counting })(undefined, 0, plan.source.length, 0)
  throw thrown
}

const generate = (source: string): Fused | undefined => {
  const program = new Program()
  return program.link<Fused>(program.define("steps, last, data, from, to, acc", [source]))
}

const makeOwn = (): Own => {
  const known = new Map<unknown, any>()
  return (piece) => known.get(piece) ?? known.set(piece, specialize(piece)).get(piece)
}

/** The code that one task has to itself. */
export class Kernels {
  /** For its terminal. */
  readonly own: Own = makeOwn()
  private readonly ownAt: Array<Own> = []
  private readonly loops: Map<string, Fused | undefined> = new Map()

  of(plan: Plan, last: Last): Kernel {
    const { source, steps } = plan
    const loop = source.read === undefined && steps.length <= MOST_FUSED_STEPS ? this.loopOf(plan, last) : undefined
    if (loop === undefined) return composed(plan, last, (stage, i) => (this.ownAt[i] ??= makeOwn())(stage))
    // Maglev would inline the loop into a closure, where its turns are not counted, so TurboFan would get to it late.
    return loop.bind(undefined, steps, last)
  }

  private loopOf(plan: Plan, last: Last): Fused | undefined {
    const { loops } = this
    const shape = shapeOf(plan, last)
    if (!loops.has(shape) && loops.size < MOST_LOOPS) loops.set(shape, generate(sourceOfLoop(plan, last)))
    return loops.get(shape)
  }
}
