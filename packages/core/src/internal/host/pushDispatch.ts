import * as Exit from "effect/Exit"
import type { JobId } from "../base/ids.ts"
import { killAfterMillis } from "../context/duration.ts"
import { copyOfJobSlot, noteStart } from "../shm/jobSlot.ts"
import { remoteReceipt, remoteStop } from "../shm/remote.ts"
import { ProxyClaimer, Returns } from "../shm/returns.ts"
import { cannotCross, type Route } from "../task/route.ts"
import type { Dispatch, Pumped } from "./dispatch.ts"
import { expectedMillis, Feed } from "./feed.ts"
import type { Worker } from "./worker.ts"

const TICK_MILLIS = 1
/** A helper thread that has not answered in this long is taken to be suspended, with its process. */
const ANSWER_MILLIS = 100

interface Process {
  readonly feed: Feed
  readonly claimer: ProxyClaimer
}

/**
 * For processes, which cannot reach the control block. The host claims jobs for them and sends them, ahead of time
 * behind tasks that have been short, and recalls those that are cancelled or kept waiting. See `shm/README.md`.
 */
export class PushDispatch implements Dispatch {
  readonly kind = "processes"
  readonly arena: undefined = undefined
  readonly attachAbove: undefined = undefined
  readonly canPoll: boolean = false
  private readonly words: Int32Array
  private readonly pool: Pumped
  private readonly returns: Returns
  private readonly processes: WeakMap<Worker, Process> = new WeakMap()
  private readonly followable: Map<Route, boolean> = new Map()
  private topUp: "unplanned" | "planned" | "due" = "unplanned"
  private isTicking: boolean = false
  /** Those who wait for every recall to be answered. Nothing is sent meanwhile. */
  private awaitingRecalls: Array<() => void> = []

  constructor(words: Int32Array, pool: Pumped) {
    this.words = words
    this.pool = pool
    this.returns = new Returns(words)
  }

  share(): undefined {}

  /** A free process gets its job at once. Those for a busy one wait until the host's current work is done, to share a write. */
  pump(): void {
    const isDue = this.topUp === "due"
    if (isDue) this.topUp = "unplanned"
    if (this.awaitingRecalls.length > 0) return
    const open = this.openProcesses()
    if (open.length === 0) return
    if (isDue || open.some(({ feed }) => feed.size === 0)) return this.deal(open)
    if (this.topUp === "planned") return
    this.topUp = "planned"
    // Some fake timers replace `queueMicrotask` too.
    void Promise.resolve().then(this.onTopUpDue)
  }

  onJobEnd(worker: Worker, jobId: JobId): void {
    const { feed } = this.processOf(worker)
    feed.onJobEnd(jobId)
    // One that reaches a limit of `recycle` says so before its last result.
    if (worker.phase === "retiring" && !this.pool.isMultiplexed) this.requeue(feed.takeFrom(0))
  }

  /** A process that has been sent its next job needs no other chosen for it yet. */
  jobsWanted(workers: number): number {
    const serving = this.servingFeeds()
    const open = serving.filter((feed) => this.hasRoom(feed)).length
    return open + Math.max(0, workers - serving.length)
  }

  onWaiting(worker: Worker, jobId: JobId): void {
    this.processOf(worker).feed.onWaiting(jobId)
  }

  onRetiring(worker: Worker, isDraining: boolean): void {
    const { feed } = this.processOf(worker)
    if (!isDraining) this.requeue(feed.takeFrom(0))
    else if (feed.size > 0) this.recallFrom(feed)
  }

  onLost(worker: Worker): void {
    const { feed } = this.processOf(worker)
    // One that was killed for no task's sake may have sent mail that could not be read, and so have begun any of them.
    if (worker.killed === undefined || worker.killed.task !== undefined) this.requeue(feed.takeFrom(1))
  }

  /** The jobs behind it come back too. They may be cancelled next, and must not start because this one has stopped. */
  recall(jobId: JobId): void {
    for (const feed of this.feeds()) if (feed.has(jobId)) this.recallFrom(feed)
  }

  recallAll(done: () => void): void {
    for (const feed of this.feeds()) if (feed.hasJobBehind) this.recallFrom(feed)
    if (!this.feeds().some((feed) => feed.isRecalling)) return done()
    this.awaitingRecalls.push(done)
    this.pool.host.timer(ANSWER_MILLIS, () => this.pool.host.defer(this.endWait))
  }

  recallStale(): void {
    const now = this.pool.host.now()
    for (const feed of this.feeds()) if (feed.isInDoubt(now) && !this.wouldComeBack(feed)) this.recallFrom(feed)
  }

  requestStop(worker: Worker, jobId: JobId, then: (status: number) => void): void {
    worker.writeRemote(remoteStop(worker.slot, jobId), (status) => {
      if (worker.isGone) return
      then(status)
      this.pool.proceed()
    })
  }

  giveReceipt(worker: Worker, weight: number): void {
    worker.writeRemote(remoteReceipt(worker.slot, weight))
  }

  describeStuck(where: string): string {
    return `a process that was killed${where} has not ended, and has been replaced`
  }

