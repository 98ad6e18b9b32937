import type { JobId } from "../base/ids.ts"
import type { Host } from "../base/platform.ts"
import { isLive } from "../shm/jobSlot.ts"
import type { Dispatch } from "./dispatch.ts"
import type { Worker } from "./worker.ts"

/** How much standard output and error may hold before the workers that add to them are made to wait. */
const MAX_UNWRITTEN_BYTES = 1 << 18
const LOOK_MILLIS = 2

/**
 * Lets one worker go on reporting, as fast as its reports leave the host. Its mail is read whatever happens to them,
 * so that results and stops never wait for a slow pipe.
 */
export class Receipts {
  /** Its reports are piling up in the host's output. Those that go elsewhere are no reason to hold it back. */
  private congested: boolean = false
  private withheld: number | undefined = undefined
  private askedWhileIdle: boolean = false
  private readonly host: Host
  private readonly words: Int32Array
  private readonly dispatch: Dispatch
  private readonly worker: Worker

  constructor(host: Host, words: Int32Array, dispatch: Dispatch, worker: Worker) {
    this.words = words
    this.dispatch = dispatch
    this.host = host
    this.worker = worker
  }

  /** Runs what deals with one report. */
  watch(handle: () => void): void {
    const before = this.host.unwritten()
    handle()
    this.congested ||= this.host.unwritten() > Math.max(before, MAX_UNWRITTEN_BYTES)
  }

  /** `jobId` is the job that the worker was in when it asked, or 0. */
  request(weight: number, jobId: JobId): void {
    this.askedWhileIdle = jobId === 0
    const isLooking = this.withheld !== undefined
    this.withheld = weight
    if (!isLooking) this.look()
  }

  private readonly look = (): void => {
    const { host, worker } = this
    // Its worker slot may be another's by now.
    if (worker.isGone) return
    // A worker that has a time limit must not be killed for a wait that is the host's doing. A process has one too if
    // it is blocked between jobs, and so knows nothing of a job that has been sent to it and cancelled.
    const isPressed =
      worker.phase !== "ready" || (this.askedWhileIdle && worker.job !== 0 && !isLive(this.words, worker.job))
    this.congested &&= !isPressed && host.unwritten() > MAX_UNWRITTEN_BYTES
    if (this.congested) return void host.timer(LOOK_MILLIS, this.look)
    this.dispatch.giveReceipt(worker, this.withheld!)
    this.withheld = undefined
  }
}
