/** Back-pressure for a worker's reports: its output, logs, spans and metrics. See README.md in this folder. */
import type { WorkerSlot } from "../base/ids.ts"
import { load, store } from "./atomics.ts"
import { isLive } from "./jobSlot.ts"
import { CONDEMNED, JOB, RECEIPTED, workerSlotAt } from "./layout.ts"
import { parkOn, unpark, wakeCountOf } from "./parking.ts"

/** A report weighs 1, and 1 more for each this many bytes. */
const BYTES_PER_WEIGHT = 512
/**
 * A worker may be this far ahead of the host. A job's end is read after its reports, so this also bounds that delay.
 */
const WINDOW = 512

/** The worker's side. */
export class Quota {
  private sent: number
  private asked: number
  private readonly words: Int32Array
  private readonly workerSlot: WorkerSlot
  private readonly ask: (weight: number) => void
  private readonly window: number

  /** `ask` sends a request for a receipt, behind the reports so far. */
  constructor(words: Int32Array, workerSlot: WorkerSlot, ask: (weight: number) => void, window: number = WINDOW) {
    this.words = words
    this.workerSlot = workerSlot
    this.ask = ask
    this.window = window
    this.sent = this.asked = load(words, workerSlotAt(workerSlot) + RECEIPTED)
  }

  /**
   * Blocks until there is room for a report from the job `author`. A thread whose job has been told to stop never
   * blocks. It has a second window, for what finalizers say; beyond that, this returns false for that job's reports.
   */
  admit(author: number | undefined): boolean {
    const { workerSlot, words } = this
    for (;;) {
      // Pairs with `unpark` in `giveReceipt` and `stopJob`: either their writes are seen below, or the wait ends.
      const wakeCount = wakeCountOf(words, workerSlot)
      const ahead = (this.sent - load(words, workerSlotAt(workerSlot) + RECEIPTED)) | 0
      if (ahead < this.window) return true
      const job = load(words, workerSlotAt(workerSlot) + JOB)
      if (job === CONDEMNED) return false
      if (job !== 0 && !isLive(words, job)) return ahead < 2 * this.window || author !== job
      parkOn(words, workerSlot, wakeCount, Infinity)
    }
  }

  /** A report of this size has been sent. */
  spend(bytes: number): void {
    this.sent = (this.sent + 1 + Math.floor(bytes / BYTES_PER_WEIGHT)) | 0
    // Less than a window is ever left unasked for, so a worker that blocks always has a receipt coming.
    if (((this.sent - this.asked) | 0) >= this.window / 4) this.ask((this.asked = this.sent))
  }
}

/** Host only: answers a request for a receipt. */
export const giveReceipt = (words: Int32Array, workerSlot: WorkerSlot, weight: number): void => {
  store(words, workerSlotAt(workerSlot) + RECEIPTED, weight)
  unpark(words, workerSlot)
}
