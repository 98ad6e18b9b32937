/** The one owner of a call's state. Each public method is a transition; docs/architecture.md has the diagram. */
import * as Cause from "effect/Cause"
import * as Exit from "effect/Exit"
import type { Ending } from "../admission/admission.ts"
import type { JobId, Lane, WorkerSlot } from "../base/ids.ts"
import type { Loss } from "../base/platform.ts"
import type { PoolCore } from "../lifecycle/poolCore.ts"
import type { AnyExit } from "../lifecycle/submission.ts"
import { workerLost } from "../pool/losses.ts"
import { SHARED_LANES } from "../shm/controlBlock.ts"
import { millisSinceStart, stopJob } from "../shm/jobSlot.ts"
import { claimant } from "../shm/lanes.ts"
import type { Header } from "../shm/mailbox.ts"
import type { Route } from "../task/route.ts"
import { cannotCross } from "../task/route.ts"
import type { Writer } from "../wire/writer.ts"
import type { CallRecord } from "./call.ts"
import { type Call, type CallOwner } from "./call.ts"
import { capture } from "./capture.ts"
import type { JobQueue, QueuedJob } from "./jobQueue.ts"
import { KeyLanes } from "./keyLanes.ts"
import type { Reruns } from "./reruns.ts"
import { Throttling } from "./throttling.ts"

/** With this many calls queued, the host is likely to publish more at once. */
const BURST_QUEUED = 16

export type Timing = Pick<Header, "count" | "startedAt" | "endedAt">

/** Follows a job that has been told to stop, until it has. */
export interface StopWatcher {
  watch(jobId: JobId, route: Route): void
  unwatch(jobId: JobId): void
}

const isQueued = ({ phase }: Call): boolean => phase === "dispatched" || phase === "postponed"

export class CallTable implements CallOwner {
  readonly reruns: Reruns
  readonly keys: KeyLanes
  readonly throttling: Throttling
  private readonly core: PoolCore
  private readonly words: Int32Array
  private readonly queue: JobQueue<CallRecord>
  private readonly watcher: StopWatcher
  private readonly makeWriter: () => Writer
  /** A getter in a payload may itself call the pool, so this is absent while it is in use. */
  private writer: Writer | undefined = undefined
  private isCatchingUp: boolean = false

  constructor(
    core: PoolCore,
    words: Int32Array,
    queue: JobQueue<CallRecord>,
    watcher: StopWatcher,
    reruns: Reruns,
    makeWriter: () => Writer
  ) {
    this.core = core
    this.words = words
    this.queue = queue
    this.watcher = watcher
    this.reruns = reruns
    this.keys = new KeyLanes(core.admission)
    this.throttling = new Throttling(core.admission, queue, words)
    this.makeWriter = makeWriter
  }

  get(jobId: JobId): Call | undefined {
    return this.queue.get(jobId)?.owner
  }

  /** The calls whose jobs are in the control block. */
  published(): Array<Call> {
    return this.queue.published().map((job) => job.owner)
  }

  /** Those of them that no worker has claimed. */
  unclaimed(): Array<CallRecord> {
    return this.queue.published().flatMap(({ id, owner }) => (claimant(this.words, id) < 0 ? [owner] : []))
  }

  /** The calls whose jobs a worker has claimed. A job whose claimant has gone is nobody's. */
  claimedBy(workerSlot: WorkerSlot): Array<CallRecord> {
    return this.queue.published().flatMap(({ id, owner }) => (this.claimantOf(id) === workerSlot ? [owner] : []))
  }

  claimantOf(jobId: JobId): WorkerSlot {
    return this.queue.get(jobId)?.owner.damage?.orphaned ? -1 : claimant(this.words, jobId)
  }

  /** How many workers have claimed a job, and how many jobs wait for nothing but a worker's claim. */
  countRunning(laneOf: (claimer: WorkerSlot) => Lane | undefined): number {
    const busy = new Set<Lane | undefined>()
    let unclaimed = 0
    for (const { id, lane, owner } of this.queue.published()) {
      if (owner.phase === "released") continue
      const claimer = claimant(this.words, id)
      if (claimer >= 0) busy.add(laneOf(claimer))
      else if (lane >= SHARED_LANES) busy.add(lane)
      else unclaimed++
    }
    return busy.size + unclaimed
  }

  /**
   * Pending to dispatched: admission has accepted it. Throws if its payload cannot cross. With no room for more bytes
   * it is postponed instead, and this returns false.
   */
  dispatch(call: CallRecord): boolean {
    this.throttling.update()
    const job = (call.job = this.queue.open(call))
    job.awaitsPermit = this.throttling.isOn
    if (this.queue.budget.postpone(job)) {
      call.phase = "postponed"
      return false
    }
    try {
      this.capture(call)
      return true
    } catch (problem) {
      call.phase = "settled"
      this.queue.release(job)
      throw cannotCross(call.route, "payload", problem)
    }
  }

