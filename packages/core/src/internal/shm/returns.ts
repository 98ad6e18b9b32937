/** Jobs that the host claimed for a process and has taken back. In such a pool only the host touches the lanes. */
import type { JobId, Lane, WorkerSlot } from "../base/ids.ts"
import { serialOf } from "./jobSlot.ts"
import { Claimer } from "./lanes.ts"
import { jobSlotAt, SHARED_LANES, STATE } from "./layout.ts"

/** They wait in front of their lanes, which may have filled up meanwhile. */
export class Returns {
  private readonly words: Int32Array
  /** Newest first. No list is empty. */
  private readonly byLane: Map<Lane, Array<JobId>> = new Map()

  constructor(words: Int32Array) {
    this.words = words
  }

  has(lane: Lane): boolean {
    return this.byLane.size > 0 && this.byLane.has(lane)
  }

  /** The job is queued again, in the order in which it was published, and can be withdrawn. */
  add(lane: Lane, jobId: JobId): void {
    const { words } = this
    const jobs = (this.byLane.get(lane) ?? []).filter((other) => words[jobSlotAt(other) + STATE] === other)
    const at = jobs.findLastIndex((other) => ((serialOf(words, other) - serialOf(words, jobId)) | 0) > 0)
    jobs.splice(at + 1, 0, jobId)
    words[jobSlotAt(jobId) + STATE] = jobId
    this.byLane.set(lane, jobs)
  }

  /** Takes the oldest from a lane that has some. Returns 0 if that has been withdrawn. */
  claim(lane: Lane, workerSlot: WorkerSlot): JobId {
    const jobs = this.byLane.get(lane)!
    const jobId = jobs.pop()!
    if (jobs.length === 0) this.byLane.delete(lane)
    if (this.words[jobSlotAt(jobId) + STATE] !== jobId) return 0
    this.words[jobSlotAt(jobId) + STATE] = -workerSlot - 1
    return jobId
  }
}

/** Claims on behalf of a process. */
export class ProxyClaimer extends Claimer {
  private readonly returns: Returns

  constructor(words: Int32Array, workerSlot: WorkerSlot, lane: Lane, returns: Returns) {
    super(words, workerSlot, lane)
    this.returns = returns
  }

  get seesWork(): boolean {
    return this.seemsOccupied() !== 0
  }

  protected override claimFrom(lane: Lane): JobId {
    return this.returns.has(lane) ? this.returns.claim(lane, this.workerSlot) : super.claimFrom(lane)
  }

  protected override seemsOccupied(): number {
    let occupied = super.seemsOccupied() | (this.returns.has(this.lane) ? 1 : 0)
    for (let lane = 0; lane < SHARED_LANES; lane++) if (this.returns.has(lane)) occupied |= 2 << lane
    return occupied
  }
}
