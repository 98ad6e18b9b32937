import { combineSupervisors, CurrentTask, type RunningTask, Supervisor } from "@heddle/core/Platform"
import * as Context from "effect/Context"
import type * as Fiber from "effect/Fiber"
import * as Scheduler from "effect/Scheduler"
import { performance } from "node:perf_hooks"

type AnyFiber = Fiber.Fiber<unknown, unknown>

const SHORTEST_MILLIS = 0.1

/** The task that has held the event loop longest. */
export interface LongestRunner {
  readonly executor: string
  readonly task: string | undefined
  readonly millis: number
}

/**
 * Times the stretches for which executors' tasks run without suspending. As their Scheduler it sees a fiber begin to
 * run, and as their Supervisor it sees one stop.
 */
export class Slices implements Scheduler.Scheduler, Supervisor {
  readonly executionMode = "async" as const
  private readonly scheduler: Scheduler.Scheduler = new Scheduler.MixedScheduler()
  private fiber: AnyFiber | undefined = undefined
  private task: RunningTask | undefined = undefined
  private since: number = 0
  private readonly runners: Map<RunningTask, LongestRunner> = new Map()

  /** Adds the watching to a task's services. A Scheduler that the application chose is left in place. */
  readonly watch = (context: Context.Context<never>): Context.Context<never> => {
    const outer = Context.get(context, Supervisor)
    const supervised = Context.add(context, Supervisor, outer ? combineSupervisors(outer, this) : this)
    return Context.getOrUndefined(context, Scheduler.Scheduler)
      ? supervised
      : Context.add(supervised, Scheduler.Scheduler, this)
  }

  /** Who has run longest since the last call. */
  takeLongest(): LongestRunner | undefined {
    let longest: LongestRunner | undefined
    for (const each of this.runners.values()) if (each.millis > (longest?.millis ?? 0)) longest = each
    this.runners.clear()
    return longest
  }

  shouldYield(fiber: AnyFiber): boolean {
    if (fiber !== this.fiber) this.switchTo(fiber)
    return this.scheduler.shouldYield(fiber)
  }

  /** `Effect.yieldNow` suspends a fiber without telling its Supervisor, but it does schedule its return. */
  makeDispatcher(): Scheduler.SchedulerDispatcher {
    const dispatcher = this.scheduler.makeDispatcher()
    return {
      scheduleTask: (task, priority) => {
        this.switchTo(undefined)
        dispatcher.scheduleTask(task, priority)
      },
      flush: () => dispatcher.flush()
    }
  }

  onStart(): void {}

  onUnblock(): void {}

  onBlock(): void {
    this.switchTo(undefined)
  }

  onEnd(): void {
    this.switchTo(undefined)
  }

  private switchTo(fiber: AnyFiber | undefined): void {
    const now = performance.now()
    const millis = now - this.since
    const { task } = this
    if (task !== undefined && millis > SHORTEST_MILLIS) {
      this.runners.set(task, {
        executor: task.pool,
        task: task.name,
        millis: millis + (this.runners.get(task)?.millis ?? 0)
      })
    }
    this.fiber = fiber
    this.task = fiber?.getRef(CurrentTask)
    this.since = now
  }
}
