import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import type * as Stream from "effect/Stream"
import type * as Tracer from "effect/Tracer"
import type { RunningTask } from "../currentTask.ts"
import { type AnyFiber, isInterruptible } from "../fiber.ts"
import type { Peers } from "../forkjoin/peers.ts"
import { Ration } from "../forkjoin/policy.ts"
import type { Snapshot } from "../forkjoin/snapshot.ts"
import type { Route } from "../task.ts"
import { load } from "../transport/atomics.ts"

/** Thrown through a task's synchronous code to unwind it. What happened is recorded on the Activity. */
export const halt: Error = new Error("The task has been stopped")

/** What is the same for every job on one thread. */
export interface Station {
  readonly peers: Peers
  readonly routes: ReadonlyArray<Route>
  readonly initialData: unknown
  progress(job: Job, amount: number, total: number | undefined): void
}

/** One submission, as one of the threads that work on it sees it. */
export class Job {
  readonly entry: number
  readonly route: Route
  serial: number = 0
  flags: number = 0
  level: number = 0
  deadline: number = Infinity
  span: Tracer.AnySpan | undefined = undefined
  input: Stream.Stream<unknown> | undefined = undefined
  /** Set once a fork or its value could not cross. The job then stays on this thread. */
  solo: boolean = false
  /** What a pipeline has built, so that a second fork of the same job need not build it again. */
  memo: unknown = undefined
  private rationing: Ration | undefined = undefined

  constructor(entry: number, route: Route) {
    this.entry = entry
    this.route = route
  }

  get ration(): Ration {
    return (this.rationing ??= new Ration(this.route.isTiny))
  }
}

/** One run of a task's function: a job's own, or a fork's. It is the `cx` of a plain task. */
export class Activity implements RunningTask {
  readonly station: Station
  readonly job: Job
  readonly route: Route
  /** The cell that it came from, if it was stolen. */
  readonly ref: number
  /** The activity on this thread that runs it as a subtask. */
  readonly outer: Activity | undefined
  halted: boolean = false
  /** Why a synchronous fork/join activity halted, if it was not simply told to. */
  failure: Cause.Cause<unknown> | undefined = undefined
  /** Keeps its forks from other threads for now, because copying them would cost more than running them. */
  holdsForks: boolean = false
  fiber: AnyFiber | undefined = undefined
  /** The payload as it was stolen. */
  snapshot: Snapshot | undefined = undefined
  private controller: AbortController | undefined = undefined

  constructor(station: Station, job: Job, route: Route, ref: number, outer?: Activity) {
    this.station = station
    this.job = job
    this.route = route
    this.ref = ref
    this.outer = outer
  }

  readonly checkpoint = (): void => {
    const peers = this.station.peers
    if (load(peers.attention, 0) !== 0) peers.attend()
    if (!this.isHalted) return
    const fiber = Fiber.getCurrent()
    if (fiber === undefined || isInterruptible(fiber)) throw halt
  }

  get progress(): (amount: number, total?: number) => void {
    return (amount, total) => this.station.progress(this.job, amount, total)
  }

  get signal(): AbortSignal {
    const peers = this.station.peers
    // So that a synchronous loop on `cx.signal.aborted` sees the change.
    if (load(peers.attention, 0) !== 0) peers.attend()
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
    return this.station.initialData
  }

  get input(): Stream.Stream<unknown> | undefined {
    return this.job.input
  }

  get pool(): string {
    return this.route.pool
  }

  get name(): string {
    return this.route.name
  }

  /** Whether the first failure among its forks ends it, without waiting for a join. */
  get failsFast(): boolean {
    const kind = this.route.definition.kind
    return kind === "forkJoin" || kind === "pipeline"
  }

  stop(): void {
    if (this.halted) return
    this.halted = true
    this.controller?.abort()
    this.fiber?.interruptUnsafe()
  }

  fail(cause: Cause.Cause<unknown>): void {
    this.failure ??= cause
    this.stop()
  }

  /** Runs the task as part of the current fiber. */
  asEffect(start: () => unknown): Effect.Effect<unknown, unknown> {
    const run = (): Effect.Effect<unknown, unknown> => {
      try {
        const result = start()
        if (Effect.isEffect(result)) return Effect.scoped(result) as Effect.Effect<unknown, unknown>
        return isPromise(result) ? Effect.promise(() => result) : Effect.succeed(result)
      } catch (thrown) {
        return exitOfThrown(thrown)
      }
    }
    return Effect.onInterrupt(Effect.suspend(run), () => Effect.sync(() => this.stop()))
  }
}

export const isPromise = (value: unknown): value is PromiseLike<unknown> =>
  typeof value === "object" && value !== null && typeof (value as PromiseLike<unknown>).then === "function"

export const exitOfThrown = (thrown: unknown): Exit.Exit<never> =>
  thrown === halt ? Exit.failCause(Cause.interrupt()) : Exit.die(thrown)
