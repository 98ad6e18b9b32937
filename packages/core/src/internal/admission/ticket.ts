import type { RejectReason } from "../../Errors.ts"
import type { Deadline } from "../deadline.ts"
import { NORMAL } from "./priority.ts"

const NEW = 0
export const WAITING = 1
export const QUEUED = 2
export const RUNNING = 3
export const SETTLED = 4

/** A moving average of how long one kind of task runs. */
export class Pace {
  /** NaN until a task has ended, which makes every comparison false. */
  millis: number = NaN

  record(millis: number): void {
    this.millis = Number.isNaN(this.millis) ? millis : this.millis + (millis - this.millis) / 8
  }
}

/**
 * One submission, as admission sees it. Admission calls the abstract methods in the middle of a transition, so they
 * must not call admission or resume a fiber: they note what is to be done, and the driver does it afterwards.
 */
export abstract class Ticket {
  state: number = NEW
  lane: number = NORMAL
  /** Waits for room whatever the pool's policy, as bulk calls do. */
  patient: boolean = false
  /** The running task of the same pool that submitted this one and may be waiting for it. */
  parent: Ticket | undefined = undefined
  /** Nobody waits for the result, so the parent is held up only until this is accepted. */
  detached: boolean = false
  /** Unsettled tickets whose parent this is. */
  children: number = 0
  deadline: Deadline | undefined = undefined
  /** The time that was left until the deadline at submission. */
  budget: number = 0
  /** How many tasks this one's timings stand for; 0 when it is not timed. */
  weight: number = 0
  submittedAt: number = 0
  previous: Ticket | undefined = undefined
  next: Ticket | undefined = undefined
  abstract readonly pace: Pace

  /** There is room. Returns false if the task turns out to be unfit, having settled it. */
  abstract accept(): boolean
  /** A worker is free for it. */
  abstract start(): void
  /** Takes a queued task back. Returns false if it has started after all. */
  abstract withdraw(): boolean
  abstract refuse(reason: RejectReason): void
  abstract runOnCaller(): void
}
