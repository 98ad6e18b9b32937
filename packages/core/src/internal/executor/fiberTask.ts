import type { AnyEffect } from "../lifecycle/submission.ts"
import * as Cause from "effect/Cause"
import type * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import type { TaskDump } from "../../Dump.ts"
import type { CallOptions, RunTimeout } from "../../Executor.ts"
import type { Ending } from "../admission/admission.ts"
import type { Line } from "../admission/line.ts"
import type { TaskLog } from "../admission/taskLog.ts"
import { PERMITTED, QUEUED } from "../admission/ticket.ts"
import type { MovingAverage } from "../base/movingAverage.ts"
import { throwUncaught } from "../base/uncaught.ts"
import { CurrentTask, type RunningTask } from "../context/currentTask.ts"
import { runTimeoutMillis } from "../context/duration.ts"
import { closeTaskScope } from "../context/taskScope.ts"
import { CurrentTenant } from "../context/tenant.ts"
import { addPair, peek } from "../effect/context.ts"
import { type AnyFiber, type Caller, inAsyncContextOf, observeFirst, spanOf } from "../effect/fiber.ts"
import { despiteFakes } from "../lifecycle/eventLoop.ts"
import { limitRun, overrunOf } from "../lifecycle/runTimeout.ts"
import { type AnyExit, type Resume, Submission, type SubmitMode, withTenant } from "../lifecycle/submission.ts"
import type { FiberPool } from "./fiberPool.ts"

/** Interrupting a task interrupts those nested in it on the same stack, which thousands of levels would overflow. */
const MAX_NESTED_INTERRUPTS = 64
let nestedInterrupts = 0

const UNNAMED = { index: 0, name: undefined }

export interface FiberMode extends SubmitMode {
  /** For a call of a worker pool. */
  readonly route?: { readonly index: number; readonly name: string }
  /** Called on acceptance, to give the task. What it throws is a defect of the call. */
  readonly prepare?: () => AnyEffect
  readonly findLine?: (() => Line) | undefined
}

/** One task on an executor. It runs on a fiber and in a Scope of its own, while its caller is suspended. */
export class FiberTask extends Submission implements RunningTask {
  declare readonly runTime: MovingAverage
  declare readonly log: TaskLog
  declare outer: RunningTask | undefined
  /** Its fiber has been started. */
  launched: boolean = false
  declare private readonly label: string | undefined
  declare private readonly tenant: CallOptions["tenant"]
  declare private readonly lineFinder: FiberMode["findLine"]
  declare private task: AnyEffect
  declare private prepare: FiberMode["prepare"]
  private fiber: AnyFiber | undefined = undefined
  private scope: Scope.Closeable | undefined = undefined
  private context: Context.Context<unknown> | undefined = undefined
  private stopping: boolean = false
  private startedAt: number = 0

  constructor(
    pool: FiberPool,
    task: AnyEffect,
    caller: Caller,
    resume: Resume,
    options: (CallOptions & RunTimeout) | undefined,
    mode: FiberMode | undefined
  ) {
    super(pool, caller, resume, options, mode)
    this.runTime = pool.runTime
    this.log = pool.admission.logs.of(mode?.route ?? UNNAMED)
    this.label = options?.name
    this.tenant = options?.tenant
    this.task =
      options?.runTimeout === undefined
        ? task
        : limitRun(task, { pool: pool.name, name: this.name, millis: runTimeoutMillis(options.runTimeout) })
    this.prepare = mode?.prepare
    this.lineFinder = mode?.findLine
    this.outer = peek(caller.context, CurrentTask)
    for (let outer = this.outer; outer !== undefined && this.parent === undefined; outer = outer.outer) {
      if (!(outer instanceof FiberTask)) continue
      if (outer.core === pool && outer.state === PERMITTED) this.parent = outer
      else if (outer.detached) break
    }
  }

  get pool(): string {
    return this.core.name
  }

  get name(): string | undefined {
    const span = this.caller && spanOf(this.caller)
    return this.label ?? (span?._tag === "Span" ? span.name : undefined)
  }

  dump(): TaskDump {
    return {
      name: this.name,
      tenant: this.tenant === undefined ? this.caller?.getRef(CurrentTenant) : String(this.tenant),
      state: this.stopping ? "stopping" : "running",
      millis: this.launched ? Math.max(0, this.now() - this.startedAt) : 0
    }
  }

  /** Spares a submitter the wait for a busy run queue, which would do no more for a queued task than say so. */
  acknowledgeIfQueued(): void {
    if (this.state === QUEUED) this.notifyAccepted()
  }

  override findLine(): Line | undefined {
    return this.lineFinder?.()
  }

  override onPermit(): void {
    this.core.runQueue.add(this)
  }

  withdraw(): boolean {
    return !this.launched
  }

  override runOnCaller(): void {
    this.deliverTask(Effect.scoped(this.task))
  }

  override advance(): void {
    if (this.state !== PERMITTED || this.launched) return super.advance()
    inAsyncContextOf(this.caller!, this, this.launch)
    this.notifyAccepted()
  }

  stop(): void {
    this.stopping = true
    if (nestedInterrupts >= MAX_NESTED_INTERRUPTS) return void Promise.resolve().then(() => this.stop())
    nestedInterrupts++
    try {
      this.fiber?.interruptUnsafe()
    } catch (error) {
      throwUncaught(error)
    } finally {
      nestedInterrupts--
    }
  }

  protected capture(): void {
    if (this.prepare !== undefined) this.task = this.prepare()
    this.prepare = undefined
  }

  /** Only a dump needs the age of a task that is not timed, and the wall clock is the cheaper to read. */
  private now(): number {
    return this.samples > 0 ? this.core.now() : this.core.clock.currentTimeMillisUnsafe()
  }

  private launch(): void {
    this.launched = true
    this.startedAt = this.now()
    const scope = (this.scope = Scope.makeUnsafe())
    const inherited = despiteFakes.context(withTenant(this.caller!.context, this.tenant))
    const own = addPair(inherited, Scope.Scope.key, scope, CurrentTask.key, this)
    const context = (this.context = ((this.core as FiberPool).registry.watchTask?.(own) ??
      own) as Context.Context<unknown>)
    let fiber: AnyFiber
    try {
      fiber = this.fiber = Effect.runForkWith(context)(this.task)
    } catch (error) {
      // The task ended at once, and an observer that it had put on its own fiber threw. Its Exit is lost with that.
      return this.close(Exit.die(error))
    }
    const exit = fiber.pollUnsafe()
    if (exit !== undefined) return this.close(exit)
    observeFirst(fiber, this.close.bind(this))
    if (this.stopping) fiber.interruptUnsafe()
  }

  private close(exit: AnyExit): void {
    const closing = closeTaskScope(this.scope!, exit, this.context!)
    this.context = this.scope = undefined
    if (closing === undefined) this.finish(exit)
    else closing.addObserver((last) => this.finish(last))
  }

  private finish(exit: AnyExit): void {
    const { core } = this
    const ending = exit._tag === "Success" ? "completed" : this.endingOf(exit.cause)
    this.outer = this.fiber = undefined
    this.task = Effect.void
    if (this.samples > 0) core.admission.time(this, ending, this.startedAt, core.now())
    this.settle(ending, exit)
    core.proceed()
  }

  private endingOf(cause: Cause.Cause<unknown>): Ending {
    if (Cause.hasInterruptsOnly(cause)) return this.core.admission.interruption(this, true)
    const error = Cause.squash(cause)
    return this.deadline?.caused(error) || overrunOf(error)?.task === this ? "timedOut" : "failed"
  }
}
