import type { WorkerSlot } from "../base/ids.ts"
import { setKillMask } from "../shm/workerSlot.ts"

/**
 * Publishes whether the thread's job is somewhere that it must not be killed: a wait for another thread, or an
 * uninterruptible region. The host cannot ask, because the thread may be in a loop.
 */
export class KillMask {
  private readonly words: Int32Array
  private readonly workerSlot: WorkerSlot
  private holds: number = 0

  constructor(words: Int32Array, workerSlot: WorkerSlot) {
    this.words = words
    this.workerSlot = workerSlot
  }

  hold(): void {
    if (this.holds++ === 0) setKillMask(this.words, this.workerSlot, true)
  }

  release(): void {
    if (--this.holds === 0) setKillMask(this.words, this.workerSlot, false)
  }

  /** The job has ended. A stack overflow may have kept it from releasing what it held. */
  reset(): void {
    if (this.holds > 0) setKillMask(this.words, this.workerSlot, false)
    this.holds = 0
  }
}
