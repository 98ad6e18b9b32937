import * as Cause from "effect/Cause"
import * as Context from "effect/Context"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Effectable from "effect/Effectable"
import * as Exit from "effect/Exit"
import type * as Fiber from "effect/Fiber"
import * as Scope from "effect/Scope"
import { Cancelled, type CancelReason, Rejected, type RejectReason } from "../../Errors.ts"
import type { Future } from "../../Future.ts"
import { runGuarded } from "../base/uncaught.ts"
import { blame, CurrentDeadline, type Deadline } from "../context/deadline.ts"
import { Gate } from "./gate.ts"

export const TypeId = "~heddle/Future"

/** One call to a pool. It calls `onAccepted` once the pool has accepted the task. */
export type Submit<A, E, R> = (onAccepted: () => void) => Effect.Effect<A, E | Rejected, R>

const rejectionIn = (exit: Exit.Exit<unknown, unknown>): Rejected | undefined => {
  const reason = Exit.isFailure(exit) ? exit.cause.reasons[0] : undefined
  return reason?._tag === "Fail" && reason.error instanceof Rejected ? reason.error : undefined
}

/** A call that runs on a fiber of its own, tied to a scope and to the deadline in force. */
export class FutureImpl<A, E> extends Effectable.Class<A, E | Cancelled> {
  readonly [TypeId]: typeof TypeId = TypeId
  exit: Exit.Exit<A, E | Cancelled> | undefined = undefined
  cancelledBy: CancelReason | undefined = undefined
  private fiber: Fiber.Fiber<A, E> | undefined = undefined
  private readonly settled: Gate = new Gate()
  private listeners: Array<() => void> | undefined = undefined
  private started: boolean = false
  private wasRead: boolean = false
  private readonly membership: Scope.Closeable
  private readonly deadline: Deadline | undefined

  constructor(scope: Scope.Scope, deadline: Deadline | undefined) {
    super()
    this.membership = Scope.forkUnsafe(scope)
    this.deadline = deadline
  }

  /** Waits for the end without counting as a reader. */
  get ended(): Effect.Effect<void> {
    return this.settled.await
  }

  /** Calls `listener` at the end, before any reader resumes. */
  whenEnded(listener: () => void): void {
    if (this.exit !== undefined) listener()
    else (this.listeners ??= []).push(listener)
  }

  asEffect(): Effect.Effect<A, E | Cancelled> {
    return this.read() ?? Effect.flatMap(this.ended, () => this.read()!)
  }

  read(): Exit.Exit<A, E | Cancelled> | undefined {
    if (this.exit !== undefined) this.release()
    return this.exit
  }

  /** Asks the work to stop. Returns false if it had already ended in another way. */
  stop(reason: CancelReason): boolean {
    if (this.exit === undefined) {
      this.cancelledBy ??= reason
      this.fiber?.interruptUnsafe()
    }
    return this.cancelledBy !== undefined
  }

  /** Joins the scope, then runs `effect`. `ended` is called with its Exit as it was, before any reader resumes. */
  run(effect: Effect.Effect<A, E>, ended: (exit: Exit.Exit<A, E>) => void): Effect.Effect<void> {
    const leave = Effect.suspend(() => {
      if (this.wasRead) return Effect.void
      this.stop("scope")
      // A scope that closed just before it was joined runs this on the very fiber that has yet to start the work.
      return this.started ? Effect.flatMap(this.ended, () => this.logIfUnread()) : Effect.void
    })
    return Effect.flatMap(Scope.addFinalizer(this.membership, leave), () =>
      Effect.withFiber((parent) => {
        const fork = Effect.runForkWith(parent.context)
        const deadline = this.deadline
        deadline?.add(this)
        const timer = deadline && fork(Effect.sleep(deadline.remaining()))
        timer?.addObserver((exit) => {
          if (Exit.isFailure(exit)) return
          deadline?.markPassed()
          this.stop("deadline")
        })
        this.started = true
        this.fiber = fork(this.cancelledBy === undefined ? effect : Effect.interrupt)
        this.fiber.addObserver((exit) => {
          timer?.interruptUnsafe()
          this.settle(exit)
          runGuarded(() => ended(exit))
          this.listeners?.forEach(runGuarded)
          this.listeners = undefined
          this.settled.open()
        })
        if (this.cancelledBy !== undefined) this.fiber?.interruptUnsafe()
        return Effect.void
      })
    )
  }

  private settle(exit: Exit.Exit<A, E>): void {
    this.fiber = undefined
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

  private logIfUnread(): Effect.Effect<void> {
    const exit = this.exit!
    if (this.wasRead || Exit.isSuccess(exit)) return Effect.void
    return Effect.logError("A Future failed and nobody read it before its scope closed", exit.cause)
  }

  /** Leaves the scope. The finalizer that closing gives back has nothing left to do. */
  private release(): void {
    if (this.wasRead) return
    this.wasRead = true
    Scope.closeUnsafe(this.membership, Exit.void)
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

/** Starts `call` in the caller's scope and returns once the pool has accepted or refused it. */
export const submit = <A, E, R>(
  call: Submit<A, E, R>,
  rejected: (reason: RejectReason) => Rejected
): Effect.Effect<Future<A, E | Rejected | Cancelled>, Rejected, R | Scope.Scope> =>
  Effect.uninterruptibleMask((restore) =>
    Effect.withFiber((fiber) => {
      const scope = Context.getUnsafe(fiber.context, Scope.Scope)
      if (scope.state._tag === "Closed") return Effect.fail(rejected("closed"))
      const future = new FutureImpl<A, E | Rejected>(scope, fiber.getRef(CurrentDeadline))
      const admission = Deferred.makeUnsafe<typeof future, Rejected>()
      const onAccepted = (): void => void Deferred.doneUnsafe(admission, Exit.succeed(future))
      const ended = (exit: Exit.Exit<A, E | Rejected>): void => {
        if (Deferred.isDoneUnsafe(admission)) return
        future.read()
        const rejection = future.cancelledBy && rejected(future.cancelledBy === "deadline" ? "expired" : "closed")
        if (rejection?.reason === "expired") blame(rejection, fiber.getRef(CurrentDeadline))
        Deferred.doneUnsafe(admission, rejection ? Exit.fail(rejection) : (exit as Exit.Exit<never, Rejected>))
      }
      return Effect.flatMap(
        future.run(call(onAccepted) as Effect.Effect<A, E | Rejected>, ended),
        () =>
          admission.effect ?? Effect.onInterrupt(restore(Deferred.await(admission)), () => stopAll([future], "cancel"))
      )
    })
  )
