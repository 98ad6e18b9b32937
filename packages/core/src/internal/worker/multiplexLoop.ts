/** The loop of a worker that takes another job while all that it holds are waiting. */
import type { JobId } from "../base/ids.ts"
import type { Init } from "../protocol/commands.ts"
import { hasJobFor, hasSharedJob } from "../shm/lanes.ts"
import { findIdleWorker } from "../shm/multiplexing.ts"
import { cancelPark, parkOn, prepareToPark, setAlarm, wakeCountOf, wakeIfParked } from "../shm/parking.ts"
import type { Broadcaster } from "./broadcast.ts"
import type { WorkerContext } from "./context.ts"
import type { JobRunner } from "./jobRunner.ts"
import { Loop } from "./loop.ts"
import type { Multiplexer } from "./multiplexer.ts"

export { Multiplexer } from "./multiplexer.ts"

/** A worker that seems idle, and leaves a job for this long, is blocked. */
const GIVE_WAY_MILLIS = 100
const LOOK_MILLIS = 0.1

export class MultiplexLoop extends Loop {
  private readonly multiplexer: Multiplexer
  private readonly evicted: Set<JobId> = new Set()
  /** One of its jobs has run since the event loop last turned. */
  private wasActive: boolean = false
  /** One has computed and ended. The next is taken before the others go on, so that it waits while they compute. */
  private hasVacancy: boolean = false
  /** When it is next woken to see whether the pacer allows a job. */
  private alarmAt: number = Infinity
  private isLookPlanned: boolean = false
  private givingWaySince: number = Infinity
  /** The last job that it began, until it has told the host that this is waiting. */
  private unreported: JobId = 0

  constructor(context: WorkerContext, init: Init, runner: JobRunner, broadcaster: Broadcaster, retire: () => void) {
    super(context, init, runner, broadcaster, () => {
      context.reporter.send(0, { type: "Retiring" })
      retire()
    })
    this.multiplexer = context.multiplexer!
    this.multiplexer.onResume = () => {
      if (this.state === "multiplexParked") this.wake()
      // It may have been woken for a job, which must not wait for this one.
      if (!this.wasActive) this.wakeAnother(false)
      this.wasActive = true
    }
    this.multiplexer.onComputed = () => {
      this.hasVacancy = true
      this.lookBeforeReplies()
    }
  }

  protected override get holdsWaitingJobs(): boolean {
    return this.multiplexer.waiting.size > 0
  }

  protected override wake(): void {
    if (this.state === "multiplexParked") {
      cancelPark(this.context.words, this.context.workerSlot)
      this.state = "suspended"
    }
    if (this.state !== "suspended" || !this.holdsWaitingJobs) return super.wake()
    this.planLook()
    if (this.hasVacancy && this.orders.length > 0) this.lookBeforeReplies()
  }

  /** It is not idle, and cannot tell whether its jobs are waiting until the event loop has turned. */
  protected override planLook(): void {
    this.state = "suspended"
    this.stopDeciding()
    this.deferLook()
  }

  private lookBeforeReplies(): void {
    this.deferLook()
    this.multiplexer.holdReplies()
  }

  private deferLook(): void {
    if (this.isLookPlanned) return
    this.isLookPlanned = true
    this.context.guest.deferUnowned(this.look)
  }

  protected override begin(jobId: JobId, packet: Parameters<JobRunner["begin"]>[1]): void {
    this.unreported = jobId
    this.hasVacancy = false
    this.multiplexer.pacer.onBegin(jobId, this.context.routeOf(jobId), this.runner.time)
    super.begin(jobId, packet)
  }

  protected override evict(jobId: JobId | undefined): void {
    if (jobId !== undefined) this.evicted.add(jobId)
    this.drain()
    if (!this.leaveIfDrained()) this.wake()
  }

  private drain(): void {
    if (!this.runner.spent) this.context.reporter.send(0, { type: "Retiring", isDraining: true })
    this.runner.spent = true
  }