  onPermit(call: CallRecord): void {
    this.throttling.onPermit(call)
  }

  /** Postponed to dispatched, for as many calls as there is room for. */
  dispatchPostponed(): void {
    if (this.isCatchingUp) return
    this.isCatchingUp = true
    const next = (): CallRecord | undefined => this.throttling.overdrawn.shift() ?? this.queue.budget.next()?.owner
    for (let call = next(); call !== undefined; call = next()) {
      if (call.phase !== "postponed") continue
      try {
        this.capture(call)
        if ((call as Call).phase === "dispatched") call.onCaptured()
      } catch (problem) {
        if (this.withdraw(call)) call.settle("failed", Exit.die(cannotCross(call.route, "payload", problem)))
      }
    }
    this.isCatchingUp = false
  }

  /** To settled, unless a worker has claimed it. Whoever asks then tells admission and the caller. */
  withdraw(call: CallRecord): boolean {
    if (call.phase !== "pending" && !(isQueued(call) && this.queue.withdraw(call.job!))) return false
    call.phase = "settled"
    return true
  }

  /** Dispatched to stopping. Whatever the job gives from now on is discarded. */
  stop(call: CallRecord): void {
    if (call.phase === "dispatched") call.phase = "stopping"
    this.watcher.watch(call.job!.id, call.route)
  }

  stopAll(): void {
    for (const job of this.queue.published()) this.stop(job.owner)
  }

  /** Stopping to released: the caller goes on. The job keeps its slot and its key until it ends. */
  release(jobId: JobId): void {
    const call = this.queue.get(jobId)!.owner
    const isLost = call.phase === "dispatched" && call.damage !== undefined && !this.reruns.isDue(call)
    if (!isLost && call.phase !== "stopping") return
    this.timeUnfinished(call)
    if (isLost) call.settle("failed", this.lost(call))
    else call.settle(this.core.admission.interruption(call, true), Exit.failCause(Cause.interrupt()))
    call.phase = "released"
    if (call.key !== undefined) this.keys.onAbandoned(call.key)
  }

  /** The job has ended on every thread. With no `exit`, it was stopped. */
  complete(jobId: JobId, exit: AnyExit | undefined, timing?: Timing): void {
    const call = this.queue.get(jobId)?.owner
    if (call === undefined) return
    if (call.phase === "released") return this.close(call)
    if (call.damage !== undefined && this.reruns.isDue(call)) return this.rerun(call)
    const { admission } = this.core
    const result = call.phase === "stopping" ? undefined : call.damage ? this.lost(call) : exit
    if (result?._tag === "Success" && call.batch !== undefined) return this.completeBatch(call, result, timing!)
    const ending =
      result === undefined ? admission.interruption(call, true) : result._tag === "Success" ? "completed" : "failed"
    if (timing !== undefined && admission.permits.tasksEach > 1) call.grantedAt = timing.startedAt
    if (timing === undefined) this.timeUnfinished(call)
    else if (call.samples > 0) admission.time(call, ending, timing.startedAt, timing.endedAt)
    if (ending === "failed" && call.batch !== undefined)
      admission.counters.countBatched(call, "failed", call.batch.affected - 1)
    this.settle(call, ending, result ?? Exit.failCause(Cause.interrupt()))
  }

  /** While a job waited it had one of its worker's places, and not the whole worker. */
  noteWaited(jobId: JobId, millis: number): void {
    const share = this.queue.get(jobId)?.owner.share
    if (share !== undefined) share.discount = millis * (1 - 1 / this.core.admission.permits.tasksEach)
  }

  /** A worker found that the call's deadline had passed, and did not start it. */
  expire(jobId: JobId): void {
    const call = this.queue.get(jobId)?.owner
    if (call !== undefined) this.settle(call, "expired", Exit.fail(this.core.rejected("expired", call.deadline)))
  }

  /** A job that was sent to a process will not start there. Stopping to settled; returns true if it is still wanted. */
  recalled(jobId: JobId): boolean {
    const call = this.queue.get(jobId)?.owner
    if (call === undefined || call.phase === "dispatched") return call !== undefined
    this.settle(call, this.core.admission.interruption(call, false), Exit.failCause(Cause.interrupt()))
    return false
  }

  /** Fails each call that no worker has claimed and for whose lane `failureOf` gives an Exit. Returns how many. */
  failUnclaimed(failureOf: (route: Route, lane: Lane) => AnyExit | undefined): number {
    const { holders, queue } = this.core.admission
    let failed = 0
    for (const call of [...queue.toArray(), ...holders.toArray()] as Array<CallRecord>) {
      const exit = isQueued(call) ? failureOf(call.route, call.job!.lane) : undefined
      if (exit === undefined || !this.withdraw(call)) continue
      call.settle("failed", exit)
      failed++
    }
    return failed
  }

