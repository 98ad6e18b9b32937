import type * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import type { CallOptions, RunTimeout } from "../../Executor.ts"
import { type Caller, FiberSnapshot, inAsyncContextOf } from "../effect/fiber.ts"
import { forkWork, type Work } from "../lifecycle/future.ts"
import type { AnyEffect, AnyExit, SubmitMode } from "../lifecycle/submission.ts"
import type { FiberPool } from "./fiberPool.ts"
import { FiberTask } from "./fiberTask.ts"

/**
 * The call behind `submit` and `execute`. It acts as a fiber that waits in `pool.call` would, but has one only if the
 * call does something other than succeed.
 */
export class BackgroundCall extends FiberSnapshot implements Work {
  private readonly onExit: (exit: AnyExit) => void
  private task: FiberTask | undefined = undefined
  private fiber: Work | undefined = undefined
  private isInterrupted: boolean = false

  constructor(submitter: Caller, context: Context.Context<never>, onExit: (exit: AnyExit) => void) {
    super(submitter, context)
    this.onExit = onExit
  }

  /** Called on the submitter's fiber. */
  start(pool: FiberPool, effect: AnyEffect, options: (CallOptions & RunTimeout) | undefined, mode: SubmitMode): this {
    try {
      const task = (this.task = new FiberTask(pool, effect, this, this.resume.bind(this), options, mode))
      pool.submit(task)
      // It is needed to start the task, and to log the failure of one that nobody waits for.
      if (task.caller !== undefined && (task.detached || !task.launched)) this.captureAsyncContext()
      task.acknowledgeIfQueued()
    } catch (problem) {
      this.resume(Exit.die(problem))
    }
    return this
  }

  interruptUnsafe(): void {
    if (this.isInterrupted) return
    this.isInterrupted = true
    const { task } = this
    if (task === undefined) this.fiber?.interruptUnsafe()
    else this.fork(Effect.onExit(Effect.interrupt, () => task.cancel()))
  }

  private resume(result: AnyEffect): void {
    if (this.isInterrupted) return
    if (Exit.isExit(result) && result._tag === "Success") return this.end(result)
    this.fork(result)
    if (this.isInterrupted) this.fiber!.interruptUnsafe()
  }

  private fork(effect: AnyEffect): void {
    this.task = undefined
    inAsyncContextOf(this, this, () => {
      this.fiber = forkWork(effect, this.context, (exit) => this.end(exit))
    })
  }

  private end(exit: AnyExit): void {
    this.task = undefined
    this.release()
    this.onExit(exit)
  }
}