  private leaveIfDrained(): boolean {
    const { job } = this.context
    const held = [...this.multiplexer.waiting.keys(), ...(job === undefined ? [] : [job.id])]
    if (this.state === "retired" || held.length === 0 || !held.every((jobId) => this.evicted.has(jobId))) return false
    if (this.state === "multiplexParked") cancelPark(this.context.words, this.context.workerSlot)
    this.leave()
    return true
  }

  /** An evicted job that forks stays mounted, so the end of its last neighbour has to be noticed here. */
  protected override onFree(): void {
    if (!this.runner.spent || !this.leaveIfDrained()) this.wake()
  }

  private readonly look = (): void => {
    const { context, hasVacancy, orders, wasActive } = this
    this.isLookPlanned = this.wasActive = false
    if (this.state !== "suspended") return
    if (!this.holdsWaitingJobs) return this.wake()
    const isUsedUp = this.runner.tasksLeft <= this.multiplexer.waiting.size
    if (isUsedUp || orders.some(({ type }) => type === "Retire")) this.drain()
    if (this.runner.spent && this.leaveIfDrained()) return
    const mayTakeMore = context.job === undefined && !context.condemned && !this.runner.spent
    if (!mayTakeMore || (wasActive && !hasVacancy)) {
      this.wakeAnother(false)
      return mayTakeMore ? this.planLook() : undefined
    }
    if (!wasActive) this.hasVacancy = false
    this.reportWaiting()
    this.runner.time = context.now()
    const next = orders.at(0)?.type
    const hasRoom = this.mayClaim && this.multiplexer.waiting.size < this.multiplexer.limit
    // A broadcast waits for every job, which must see one version throughout.
    if (next === "Broadcast" || (next === undefined && !hasRoom)) this.wakeAnother(false)
    else if ((next === undefined || next === "Job") && this.isAheadOfPace()) this.wakeAnother(false)
    else if (next === undefined) this.claim()
    else this.take(() => this.carryOut(orders.shift()!))
    // There may be no quiet turn before the next vacancy, and a process must have been sent its job by then.
    if (hasVacancy) this.reportWaiting()
  }

  private reportWaiting(): void {
    const { context, multiplexer, unreported } = this
    if (!multiplexer.waiting.has(unreported)) return
    this.unreported = 0
    context.reporter.send(unreported, { type: "Waiting" })
  }

  /** If it is, it looks again when it no longer will be. */
  private isAheadOfPace(): boolean {
    const { time } = this.runner
    const delay = this.multiplexer.pacer.delayAt(time)
    if (delay > 0 && time + delay < this.alarmAt - LOOK_MILLIS) {
      this.alarmAt = time + delay
      setAlarm(this.context.words, this.context.workerSlot, delay, () => {
        this.alarmAt = Infinity
        this.wake()
      })
    }
    return delay > 0
  }

  private take(work: () => void): void {
    this.state = "turning"
    work()
    this.planLook()
  }

  private claim(): void {
    const { lane, words, workerSlot } = this.context
    const seesJob = hasSharedJob(words)
    const idle = seesJob ? findIdleWorker(words, workerSlot) : -1
    if (idle < 0) this.givingWaySince = Infinity
    else this.givingWaySince = Math.min(this.givingWaySince, this.runner.time)
    const givesWay = idle >= 0 && this.runner.time - this.givingWaySince < GIVE_WAY_MILLIS
    const jobId = seesJob && !givesWay ? this.idler!.claim() : this.idler!.claimOwn()
    if (jobId !== 0) return this.take(() => this.run(jobId))
    if (givesWay) {
      // This worker may have been woken in its place. It does not park, so nobody has to wake it again.
      wakeIfParked(words, idle)
      parkOn(words, workerSlot, wakeCountOf(words, workerSlot), LOOK_MILLIS)
    } else if (prepareToPark(words, workerSlot, () => hasJobFor(words, lane))) {
      this.state = "multiplexParked"
      this.givingWaySince = Infinity
      return
    }
    this.planLook()
  }
}