  /**
   * A worker has gone while it was in the job `current`. That and the jobs that it had claimed are stopped, and fail
   * or run again once their other threads have left them; `onSettled` is called when all have. Returns how many there are.
   */
  loseWorker(workerSlot: WorkerSlot, current: JobId, loss: Loss, vacate: () => void, onSettled: () => void): number {
    const isClaimed = ({ id }: QueuedJob<CallRecord>): boolean => claimant(this.words, id) === workerSlot
    const jobs = this.queue.published().filter((job) => job.id === current || isClaimed(job))
    let unsettled = jobs.length
    for (const job of jobs) {
      const damage = (job.owner.damage ??= { loss, orphaned: false, listeners: [] })
      damage.orphaned ||= isClaimed(job)
      damage.listeners.push(() => --unsettled === 0 && onSettled())
      if (this.reruns.isDue(job.owner)) this.queue.holdLane(job)
      stopJob(this.words, job.id)
    }
    // Only now, or a joiner would take the loss of its fork for the fork's own outcome.
    vacate()
    for (const { id, owner } of jobs) this.watcher.watch(id, owner.route)
    if (jobs.length === 0) onSettled()
    return jobs.length
  }

  /** No worker is in a job that was told to stop. */
  onDeserted(jobId: JobId): void {
    if (this.queue.get(jobId)?.owner.damage?.orphaned) this.complete(jobId, undefined)
  }

  /** The pool's grace is over, and its workers are being killed. */
  abandonAll(): void {
    for (const { id, owner } of this.queue.published()) {
      if (owner.damage !== undefined && this.reruns.isDue(owner)) owner.phase = "stopping"
      this.complete(id, undefined)
    }
  }

  /** Its buffer may have grown to megabytes. */
  dropWriter(): void {
    this.writer = undefined
  }

  private capture(call: CallRecord): void {
    const writer = this.writer ?? this.makeWriter()
    this.writer = undefined
    try {
      const header = capture(call, writer, this.core.admission.queue.size >= BURST_QUEUED)
      // A getter in the payload may have had the call withdrawn.
      if (call.phase === "settled") return
      if (call.phase === "postponed") this.queue.budget.remove(call.job!)
      this.queue.add(call.job!, header, writer)
      call.phase = "dispatched"
    } finally {
      call.payload = undefined
      writer.clear()
      this.writer = writer
    }
  }

  /** The call stays dispatched, with its permit, and its job is queued again. */
  private rerun(call: CallRecord): void {
    const { listeners } = call.damage!
    call.damage = undefined
    this.watcher.unwatch(call.job!.id)
    this.reruns.requeue(call)
    for (const listener of listeners) listener()
  }

  /** Its worker will report no times, and these are the slowest calls of all. */
  private timeUnfinished(call: CallRecord): void {
    if (call.samples === 0) return
    const { admission, now } = this.core
    const millis = millisSinceStart(this.words, call.job!.id, now)
    if (millis === 0) return
    const endedAt = now()
    admission.time(call, "cancelled", Math.max(call.submittedAt, endedAt - millis), endedAt)
  }

  private lost(call: CallRecord): AnyExit {
    this.reruns.spareUnbegun(call)
    return workerLost(call.route, call.damage!.loss, call.attempts)
  }

  /** Its ticket stands for one of its payloads, and the others are counted beside that. */
  private completeBatch(call: CallRecord, exit: AnyExit, { count, endedAt, startedAt }: Timing): void {
    const { admission } = this.core
    const failed = call.batch!.failures?.size ?? 0
    // Payloads that fail say how large a batch can be, as the others do.
    if (call.samples > 0)
      admission.time(call, call.batch!.settles || failed === 0 ? "completed" : "failed", startedAt, endedAt, count)
    admission.counters.countBatched(call, "completed", count - Math.max(1, failed))
    admission.counters.countBatched(call, "failed", Math.max(0, failed - 1))
    this.settle(call, failed === 0 ? "completed" : "failed", exit)
  }

  private settle(call: CallRecord, ending: Ending, exit: AnyExit): void {
    const hasCaller = call.phase !== "released"
    this.close(call)
    if (hasCaller) call.settle(ending, exit)
  }

  private close(call: CallRecord): void {
    const job = call.job!
    if (call.phase !== "dispatched" || call.damage !== undefined) this.watcher.unwatch(job.id)
    if (call.phase === "released" && call.key !== undefined) this.keys.onAbandonedEnded(call.key)
    call.phase = "settled"
    this.queue.release(job)
    this.throttling.onClosed(call)
    if (call.damage !== undefined) for (const listener of call.damage.listeners) listener()
  }
}
