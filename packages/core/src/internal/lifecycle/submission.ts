/** Submitting, cancelling and delivering, the same for every kind of pool. */
import * as Cause from "effect/Cause"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import type { RejectReason } from "../../Errors.ts"
import type { SchedulingOptions } from "../../Executor.ts"
import type { Ending } from "../admission/admission.ts"
import { rankOf } from "../admission/priority.ts"
import { Share } from "../admission/tenants.ts"
import { PERMITTED, SETTLED, Ticket } from "../admission/ticket.ts"
import { BadOption, misuse, show } from "../base/options.ts"
import type { Runnable } from "../base/runQueue.ts"
import { CurrentDeadline, type Deadline } from "../context/deadline.ts"
import { CurrentTenant } from "../context/tenant.ts"
import { peek } from "../effect/context.ts"
import type { Caller } from "../effect/fiber.ts"
import { signalOf } from "./overloadSignal.ts"
import type { PoolCore } from "./poolCore.ts"

export type AnyEffect = Effect.Effect<unknown, unknown, unknown>
export type AnyExit = Exit.Exit<unknown, unknown>
export type Resume = (result: AnyEffect) => void

/** How a call other than a plain `run` differs from it. */
export interface SubmitMode {
  /** Called once the pool has accepted it, and captured its payload. */
  readonly onAccepted?: () => void
  /** It waits for room, whatever the pool's policy. */
  readonly waitForCapacity?: boolean
  /** Nobody waits for its result. */
  readonly detached?: boolean
}

const weightOf = ({ admission, name }: PoolCore, tenant: string): number => {
  const weight = admission.settings.tenants?.weight?.(tenant) ?? 1
  if (Number.isFinite(weight) && weight > 0) return weight
  const problem = `gave ${show(weight)} for ${show(tenant)}; it must give a number above 0`
  throw misuse(`Pool "${name}"`, new BadOption("tenants.weight", problem))
}

/** The caller's context, for the task of a call with these options. */
export const withTenant = <R>(context: Context.Context<R>, tenant: SchedulingOptions["tenant"]): Context.Context<R> =>
  tenant === undefined ? context : Context.add(context, CurrentTenant, String(tenant))

/**
 * One use of a pool by a fiber, which is suspended until this delivers its result. Every call makes one, so the fields
 * that the constructor sets are only declared: V8 would otherwise write each twice.
 */
export abstract class Submission extends Ticket implements Runnable {
  declare deadline: Deadline | undefined
  declare protected readonly core: PoolCore
  /** Until it has been resumed. */
  declare caller: Caller | undefined
  declare private resume: Resume | undefined
  private onAccepted: (() => void) | undefined = undefined
  private accepted: boolean = false
  private result: AnyEffect | undefined = undefined
  /** The failure of a task that has run, which a caller interrupted at that very moment would otherwise lose. */
  private failure: AnyExit | undefined = undefined

  constructor(
    core: PoolCore,
    caller: Caller,
    resume: Resume,
    options: SchedulingOptions | undefined,
    mode: SubmitMode | undefined
  ) {
    super()
    this.core = core
    this.caller = caller
    this.resume = resume
    this.deadline = peek(caller.context, CurrentDeadline)
    if (options?.priority !== undefined && !core.admission.keepsOrder) this.priority = rankOf(options.priority)
    if (options?.weight !== undefined) this.slots = options.weight
    const tenant = options?.tenant === undefined ? peek(caller.context, CurrentTenant) : String(options.tenant)
    if (tenant !== undefined && !core.admission.keepsOrder) this.share = new Share(this, tenant, weightOf(core, tenant))
    if (mode === undefined) return
    this.onAccepted = mode.onAccepted
    this.waitForCapacity = mode.waitForCapacity === true
    this.detached = mode.detached === true
  }

  /** It has been accepted. What this throws is its defect. If it returns false, `onCaptured` is called later. */
  protected abstract capture(): boolean | void
  /** It has started, and must be made to end soon. */
  protected abstract stop(): void

  accept(): boolean {
    try {
      if (this.capture() !== false) this.onCaptured()
    } catch (problem) {
      this.deliver(Exit.die(problem))
      return false
    }
    return true
  }

  onCaptured(): void {
    this.accepted = true
    if (this.onAccepted !== undefined) this.core.runQueue.add(this)
  }

  refuse(reason: RejectReason): void {
    this.deliver(Exit.fail(this.core.rejected(reason, this.deadline)))
  }

  /** It has ended. Its permit passes on, and its caller resumes when the pool next runs its queue. */
  settle(ending: Ending, exit: AnyExit): void {
    if (exit._tag === "Failure" && ending !== "expired") this.failure = exit
    this.deliver(exit)
    if (this.core.admission.throttle.adaptive !== undefined) this.informLimit(ending, exit)
    this.core.admission.settle(this, ending)
  }

  advance(): void {
    this.notifyAccepted()
    const { result, resume } = this
    if (result === undefined) return
    // V8 may put a task's context straight in its old space, where even dead it keeps all this alive for a while.
    this.resume = this.caller = this.result = undefined
    resume?.(result)
  }

  /**
   * The caller has been interrupted. The Effect ends when the task has, and fails with the defects of its finalizers.
   */
  cancel(): Effect.Effect<void, unknown> {
    // All in one step: a fiber may yield between two, and the task may end meanwhile.
    return Effect.callback((resume) => {
      if (this.state === SETTLED) return resume(Effect.asVoid(this.failure ?? Exit.void))
      const { admission, runQueue } = this.core
      // Its siblings are probably about to be interrupted too, and must not start with the permit that it frees.
      if (admission.queue.size + admission.waiters.size > 0) runQueue.hold()
      if (this.withdraw()) {
        this.resume = undefined
        admission.cancel(this)
        this.core.proceed()
        return resume(Effect.void)
      }
      this.resume = (result) => {
        const exit = result as AnyExit
        const defects = Exit.isFailure(exit) ? exit.cause.reasons.filter(Cause.isDieReason) : []
        resume(defects.length > 0 ? Effect.failCause(Cause.fromReasons<never>(defects)) : Effect.void)
      }
      this.stop()
    })
  }

  protected informLimit(ending: Ending, exit: AnyExit, items: number = 1): void {
    const { core } = this
    if (this.state !== PERMITTED) return
    const signal = signalOf(core, ending, exit._tag === "Failure" ? exit.cause : undefined)
    if (signal !== undefined) core.admission.throttle.adaptive?.record(this, signal, items, core.now())
  }

  protected deliver(result: AnyEffect): void {
    this.result = result
    this.core.runQueue.add(this)
  }

  /** The caller runs `task` itself, and counts as accepted only when that has ended. */
  protected deliverTask(task: AnyEffect): void {
    this.deliver(this.onAccepted === undefined ? task : Effect.ensuring(task, Effect.sync(this.onAccepted)))
  }

  protected notifyAccepted(): void {
    const { onAccepted } = this
    if (onAccepted === undefined || !this.accepted) return
    this.onAccepted = undefined
    onAccepted()
  }
}

/** The body of an `Effect.callback` that submits. It gives what cancels the call, unless that has already ended. */
export const submitTo = (core: PoolCore, submission: Submission): Effect.Effect<void> | undefined => {
  core.submit(submission)
  return submission.caller === undefined ? undefined : (submission.cancel() as Effect.Effect<void>)
}
