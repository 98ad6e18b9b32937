/** About two wake-ups of a sleeping thread. Spinning for longer could not save more than it costs. */
const SPIN_MILLIS = 0.1
const SLOW_MILLIS = 1
const MAX_SKIPPED = 64

/** Decides whether to poll or to sleep, by whether polling has been paying off. */
export class Spin {
  private toSkip: number = 0
  private penalty: number = 0
  private lastWait: number = Infinity

  get waitsAreShort(): boolean {
    return this.lastWait <= SLOW_MILLIS
  }

  /** How long to poll before sleeping, this time. */
  allowance(): number {
    if (!this.waitsAreShort) return 0
    if (this.toSkip === 0) return SPIN_MILLIS
    this.toSkip--
    return 0
  }

  /** The wait is over after `millis`, of which up to `allowance` was spent polling. */
  waited(millis: number, allowance: number): void {
    this.lastWait = millis
    if (allowance === 0) return
    this.penalty = millis <= allowance ? 0 : Math.min(MAX_SKIPPED, this.penalty * 2 + 1)
    this.toSkip = this.penalty >> 1
  }
}
