/**
 * How a checkpoint, which knows nothing of Effect, learns of the deadlines that tasks have set for themselves. No timer
 * can fire during a synchronous loop.
 */
interface DeadlineWatch {
  /** Set only while there is such a deadline. If the running code is inside one that has passed, interrupts it. */
  interruptIfLate: (() => boolean) | undefined
  readonly halt: Error
}

/** One for all copies of Heddle on a thread. An inline pool meets a second one in a task module that is bundled apart. */
export const deadlineWatch: DeadlineWatch = ((globalThis as Record<symbol, DeadlineWatch>)[
  Symbol.for("@heddle/core/deadlineWatch")
] ??= { interruptIfLate: undefined, halt: new Error("The task has been stopped") })

/** Thrown through a task's synchronous code to unwind it. Why is recorded on its Invocation, or on its deadline. */
export const halt: Error = deadlineWatch.halt

/** A timer may fire this much before the clock says that it is due. */
export const TIMER_SLACK_MILLIS = 1
