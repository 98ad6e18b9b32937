import * as Cause from "effect/Cause"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Effectable from "effect/Effectable"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as Scope from "effect/Scope"
import { Cancelled, type CancelReason, Rejected, type RejectReason } from "../errors/classes.ts"
import type { Future } from "../../Future.ts"
import { runGuarded } from "../base/uncaught.ts"
import { blame, CurrentDeadline, type Deadline } from "../context/deadline.ts"
import { peek } from "../effect/context.ts"
import { type AnyFiber, type Caller, observeFirst } from "../effect/fiber.ts"
import { addFinalizer, type Finalizers, keyBefore, removeFinalizer } from "../effect/scope.ts"
import { Gate } from "./gate.ts"

export const TypeId = "~heddle/Future"

type OnExit = (exit: Exit.Exit<any, any>) => void

/** A call that is under way. */
export type Work = Pick<AnyFiber, "interruptUnsafe">

/** Starts one call to a pool. It calls `onAccepted` once the pool has accepted the task. */
export type Submit = (submitter: Caller, onAccepted: () => void, onExit: OnExit) => Work

export const forkWork = (
  effect: Effect.Effect<unknown, unknown, any>,
  context: Context.Context<never>,
  onExit: OnExit
): Work => {
  const fiber = Effect.runForkWith(context as Context.Context<any>)(effect)
  const exit = fiber.pollUnsafe()
  if (exit === undefined) observeFirst(fiber, onExit)
  else onExit(exit)
  return fiber
}

const rejectionIn = (exit: Exit.Exit<unknown, unknown>): Rejected | undefined => {
  const reason = Exit.isFailure(exit) ? exit.cause.reasons[0] : undefined
  return reason?._tag === "Fail" && reason.error instanceof Rejected ? reason.error : undefined
}

/** A call that runs apart from its submitter, tied to a scope and to the deadline in force. */
export class FutureImpl<A, E> extends Effectable.Class<A, E | Cancelled> {
  exit: Exit.Exit<A, E | Cancelled> | undefined = undefined
  cancelledBy: CancelReason | undefined = undefined
  private work: Work | undefined = undefined
  /** Only once somebody waits. */
  private settled: Gate | undefined = undefined
  private listeners: Array<() => void> | undefined = undefined
  /** Until it has been read. */
  private scope: Scope.Scope | undefined
  private finalizers: Finalizers | undefined
  private readonly deadline: Deadline | undefined

  /** `scope` is not closed, and `run` is called in the same step. */
  constructor(scope: Scope.Scope, deadline: Deadline | undefined) {
    super()
    this.scope = scope
    this.deadline = deadline
    this.finalizers = addFinalizer(scope, this, this.leave.bind(this))
  }

  get [TypeId](): typeof TypeId {
    return TypeId
  }

  /** Printing is not reading: a failure is still logged. Effect's prototype inspects by this. */
  override toJSON(): unknown {
    const { cancelledBy, exit } = this
    const ending = cancelledBy !== undefined ? "cancelled" : exit?._tag === "Success" ? "succeeded" : "failed"
    return { _id: "Future", state: exit === undefined ? "pending" : ending }
  }

  override toString(): string {
    return JSON.stringify(this)
  }

  /** Waits for the end without counting as a reader. */
  get ended(): Effect.Effect<void> {
    return this.exit === undefined ? (this.settled ??= new Gate()).await : Effect.void
  }

  /** Calls `listener` at the end, before any reader resumes. */
  whenEnded(listener: () => void): void {
    if (this.exit !== undefined) listener()
    else if (this.listeners === undefined) this.listeners = [listener]
    else this.listeners.push(listener)
  }

  asEffect(): Effect.Effect<A, E | Cancelled> {
    return this.read() ?? (this.settled ??= new Gate()).whenOpen<A, E | Cancelled>(this)
  }

  read(): Exit.Exit<A, E | Cancelled> | undefined {
    if (this.exit !== undefined) this.release()
    return this.exit
  }

  /** Asks the work to stop. Returns false if it had already ended in another way. */
  stop(reason: CancelReason): boolean {
    if (this.exit === undefined) {
      this.cancelledBy ??= reason
      this.work?.interruptUnsafe()
    }
    return this.cancelledBy !== undefined
  }

  /** `ended` is called with the Exit of the call as it was, before any reader resumes. */
  run(call: Submit, submitter: Caller, onAccepted: () => void, ended: (exit: Exit.Exit<A, E>) => void): void {
    const { deadline } = this
    deadline?.add(this)
    const timer = deadline && Effect.runForkWith(submitter.context)(Effect.sleep(deadline.remaining()))
    timer?.addObserver((exit) => {
      if (Exit.isFailure(exit)) return
      deadline?.markPassed()
      this.stop("deadline")
    })
    const finish = (exit: Exit.Exit<A, E>): void => {
      timer?.interruptUnsafe()
      this.settle(exit)
      runGuarded(() => ended(exit))
      this.listeners?.forEach(runGuarded)
      this.listeners = undefined
      this.settled?.open()
    }
    if (this.cancelledBy !== undefined) return finish(Exit.interrupt())
    const work = call(submitter, onAccepted, finish)
    if (this.exit !== undefined) return
    this.work = work
    if (this.cancelledBy !== undefined) work.interruptUnsafe()
  }

