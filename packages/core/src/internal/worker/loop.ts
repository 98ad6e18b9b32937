import type { ForkId, JobId } from "../base/ids.ts"
import type { Command, Init, SentJob } from "../protocol/commands.ts"
import { Idler, PARKED, TIMED_OUT } from "../shm/idle.ts"
import { BATCH, BURST, flagsOf, installJobSlot } from "../shm/jobSlot.ts"
import { hasSharedJob } from "../shm/lanes.ts"
import { HANDED, startDeciding, stopDeciding } from "../shm/offers.ts"
import { listen, wakeOne } from "../shm/parking.ts"
import { takeTurn, turnAfter } from "../shm/remote.ts"
import type { Packet } from "../wire/format.ts"
import type { Broadcaster } from "./broadcast.ts"
import type { WorkerContext } from "./context.ts"
import type { JobRunner } from "./jobRunner.ts"

/** A busy worker lets its timers, I/O and messages run this often. */
const SLICE_MILLIS = 1

/** The commands that wait until the worker is between jobs. */
type Order =
  | Extract<Command, { type: "Handed" | "Broadcast" | "StandBy" | "Retire" }>
  | { readonly type: "Job"; readonly turn: number; readonly job: SentJob }

/** Decides what a worker does next: obey the host, claim a job, help with one, or wait. */
export class Loop {
  protected readonly context: WorkerContext
  private readonly broadcaster: Broadcaster
  protected readonly runner: JobRunner
  private readonly retire: () => void
  /** Absent in a worker that is sent its jobs. */
  protected readonly idler: Idler | undefined
  protected readonly orders: Array<Order>
  protected state: "turning" | "deferred" | "parked" | "multiplexParked" | "suspended" | "retired" = "suspended"
  private sliceEnd: number = 0
  private inBurst: boolean = false
  private announced: boolean = false
  /** The host has claimed a job for this thread, which must take no other before that arrives. */
  private awaitsJob: boolean = false
  private standsBy: boolean = false

  constructor(context: WorkerContext, init: Init, runner: JobRunner, broadcaster: Broadcaster, retire: () => void) {
    this.context = context
    this.broadcaster = broadcaster
    this.runner = runner
    this.retire = retire
    this.idler =
      init.shared && new Idler(context.words, init.workerSlot, init.lane, context.now, () => broadcaster.isBehind)
    this.orders = init.replay.splice(0).map((broadcast) => ({ type: "Broadcast", ...broadcast }))
  }

  /** `early` are the commands that have been received already. */
  start(early: ReadonlyArray<Command> = []): void {
    const { context } = this
    context.onFree = () => this.onFree()
    listen(context.words, context.workerSlot, () => {
      context.multiplexer?.onWake()
      if (context.job === undefined) this.wake()
      else context.scheduler.onWake()
    })
    for (const command of early) this.obey(command)
    context.guest.onMessage((command) => this.obey(command as Command))
    this.wake()
  }

  /** This and the next four are for `MultiplexLoop`. */
  protected get holdsWaitingJobs(): boolean {
    return false
  }

  protected planLook(): void {}

  protected onFree(): void {
    this.wake()
  }

  protected begin(jobId: JobId, packet?: Packet): void {
    this.runner.begin(jobId, packet)
  }

  protected evict(_jobId: JobId | undefined): void {
    this.leaveNow()
  }

  protected get mayClaim(): boolean {
    return this.idler !== undefined && !this.awaitsJob && !this.standsBy && !this.broadcaster.isBehind
  }

  private obey(command: Command): void {
    if (command.type === "Payload") this.runner.onPayload(command.jobId, command.packet)
    else if (command.type === "Credit") this.runner.onCredit(command.jobId, command.weight)
    else if (command.type === "Input") this.runner.onInput(command.jobId, command.count, command.packet)
    else if (command.type === "Tidy") this.runner.tidy(command.bytes)
    else if (command.type === "Ping") return this.context.reporter.send(0, { type: "Pong" })
    else if (command.type === "FindStranded") return this.findStranded(command.deadline)
    else if (command.type === "Evict") return this.evict(command.jobId)
    else if (command.type === "Resume") this.broadcaster.awaitsVerdict = false
    else if (command.type === "History") return
    else if (command.type !== "Jobs") this.orders.push(command)
    else command.jobs.forEach((job, i) => this.orders.push({ type: "Job", turn: turnAfter(command.turn, i), job }))
    this.wake()
  }

  /** If the module cannot be loaded, the jobs only keep their drain. */
  private findStranded(deadline: number): void {
    import("./stranded.ts").then(({ findStranded }) => findStranded(this.context, deadline)).catch(() => {})
  }

