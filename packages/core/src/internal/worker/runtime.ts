import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as References from "effect/References"
import * as Scheduler from "effect/Scheduler"
import * as Scope from "effect/Scope"
import { Supervisor } from "effect/Supervisor"
import * as Tracer from "effect/Tracer"
import { CurrentDeadline, Deadline } from "../deadline.ts"
import { CurrentTask } from "../currentTask.ts"
import type { AnyFiber } from "../fiber.ts"
import type { Peers } from "../forkjoin/peers.ts"
import { closeTaskScope } from "../taskScope.ts"
import { load } from "../transport/atomics.ts"
import { logLevels } from "../transport/protocol.ts"
import { type Activity, exitOfThrown, isPromise } from "./activity.ts"

export type Done = (exit: Exit.Exit<unknown, unknown>) => void

/** Makes every step of an Effect a checkpoint. */
class AttentiveScheduler extends Scheduler.MixedScheduler {
  private readonly peers: Peers

  constructor(peers: Peers) {
    super()
    this.peers = peers
  }

  override shouldYield(fiber: AnyFiber): boolean {
    if (load(this.peers.attention, 0) === 1) {
      this.peers.attend()
      // An interruption takes effect at the yield, so the step that was about to run never does.
      if ((fiber.getRef(CurrentTask) as Activity | undefined)?.isHalted) return true
    }
    return super.shouldYield(fiber)
  }
}

/** A worker's Effect runtime: the services of the task set's Layer, and each job's context on top. */
export class TaskRuntime {
  private readonly atLevel: Array<Context.Context<never>> = []
  private readonly services: Context.Context<never>
  private readonly peers: Peers

  constructor(services: Context.Context<never>, peers: Peers, supervisor: Supervisor) {
    this.peers = peers
    this.services = services.pipe(
      Context.add(Scheduler.Scheduler, new AttentiveScheduler(peers)),
      Context.add(Supervisor, supervisor)
    )
  }

  /** Runs a task's function. Gives its Exit if it ends at once; otherwise `done` gets that later. */
  perform(
    activity: Activity,
    start: (input: any, cx: Activity) => unknown,
    input: unknown,
    done: Done
  ): Exit.Exit<unknown, unknown> | undefined {
    let result: unknown
    try {
      result = start(input, activity)
    } catch (thrown) {
      return exitOfThrown(thrown)
    }
    if ((typeof result !== "object" && typeof result !== "function") || result === null) return Exit.succeed(result)
    if (Exit.isExit(result)) return result
    if (Effect.isEffect(result)) return this.fork(activity, result, done)
    if (!isPromise(result)) return Exit.succeed(result)
    Promise.resolve(result).then(
      (value) => done(Exit.succeed(value)),
      (thrown) => done(exitOfThrown(thrown))
    )
    return undefined
  }

  private fork(
    activity: Activity,
    effect: Effect.Effect<unknown, unknown, unknown>,
    done: Done
  ): Exit.Exit<unknown, unknown> | undefined {
    const { deadline, level, span } = activity.job
    // Flat, because Effect copies a context each time that it is added to beyond a few layers.
    const base = (this.atLevel[level] ??= Context.makeUnsafe(
      Context.add(this.services, References.MinimumLogLevel, logLevels[level]).mapUnsafe
    ))
    const scope = Scope.makeUnsafe()
    let context = Context.add(Context.add(base, CurrentTask, activity), Scope.Scope, scope) as Context.Context<any>
    if (span !== undefined) context = Context.add(context, Tracer.ParentSpan, span)
    if (deadline !== Infinity) {
      const left = new Deadline(Context.get(base, Clock.Clock), deadline - this.peers.now(), undefined)
      context = Context.add(context, CurrentDeadline, left)
    }
    // The fiber must be known before its first step, because a checkpoint in that step may have to interrupt it.
    const fiber = Effect.runForkWith(context)(
      Effect.withFiber((self) => {
        activity.fiber = self
        return activity.halted ? Effect.interrupt : effect
      })
    )
    const close = (exit: Exit.Exit<unknown, unknown>): Exit.Exit<unknown, unknown> | undefined => {
      const closing = closeTaskScope(scope, exit, context)
      if (closing === undefined) return exit
      if (closing.pollUnsafe() === undefined) closing.addObserver(done)
      return closing.pollUnsafe()
    }
    const exit = fiber.pollUnsafe()
    if (exit !== undefined) return close(exit)
    fiber.addObserver((later) => {
      const closed = close(later)
      if (closed !== undefined) done(closed)
    })
    return undefined
  }
}
