import { deadlineWatch, halt } from "../base/deadlineWatch.ts"
import type { ForkId } from "../base/ids.ts"
import { EFFECT_KEY, EXIT_KEY } from "../effect/brands.ts"
import { isRaised } from "../shm/safepoint.ts"
import type { ForkScheduler } from "./forkScheduler.ts"
import type { HostAccess } from "./hostServices.ts"
import type { Job } from "./job.ts"
import { died, failed, type Failure, interrupted, type Outcome, succeeded, typedFailure } from "./outcome.ts"
import type { Route } from "./route.ts"
import type { Snapshot } from "./snapshot.ts"

export { halt }

/** What is the same for every job on one thread. */
export interface WorkerEnv {
  readonly scheduler: ForkScheduler
  readonly routes: ReadonlyArray<Route>
  readonly initialData: unknown
  readonly workerIndex: number
  /** Absent if the task set names no host services. */
  readonly host: HostAccess | undefined
  /** False while the running code is in an uninterruptible region. */
  isInterruptible(): boolean
  progress(job: Job, amount: number, total: number | undefined): void
}

/** One run of a task's function: for a job's payload, or for a fork. It is the `cx` of `Task.make`. */
export class Invocation {
  readonly env: WorkerEnv
  readonly job: Job
  readonly route: Route
  /** The fork that it came from, if that was stolen; otherwise 0. */
  readonly forkId: ForkId
  /** The invocation on this thread that runs it as a subtask. */
  readonly outer: Invocation | undefined
  halted: boolean = false
  /** Kept only if there are host services. */
  hasEnded: boolean = false
  /** Why a synchronous fork/join invocation halted, if it was not simply told to. */
  failure: Failure | undefined = undefined
  /** Keeps its forks from other threads for now, because copying them would cost more than running them. */
  holdsForks: boolean = false
  /** What runs the Effect that the function gave. */
  fiber: { interruptUnsafe(): void } | undefined = undefined
  /** What ends it on a worker, once it has suspended. `worker/stranded.ts` watches this. */
  resume: object | undefined = undefined
  /** The payload as it was stolen. */
  snapshot: Snapshot | undefined = undefined
  private controller: AbortController | undefined = undefined

  constructor(env: WorkerEnv, job: Job, route: Route, forkId: ForkId, outer?: Invocation) {
    this.env = env
    this.job = job
    this.route = route
    this.forkId = forkId
    this.outer = outer
  }

  readonly checkpoint = (): void => {
    const { scheduler } = this.env
    if (isRaised(scheduler.safepointFlag)) scheduler.pollSafepoint()
    if (this.isHalted && this.env.isInterruptible()) throw halt
    if (deadlineWatch.interruptIfLate?.()) throw halt
  }

  get progress(): (amount: number, total?: number) => void {
    return (amount, total) => this.env.progress(this.job, amount, total)
  }

  get signal(): AbortSignal {
    const { scheduler } = this.env
    // So that a synchronous loop on `cx.signal.aborted` sees the change.
    if (isRaised(scheduler.safepointFlag)) scheduler.pollSafepoint()
    this.controller ??= new AbortController()
    if (this.isHalted) this.controller.abort()
    return this.controller.signal
  }

  get isHalted(): boolean {
    // A loop, because subtasks can nest deeper than the stack.
    for (let outer = this.outer; outer !== undefined; outer = outer.outer) if (outer.halted) return true
    return this.halted
  }

  get initialData(): unknown {
    return this.env.initialData
  }

  get workerIndex(): number {
    return this.env.workerIndex
  }

  get host(): (service: { readonly key: string }) => any {
    return (service) => {
      const found = this.env.host?.promised(this, service?.key)
      if (found !== undefined) return found
      throw this.route.defect(`"${service?.key}" is not a host service of its set. Add it to TaskSet.make's { host }`)
    }
  }

  get input(): unknown {
    return this.job.input
  }

  get pool(): string {
    return this.route.pool
  }

  get name(): string {
    return this.route.name
  }

  stop(): void {
    if (this.halted) return
    this.halted = true
    this.controller?.abort()
    this.env.host?.onStop(this)
    this.fiber?.interruptUnsafe()
  }

  fail(failure: Failure): void {
    this.failure ??= failure
    this.stop()
  }
}

export type Start<Input = any> = (input: Input, cx: Invocation) => unknown

/** What a task's function has given: its outcome, or something that is still to be waited for or run. */
export type Started =
  | Outcome
  | { readonly _tag: "Promise"; readonly promise: Promise<Outcome> }
  | { readonly _tag: "Effect"; readonly effect: object }

const outcomeOfThrown = ({ route }: Invocation, thrown: unknown): Outcome => {
  if (thrown === halt) return interrupted
  const encoded = route.encodeThrown(thrown)
  return encoded === undefined ? died(thrown) : failed(typedFailure(thrown, encoded))
}

/** Calls a task's function. Never throws. */
export const invoke = <Input>(invocation: Invocation, start: Start<Input>, input: Input): Started => {
  try {
    const result = start(input, invocation)
    if ((typeof result !== "object" && typeof result !== "function") || result === null) return succeeded(result)
    if (invocation.route.isSynchronous) return result as Outcome
    if (EFFECT_KEY in result) {
      if (invocation.route.definition.isPlain)
        throw invocation.route.defect(`it is a plain task, and gave an Effect. Import Task from "@heddle/core"`)
      return EXIT_KEY in result ? (result as unknown as Outcome) : { _tag: "Effect", effect: result }
    }
    if (typeof (result as PromiseLike<unknown>).then !== "function") return succeeded(result)
    const promise = Promise.resolve(result).then(succeeded, (thrown) => outcomeOfThrown(invocation, thrown))
    return { _tag: "Promise", promise }
  } catch (thrown) {
    return outcomeOfThrown(invocation, thrown)
  }
}