  protected wake(): void {
    if (this.state === "parked") {
      this.sliceEnd = this.context.now() + SLICE_MILLIS
      this.turn(this.idler!.stopWaiting(true))
    } else if (this.state === "suspended") {
      this.turn(0)
    }
  }

  /** `offered` is a fork that this thread has taken and must run first. */
  private turn(offered: ForkId): void {
    const { context, idler, runner } = this
    this.state = "turning"
    runner.time = context.now()
    for (;;) {
      if (offered === HANDED) this.awaitJob()
      else if (offered !== 0) this.help(offered)
      offered = 0
      if (context.job !== undefined || context.condemned) break
      if (this.holdsWaitingJobs) return this.planLook()
      if (runner.time > this.sliceEnd) return this.yieldTurn()
      if (runner.spent) return this.leave()
      if (this.broadcaster.awaitsVerdict) break
      if (this.orders.length > 0) {
        this.carryOut(this.orders.shift()!)
        if (this.state !== "turning") return
        continue
      }
      if (!this.announced) this.announce()
      if (idler === undefined || !this.mayClaim) break
      const jobId = idler.claim()
      if (jobId !== 0) {
        this.run(jobId)
        continue
      }
      const waited = idler.waitForWork(runner.time, this.inBurst)
      if (waited === PARKED) return this.park()
      offered = idler.stopWaiting(false)
      runner.time = context.now()
      if (waited === TIMED_OUT) context.stealSlots.dropStale()
    }
    this.state = "suspended"
    this.stopDeciding()
  }

  private announce(): void {
    this.announced = true
    startDeciding(this.context.words, this.context.workerSlot)
    const { effects, host, manifest, reporter } = this.context
    reporter.send(0, { type: "Ready", manifest, hasFinalizers: effects.hasFinalizers(), hasHost: host !== undefined })
  }

  protected run(jobId: JobId): void {
    this.stopDeciding()
    const flags = flagsOf(this.context.words, jobId)
    const isTiny = this.context.routeOf(jobId).isTiny && (flags & BATCH) === 0
    this.idler!.foundWork(this.runner.time)
    this.inBurst = isTiny && (flags & BURST) !== 0
    this.wakeAnother(isTiny)
    this.begin(jobId)
  }

  private help(forkId: ForkId): void {
    this.idler!.foundWork(this.runner.time)
    this.wakeAnother(false)
    this.context.serve(forkId, false)
    this.runner.time = this.context.now()
  }

  private awaitJob(): void {
    this.awaitsJob = true
    this.idler!.foundWork(this.runner.time)
    this.wakeAnother(false)
  }

  /** The host wakes nobody while a worker is looking for work, so one that stops looking passes that duty on. */
  protected wakeAnother(canWait: boolean): void {
    if (this.idler !== undefined && hasSharedJob(this.context.words)) wakeOne(this.context.words, canWait)
  }

  protected stopDeciding(): void {
    stopDeciding(this.context.words, this.context.workerSlot)
  }

  private park(): void {
    this.state = "parked"
    this.context.stealSlots.dropStale()
  }

  /** Timers may run for long, so jobs that are queued meanwhile are not left waiting for this worker. */
  private yieldTurn(): void {
    this.state = "deferred"
    this.wakeAnother(true)
    // One that is not yet ready, or has orders, or is about to retire, must not be given a fork.
    const isAvailable = this.announced && !this.runner.spent && !this.awaitsJob && !this.standsBy
    if (isAvailable && this.orders.length === 0 && !this.broadcaster.awaitsVerdict) this.idler?.beforeYield()
    else this.stopDeciding()
    this.context.guest.defer(() => {
      if (this.state === "retired") return
      this.sliceEnd = this.context.now() + SLICE_MILLIS
      this.turn(this.idler?.stopWaiting(false) ?? 0)
    })
  }

  private leaveNow(): void {
    if (this.state === "retired") return
    if (!this.runner.spent) this.context.reporter.send(0, { type: "Retiring" })
    this.runner.spent = true
    this.leave()
  }

  protected leave(): void {
    this.state = "retired"
    this.stopDeciding()
    this.wakeAnother(false)
    this.retire()
  }

  protected carryOut(order: Order): void {
    this.stopDeciding()
    this.wakeAnother(false)
    if (order.type === "Job") {
      const { jobId, packet, slot } = order.job
      // Before the claim, or it could overwrite a request to stop that follows a recall which came too late.
      installJobSlot(this.context.words, jobId, slot)
      if (takeTurn(this.context.words, order.turn)) this.begin(jobId, packet)
    } else if (order.type === "Handed") {
      this.awaitsJob = false
      this.begin(order.jobId, order.packet)
    } else if (order.type === "Broadcast") {
      this.broadcaster.obey(order, () => this.wake())
    } else if (order.type === "StandBy") {
      this.standsBy = order.standsBy
    } else {
      this.leaveNow()
    }
  }
}
