import type { JobId, Lane, WorkerSlot } from "../base/ids.ts"
import type { Host, Link, LinkEvents, Loss, RemoteWrite } from "../base/platform.ts"
import type { Command, HostAnswer, Init } from "../protocol/commands.ts"
import { Inbox } from "../shm/mailbox.ts"
import { CONDEMNED, jobOf, openWorkerSlot } from "../shm/workerSlot.ts"

/**
 * See the state diagram in docs/architecture.md. `stuck` is killed but not yet ended; the pool has gone on without it.
 */
export type WorkerPhase = "starting" | "ready" | "retiring" | "stuck" | "ended"

/**
 * Why a ready worker cannot be counted on: it is in a cancelled job that has outlasted `killAfter`, it has been asked
 * whether it is blocked, or it has not answered that.
 */
export type HoldUp = "overdue" | "probed" | "blocked"

/** What a worker was doing when the pool decided to end it. */
export interface Culprit {
  readonly job: JobId
  readonly task: string | undefined
  readonly hasCleanup: boolean
  /** Nothing could have resumed it, so more time would not have helped. */
  readonly isStranded?: boolean
}

/** One thread or process, as all but the supervisor see it. */
export interface Worker {
  readonly slot: WorkerSlot
  /** Its own lane, which its successors inherit along with its keys. */
  readonly lane: Lane
  readonly phase: WorkerPhase
  readonly inbox: Inbox
  /** The job that it works on; 0 for none. */
  readonly job: JobId
  /** It is ready, and neither held up, standing by, asked to retire nor killed. */
  readonly isInService: boolean
  readonly isGone: boolean
  readonly holdUp: HoldUp | undefined
  /** It is a spare that is not needed for now. */
  readonly standsBy: boolean
  /** Whether its Layer has any. */
  readonly hasFinalizers: boolean
  /** Set once the pool has killed or evicted it. */
  readonly killed: Culprit | undefined
  readonly openProbe: Link["openProbe"]
  /** Throws if the command cannot cross. */
  send(command: Command | HostAnswer, transfer?: ReadonlyArray<Transferable>): void
  writeRemote(write: RemoteWrite, onAnswer?: (value: number) => void): void
}

/** A timer that fell due while the host was busy fires before the mail that would have cancelled it is read. */
const MAIL_GRACE_MILLIS = 20

/** Only the supervisor writes its fields. */
export class WorkerRecord implements Worker {
  readonly slot: WorkerSlot
  readonly lane: Lane
  readonly inbox: Inbox
  readonly link: Link
  phase: WorkerPhase = "starting"
  readonly spawnedAt: number
  readyAt: number = Infinity
  /** Why it has been asked to retire. */
  retirement: "surplus" | "recycle" | "evicted" | "overdue" | undefined = undefined
  holdUp: HoldUp | undefined = undefined
  standsBy: boolean = false
  hasFinalizers: boolean = false
  killed: Culprit | undefined = undefined
  /** The runtime has been told to end it. */
  isTerminated: boolean = false
  hasSkippedFinalizers: boolean = false
  /** Why it is ending, if the host knows better than its exit code. */
  verdict: Loss | undefined = undefined
  /** Nothing in the control block refers to its slot any more. */
  vacated: boolean = false
  private cancelTimer: (() => void) | undefined = undefined
  private readonly host: Host
  private readonly words: Int32Array

  constructor(host: Host, words: Int32Array, init: Init, events: (worker: WorkerRecord) => LinkEvents) {
    this.host = host
    this.words = words
    this.spawnedAt = host.now()
    this.slot = init.workerSlot
    this.lane = init.lane
    this.inbox = new Inbox(host, init.shared?.mailbox, () => this.link.receive())
    openWorkerSlot(words, this.slot)
    this.link = host.spawn(init, events(this), this.slot)
  }

  get job(): JobId {
    const job = jobOf(this.words, this.slot)
    return job === CONDEMNED ? this.killed!.job : job
  }

  get isInService(): boolean {
    const isStaying = this.retirement === undefined && this.killed === undefined
    return this.phase === "ready" && isStaying && this.holdUp === undefined && !this.standsBy
  }

  get openProbe(): Link["openProbe"] {
    return this.link.openProbe
  }

  get isGone(): boolean {
    return this.phase === "stuck" || this.phase === "ended"
  }

  send(command: Command | HostAnswer, transfer?: ReadonlyArray<Transferable>): void {
    this.link.post(command, transfer)
  }

  writeRemote(write: RemoteWrite, onAnswer?: (value: number) => void): void {
    this.link.writeRemote!(write, onAnswer)
  }

  /** A worker has one timer, for whatever its phase is waiting for. */
  setTimer(millis: number, task?: () => void): void {
    this.cancelTimer?.()
    this.cancelTimer = undefined
    if (task === undefined || millis === Infinity) return
    const { host } = this
    const cancel = (this.cancelTimer = host.timer(millis, () =>
      host.defer(() => {
        if (this.cancelTimer === cancel) this.cancelTimer = host.timer(MAIL_GRACE_MILLIS, task)
      })
    ))
  }
}
