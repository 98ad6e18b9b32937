/** Workers take queued jobs by themselves, in order. While admission has to choose each, this keeps the rest from them. */
import type { Admission } from "../admission/admission.ts"
import { QUEUED } from "../admission/ticket.ts"
import { claimant } from "../shm/lanes.ts"
import type { CallRecord } from "./call.ts"
import type { JobQueue } from "./jobQueue.ts"
import type { Positions } from "./positions.ts"

export class Throttling {
  /** Whether a job needs a permit to be published. */
  isOn: boolean = false
  /** Set if it is not one for each worker. See `Dispatch`. */
  jobsWanted: ((workers: number) => number) | undefined = undefined
  /** Postponed calls that have permits. The jobs that fill the budget may have none, and so would never make room. */
  readonly overdrawn: Array<CallRecord> = []
  /** Keyed calls that have given their permits back, and the calls that their workers are busy with. */
  private readonly parked: Map<CallRecord, CallRecord> = new Map()
  /** Where workers hold several jobs: those that have permits, and may not have been claimed. */
  private readonly offered: Set<CallRecord> = new Set()
  private readonly words: Int32Array
  private readonly admission: Admission
  private readonly queue: JobQueue<CallRecord>

  constructor(admission: Admission, queue: JobQueue<CallRecord>, words: Int32Array) {
    admission.throttle.isBackedUp = () => admission.permits.tasksEach > 1 && this.isBackedUp()
    this.words = words
    this.admission = admission
    this.queue = queue
  }

  /** Call it before a job is added, and after admission has done anything. */
  update(): void {
    const { holders, queue, throttle } = this.admission
    if (throttle.isOn === this.isOn) return
    this.isOn = throttle.isOn
    const calls = queue.toArray() as Array<CallRecord>
    if (!throttle.isOn) {
      const jobs = calls.map((call) => call.job!).sort((a, b) => a.order - b.order)
      return jobs.forEach((job) => job.awaitsPermit && this.queue.permit(job))
    }
    // One that is blocked and first in its line has given up its permit, and is left to its worker.
    const jobs = calls.filter((call) => !call.isBlocked || (call.line?.head ?? call) !== call).map((call) => call.job!)
    // From the back, or a worker could pass over one job of a key and claim the next.
    for (const job of jobs.sort((a, b) => b.order - a.order)) this.queue.holdBack(job)
    for (const call of holders.toArray() as Array<CallRecord>) if (call.phase === "postponed") this.overdrawn.push(call)
  }

  onPermit(call: CallRecord): void {
    this.queue.permit(call.job!)
    if (this.admission.permits.tasksEach > 1 && !call.place && !call.streams) this.offered.add(call)
    if (call.phase === "postponed") this.overdrawn.push(call)
  }

  /** Workers may have claimed jobs since admission last asked. */
  refill(): void {
    const { permits, queue, waiters } = this.admission
    const mayHaveWaited = this.offered.size > 0 || (this.isOn && permits.tasksEach > 1 && queue.size + waiters.size > 0)
    if (mayHaveWaited && !this.isBackedUp()) this.admission.advance()
  }

  /** Frees the permits of keyed calls whose workers are busy with others. */
  freeIdlePermits(positions: Positions): void {
    const { admission, queue } = this
    for (const call of admission.holders.toArray() as Array<CallRecord>) {
      const running = call.place && positions.workerOf(call.place.lane)?.job
      if (!running || running === call.job!.id || call.phase !== "dispatched") continue
      if (this.isOn) {
        const obstacle = queue.get(running)?.owner
        if (obstacle === undefined || !queue.holdBack(call.job!)) continue
        this.parked.set(call, obstacle)
        admission.throttle.rate?.refund(call.grantedAt)
      }
      admission.block(call)
    }
  }

  /** Its job has left its workers. Call it before its permit is passed on. */
  onClosed(call: CallRecord): void {
    if (this.parked.size === 0) return
    for (const [waiting, obstacle] of this.parked) {
      if (obstacle !== call && waiting.state === QUEUED) continue
      this.parked.delete(waiting)
      if (waiting !== call && waiting.state === QUEUED) this.admission.unblock(waiting)
    }
  }

  private isBackedUp(): boolean {
    for (const call of this.offered)
      if (call.phase === "settled" || (call.job!.id !== 0 && claimant(this.words, call.job!.id) >= 0))
        this.offered.delete(call)
    const { permits, workersForNext } = this.admission
    return this.offered.size >= (this.jobsWanted?.(workersForNext) ?? Math.max(1, permits.count))
  }
}