  /** Those that can take a job, and have one to take. */
  private openProcesses(): Array<Process> {
    const open: Array<Process> = []
    for (const worker of this.pool.supervisor.workers) {
      if (!this.isServing(worker)) continue
      const process = this.processOf(worker)
      if (this.hasRoom(process.feed) && !process.feed.isRecalling && process.claimer.seesWork) open.push(process)
    }
    return open
  }

  /** Eviction has to know at once whether the oldest job has started. */
  private hasRoom(feed: Feed): boolean {
    if (this.pool.isMultiplexed) return feed.size === 0 && feed.waiting.size < this.pool.admission.permits.tasksEach
    return feed.size === 0 || (feed.hasRoom && this.pool.admission.settings.whenFull !== "dropOldest")
  }

  /** One job to each in turn, the free ones first, so that jobs start in about the order in which they came. */
  private deal(open: Array<Process>): void {
    const now = this.pool.host.now()
    open.sort((a, b) => a.feed.load - b.feed.load)
    for (let dealt = true; dealt;) {
      dealt = false
      for (const process of open) if (this.hasRoom(process.feed) && this.sendNext(process, now)) dealt = true
    }
    for (const { feed } of open) {
      feed.flush()
      if (feed.hasJobBehind) this.planTick()
    }
  }

  /** The payload stays with its job, which may come back. Returns false if there was no job. */
  private sendNext({ claimer, feed }: Process, now: number): boolean {
    const jobId = claimer.claim()
    if (jobId === 0) return false
    const { captured, header, owner } = this.pool.queue.get(jobId)!
    const job = { jobId, slot: copyOfJobSlot(this.words, jobId), packet: captured!.packet }
    // Near enough: one that has to wait there is recalled.
    noteStart(this.words, jobId, now)
    const runMillis = this.isFollowable(owner.route) ? header!.count * owner.route.runTime.millis : Infinity
    try {
      feed.add(job, expectedMillis(job, runMillis), now)
    } catch (problem) {
      this.pool.calls.complete(jobId, Exit.die(cannotCross(owner.route, "payload", problem)))
    }
    return true
  }

  /** A stream goes at its consumer's pace. A kill that came before a recall's answer might hit the next job. */
  private isFollowable(route: Route): boolean {
    let followable = this.followable.get(route)
    if (followable === undefined) {
      const { killAfter, kind } = route.definition
      this.followable.set(route, (followable = kind !== "stream" && killAfterMillis(killAfter) >= ANSWER_MILLIS))
    }
    return followable
  }

  private readonly onTopUpDue = (): void => {
    this.topUp = "due"
    this.pool.proceed()
  }

  private planTick(): void {
    if (this.isTicking) return
    this.isTicking = true
    // A timer that fell due while the host was busy fires before the results that came meanwhile are read.
    this.pool.host.timer(TICK_MILLIS, () => this.pool.host.defer(this.tick))
  }

  private readonly tick = (): void => {
    this.pool.handleMail()
    this.isTicking = false
    const now = this.pool.host.now()
    for (const feed of this.feeds()) {
      if (feed.isOverdue(now) && !this.wouldComeBack(feed)) this.recallFrom(feed)
      else if (feed.hasJobBehind) this.planTick()
    }
  }

  /** A job behind waiting ones stays while no other process could take it, to be at hand as soon as one of those ends. */
  private wouldComeBack(feed: Feed): boolean {
    if (feed.waiting.size === 0) return false
    const serving = this.servingFeeds()
    return serving.includes(feed) && !serving.some((other) => this.hasRoom(other))
  }

  private recallFrom(feed: Feed): void {
    feed.recall((jobs) => {
      this.requeue(jobs)
      if (jobs.length > 0 && feed.size === 0) this.pool.liveness.probe(feed.worker)
      if (!this.feeds().some((other) => other.isRecalling)) this.endWait()
      this.pool.proceed()
    })
  }

  private readonly endWait = (): void => {
    for (const done of this.awaitingRecalls.splice(0)) done()
  }

  private requeue(jobs: ReadonlyArray<JobId>): void {
    const { calls, queue } = this.pool
    for (const jobId of jobs) if (calls.recalled(jobId)) this.returns.add(queue.get(jobId)!.lane, jobId)
  }

  private feeds(): Array<Feed> {
    return this.pool.supervisor.workers.filter(({ isGone }) => !isGone).map((worker) => this.processOf(worker).feed)
  }

  private servingFeeds(): Array<Feed> {
    return this.feeds().filter(({ worker }) => this.isServing(worker))
  }

  /** A job would only wait behind a broadcast, and be lost if failing that ends the worker. */
  private isServing(worker: Worker): boolean {
    return worker.isInService && !this.pool.broadcasts.awaits(worker)
  }

  private processOf(worker: Worker): Process {
    let process = this.processes.get(worker)
    if (process === undefined) {
      const claimer = new ProxyClaimer(this.words, worker.slot, worker.lane, this.returns)
      this.processes.set(worker, (process = { claimer, feed: new Feed(this.words, worker) }))
    }
    return process
  }
}
