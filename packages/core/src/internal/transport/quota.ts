/** Back-pressure for a worker's reports: its output, logs, spans and metrics. See README.md in this folder. */
import { load, store } from "./atomics.ts"
import { CONDEMNED, JOB, RECEIPTED, seatAt } from "./layout.ts"
import { isLive } from "./offers.ts"
import { awaitBell, bell, ring } from "./sleep.ts"

/** A report weighs 1, and 1 more for each this many bytes. */
const BYTES_PER_WEIGHT = 512
/** A worker may be this far ahead of the host. A job's end is read after its reports, so this also bounds that delay. */
const WINDOW = 512

/** The worker's side. */
export class Quota {
  private sent: number
  private asked: number
  private readonly words: Int32Array
  private readonly seat: number
  private readonly ask: (weight: number) => void
  private readonly window: number

  /** `ask` sends a request for a receipt, behind the reports so far. */
  constructor(words: Int32Array, seat: number, ask: (weight: number) => void, window: number = WINDOW) {
    this.words = words
    this.seat = seat
    this.ask = ask
    this.window = window
    this.sent = this.asked = load(words, seatAt(seat) + RECEIPTED)
  }

  /**
   * Blocks until there is room for a report from the job `author`. A thread whose job has been told to stop never
   * blocks. It has a second window, for what finalizers say; beyond that, this returns false for that job's reports.
   */
  admit(author: number | undefined): boolean {
    const { seat, words } = this
    for (;;) {
      // Pairs with `ring` in `giveReceipt` and `stopJob`: either their writes are seen below, or the wait ends.
      const rung = bell(words, seat)
      const ahead = (this.sent - load(words, seatAt(seat) + RECEIPTED)) | 0
      if (ahead < this.window) return true
      const job = load(words, seatAt(seat) + JOB)
      if (job === CONDEMNED) return false
      if (job !== 0 && !isLive(words, job)) return ahead < 2 * this.window || author !== job
      awaitBell(words, seat, rung, Infinity)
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
export const giveReceipt = (words: Int32Array, seat: number, weight: number): void => {
  store(words, seatAt(seat) + RECEIPTED, weight)
  ring(words, seat)
}
