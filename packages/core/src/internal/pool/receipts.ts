import type { Host } from "../platform.ts"
import type { Worker } from "./worker.ts"

/** How much standard output and error may hold before the workers that add to them are made to wait. */
const MOST_UNWRITTEN_BYTES = 1 << 18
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
  private readonly worker: Worker

  constructor(host: Host, worker: Worker) {
    this.host = host
    this.worker = worker
  }

  /** Runs what deals with one report. */
  watch(handle: () => void): void {
    const before = this.host.unwritten()
    handle()
    this.congested ||= this.host.unwritten() > Math.max(before, MOST_UNWRITTEN_BYTES)
  }

  /** `entry` is the job that the worker was in when it asked, or 0. */
  request(weight: number, entry: number): void {
    this.askedWhileIdle = entry === 0
    const isLooking = this.withheld !== undefined
    this.withheld = weight
    if (!isLooking) this.look()
  }

  private readonly look = (): void => {
    const { host, worker } = this
    // Its seat may be another's by now.
    if (worker.isGone) return
    // A worker that has a time limit must not be killed for a wait that is the host's doing. A process has one too if it
    // is blocked between jobs, and so knows nothing of a job that has been sent to it and cancelled.
    const isPressed = worker.phase !== "ready" || (this.askedWhileIdle && worker.isStopping)
    this.congested &&= !isPressed && host.unwritten() > MOST_UNWRITTEN_BYTES
    if (this.congested) return void host.timer(LOOK_MILLIS, this.look)
    worker.giveReceipt(this.withheld!)
    this.withheld = undefined
  }
}
