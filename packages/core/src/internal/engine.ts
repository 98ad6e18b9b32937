import type * as Context from "effect/Context"
import { Rejected, type RejectReason } from "../Errors.ts"
import type { Stats } from "../Stats.ts"
import { Admission } from "./admission/admission.ts"
import { type Settings, type Size, withSize } from "./admission/settings.ts"
import { Agenda } from "./agenda.ts"
import { blame, type Deadline } from "./deadline.ts"
import { schedulerOf } from "./eventLoop.ts"
import { Gate } from "./isolate.ts"

const MOST_QUEUED_BY_ONE_CALL = 4096

export type PoolKind = "executor" | "threads" | "processes"

/** What drives an admission core: fibers for an executor, threads or processes for a worker pool. */
export abstract class Engine {
  readonly name: string
  readonly admission: Admission
  readonly agenda: Agenda
  /** The services that the pool was built with. */
  readonly context: Context.Context<never>
  readonly now: () => number
  /** Opens when the pool is shut down and nothing of it is left running. */
  readonly terminated: Gate = new Gate()
  abstract readonly kind: PoolKind

  constructor(name: string, settings: Settings, context: Context.Context<never>, now: () => number) {
    this.name = name
    this.context = context
    this.now = now
    this.admission = new Admission(settings, now)
    this.agenda = new Agenda(schedulerOf(context).makeDispatcher())
  }

  /** How many tasks one bulk call keeps in the pool. It leaves half of the queue to other callers. */
  get bulkWindow(): number {
    const { max, queue } = this.admission.settings
    return max + Math.min(Math.floor(queue / 2), MOST_QUEUED_BY_ONE_CALL)
  }

  /** Acts on what admission has just decided. */
  abstract proceed(): void
  /** Tells every running task to stop. */
  abstract interruptRunning(): void
  /** Names what has not ended. */
  abstract unfinished(): Array<string>
  /** The grace is over: lets go of whatever is left. */
  abandon(): void {}

  stats(): Stats {
    return this.admission.stats()
  }

  /** Throws a `BadOption` if the pool cannot have this size. */
  resized(size: Size): Settings {
    return withSize(this.admission.settings, size)
  }

  rejected(reason: RejectReason, deadline?: Deadline): Rejected {
    const error = new Rejected({ executor: this.name, reason, stats: this.admission.counts() })
    return reason === "expired" ? blame(error, deadline) : error
  }
}
