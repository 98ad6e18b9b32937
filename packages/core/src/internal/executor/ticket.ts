import * as Cause from "effect/Cause"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import type { RejectReason } from "../../Errors.ts"
import type { Outcome } from "../admission/admission.ts"
import { type Pace, RUNNING, SETTLED, Ticket } from "../admission/ticket.ts"
import { CurrentDeadline } from "../deadline.ts"
import type { Engine } from "../engine.ts"
import { despiteFakes } from "../eventLoop.ts"
import { type AnyFiber, inAsyncContextOf, observeFirst } from "../fiber.ts"
import { throwUncaught } from "../isolate.ts"
import type { Registry } from "../registry.ts"
import { closeTaskScope } from "../taskScope.ts"
import { CurrentTask, type RunningTask } from "../currentTask.ts"

export type AnyEffect = Effect.Effect<unknown, unknown, unknown>

type AnyExit = Exit.Exit<unknown, unknown>

export interface TicketEngine extends Engine {
  readonly pace: Pace
  readonly registry: Registry
}

/** Interrupting a task interrupts those nested in it on the same stack, which thousands of levels would overflow. */
const MOST_NESTED_INTERRUPTS = 64
let nestedInterrupts = 0

/** One task on an executor. It runs on a fiber and in a Scope of its own, while its caller is suspended. */
export class FiberTicket extends Ticket implements RunningTask {
  readonly pace: Pace
  outer: RunningTask | undefined
  label: string | undefined = undefined
  onAdmitted: (() => void) | undefined = undefined
  prepare: (() => AnyEffect) | undefined = undefined
  private readonly engine: TicketEngine
  private task: AnyEffect
  private caller: AnyFiber | undefined
  private resume: ((outcome: AnyEffect) => void) | undefined
  private outcome: AnyEffect | undefined = undefined
  private fiber: AnyFiber | undefined = undefined
  private scope: Scope.Closeable | undefined = undefined
  private context: Context.Context<unknown> | undefined = undefined
  private launched: boolean = false
  private stopping: boolean = false
  private accepted: boolean = false
  private startedAt: number = 0

  constructor(engine: TicketEngine, task: AnyEffect, caller: AnyFiber, resume: (outcome: AnyEffect) => void) {
    super()
    this.engine = engine
    this.pace = engine.pace
    this.task = task
    this.caller = caller
    this.resume = resume
    this.deadline = caller.getRef(CurrentDeadline)
    this.outer = caller.getRef(CurrentTask)
    for (let outer = this.outer; outer !== undefined && this.parent === undefined; outer = outer.outer) {
      if (!(outer instanceof FiberTicket)) continue
      if (outer.engine === engine && outer.state === RUNNING) this.parent = outer
      else if (outer.detached) break
    }
  }

  get pool(): string {
    return this.engine.name
  }

  get name(): string | undefined {
    const span = this.caller?.cache.span
    return this.label ?? (span?._tag === "Span" ? span.name : undefined)
  }

  accept(): boolean {
    try {
      if (this.prepare !== undefined) this.task = this.prepare()
    } catch (problem) {
      this.deliver(Exit.die(problem))
      return false
    }
    this.prepare = undefined
    this.accepted = true
    if (this.onAdmitted !== undefined) this.engine.agenda.add(this)
    return true
  }

  start(): void {
    this.engine.agenda.add(this)
  }

  withdraw(): boolean {
    return !this.launched
  }

  refuse(reason: RejectReason): void {
    this.deliver(Exit.fail(this.engine.rejected(reason, this.deadline)))
  }

  runOnCaller(): void {
    const task = Effect.scoped(this.task)
    this.deliver(this.onAdmitted === undefined ? task : Effect.ensuring(task, Effect.sync(this.onAdmitted)))
  }

  advance(): void {
    const outcome = this.outcome
    if (this.state === RUNNING && !this.launched) inAsyncContextOf(this.caller!, this, this.launch)
    if (this.accepted && this.onAdmitted !== undefined) {
      const admitted = this.onAdmitted
      this.onAdmitted = undefined
      admitted()
    }
    if (outcome === undefined) return
    const resume = this.resume
    // V8 may put the task's context straight in its old space, where even dead it keeps all this alive for a while.
    this.resume = this.caller = undefined
    this.task = Effect.void
    if (this.launched && (outcome as AnyExit)._tag === "Success") this.outcome = Exit.void
    resume?.(outcome)
  }

  interrupt(): void {
    this.stopping = true
    if (nestedInterrupts >= MOST_NESTED_INTERRUPTS) return void Promise.resolve().then(() => this.interrupt())
    nestedInterrupts++
    try {
      this.fiber?.interruptUnsafe()
    } catch (error) {
      throwUncaught(error)
    } finally {
      nestedInterrupts--
    }
  }

  /**
   * The caller has been interrupted. The Effect ends when the task has. It fails with the defects of a task that it
   * stopped, or with the failure of one that had ended already, which would otherwise be lost on its way to the caller.
   */
  cancel(): Effect.Effect<void, unknown> {
    // All in one step: a fiber may yield between two, and the task may end meanwhile.
    return Effect.callback((resume) => {
      if (this.state === SETTLED) return resume(this.launched ? Effect.asVoid(this.outcome as AnyExit) : Effect.void)
      const { admission, agenda } = this.engine
      // Its siblings are probably about to be interrupted too, and must not start in the slot that it frees.
      if (admission.queue.size + admission.waiters.size > 0) agenda.hold()
      if (!this.launched) {
        this.resume = undefined
        admission.settle(this, admission.interruption(this, false))
        this.engine.proceed()
        return resume(Effect.void)
      }
      this.resume = (outcome) => {
        const exit = outcome as AnyExit
        const defects = Exit.isFailure(exit) ? exit.cause.reasons.filter(Cause.isDieReason) : []
        resume(defects.length > 0 ? Effect.failCause(Cause.fromReasons<never>(defects)) : Effect.void)
      }
      this.interrupt()
    })
  }

  private launch(): void {
    this.launched = true
    if (this.weight > 0) this.startedAt = this.engine.now()
    const scope = (this.scope = Scope.makeUnsafe())
    const inherited = despiteFakes.context(this.caller!.context)
    const own = Context.add(Context.add(inherited, Scope.Scope, scope), CurrentTask, this)
    const context = (this.context = (this.engine.registry.watchTask?.(own) ?? own) as Context.Context<unknown>)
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
    const { admission } = this.engine
    this.deliver(exit)
    const outcome = exit._tag === "Success" ? "completed" : this.outcomeOf(exit.cause)
    if (this.weight > 0) admission.time(this, outcome, this.startedAt, this.engine.now())
    admission.settle(this, outcome)
    this.engine.proceed()
  }

  private outcomeOf(cause: Cause.Cause<unknown>): Outcome {
    if (Cause.hasInterruptsOnly(cause)) return this.engine.admission.interruption(this, true)
    return this.deadline?.caused(Cause.squash(cause)) ? "timedOut" : "failed"
  }

  private deliver(outcome: AnyEffect): void {
    this.outer = this.fiber = undefined
    this.outcome = outcome
    this.engine.agenda.add(this)
  }
}