  /** Its finalizer in the scope. */
  private leave(): Effect.Effect<void> {
    if (this.scope === undefined) return Effect.void
    return Effect.suspend(() => {
      if (this.exit === undefined && this.cancelledBy !== "scope") this.stopWithNeighbours()
      return Effect.flatMap(this.ended, () => this.logIfUnread())
    })
  }

  private settle(exit: Exit.Exit<A, E>): void {
    this.work = undefined
    this.deadline?.remove(this)
    // The task had failed by itself before the scope closed, so its failure is still to be logged.
    if (this.cancelledBy === "scope" && Exit.hasFails(exit)) this.cancelledBy = undefined
    if (this.deadline?.caused(rejectionIn(exit))) this.cancelledBy ??= "deadline"
    if (Exit.isFailure(exit) && Cause.hasInterruptsOnly(exit.cause)) this.cancelledBy ??= "interrupted"
    if (this.cancelledBy === undefined) {
      this.exit = exit
    } else {
      const cancelled = new Cancelled({ reason: this.cancelledBy })
      if (this.cancelledBy === "deadline") blame(cancelled, this.deadline)
      const defects = Exit.isFailure(exit) ? exit.cause.reasons.filter(Cause.isDieReason) : []
      // Beside `Cancelled`, a defect would be swallowed by any reader that recovers from the cancellation.
      this.exit = defects.length > 0 ? Exit.failCause(Cause.fromReasons<never>(defects)) : Exit.fail(cancelled)
    }
    if (!this.isWorthLogging()) this.release()
  }

  private isWorthLogging(): boolean {
    return this.cancelledBy === undefined ? Exit.isFailure(this.exit!) : Exit.hasDies(this.exit!)
  }

  /** One at a time, each would add its clean-up to the wait. Any other finalizer may still need the Futures before it. */
  private stopWithNeighbours(): void {
    const finalizers = this.finalizers!
    let key = keyBefore(finalizers, this)
    this.stop("scope")
    for (; key instanceof FutureImpl; key = keyBefore(finalizers, key)) key.stop("scope")
  }

  private logIfUnread(): Effect.Effect<void> {
    const exit = this.exit!
    if (this.scope === undefined || Exit.isSuccess(exit)) return Effect.void
    return Effect.logError("A Future failed and nobody read it before its scope closed", exit.cause)
  }

  private release(): void {
    if (this.scope !== undefined) removeFinalizer(this.scope, this)
    this.scope = this.finalizers = undefined
  }
}

export const isFuture = (value: unknown): value is FutureImpl<unknown, unknown> =>
  typeof value === "object" && value !== null && TypeId in value

/** Stops the Futures among `effects`, all before waiting for any. */
export const stopAll = (effects: ReadonlyArray<unknown>, reason: CancelReason): Effect.Effect<void> =>
  Effect.suspend(() => {
    const futures = effects.filter(isFuture)
    for (const future of futures.toReversed()) future.stop(reason)
    return Effect.forEach(futures, (future) => future.ended, { discard: true })
  })

/** The Effect that starts `call` in its caller's scope, and ends once the pool has accepted or refused it. */
export class Submitting<A, E> extends Effectable.Class<Future<A, E | Rejected | Cancelled>, Rejected> {
  declare private readonly call: Submit
  declare private readonly rejected: (reason: RejectReason) => Rejected

  constructor(call: Submit, rejected: (reason: RejectReason) => Rejected) {
    super()
    this.call = call
    this.rejected = rejected
  }

  asEffect(): Effect.Effect<Future<A, E | Rejected | Cancelled>, Rejected> {
    return Effect.callback((resume) => this.start(Fiber.getCurrent()!, resume))
  }

  /** Calls `answer` once. Unless it has done so already, gives the Effect that cancels the call. */
  start(
    submitter: Caller,
    answer: (exit: Exit.Exit<Future<A, E | Rejected | Cancelled>, Rejected>) => void
  ): Effect.Effect<void> | void {
    const scope = Context.getUnsafe(submitter.context, Scope.Scope)
    if (scope.state._tag === "Closed") return answer(Exit.fail(this.rejected("closed")))
    const deadline = peek(submitter.context, CurrentDeadline)
    const future = new FutureImpl<A, E | Rejected>(scope, deadline)
    let isAnswered = false
    const onAccepted = (): void => {
      if (isAnswered) return
      isAnswered = true
      answer(Exit.succeed(future))
    }
    future.run(this.call, submitter, onAccepted, (exit) => {
      if (isAnswered) return
      isAnswered = true
      future.read()
      const rejection = future.cancelledBy && this.rejected(future.cancelledBy === "deadline" ? "expired" : "closed")
      if (rejection?.reason === "expired") blame(rejection, deadline)
      answer(rejection ? Exit.fail(rejection) : (exit as Exit.Exit<never, Rejected>))
    })
    return isAnswered ? undefined : stopAll([future], "cancel")
  }
}

export const submit = <A, E, R>(
  call: Submit,
  rejected: (reason: RejectReason) => Rejected
): Effect.Effect<Future<A, E | Rejected | Cancelled>, Rejected, R | Scope.Scope> => new Submitting<A, E>(call, rejected)
