import { load } from "../transport/atomics.ts"
import * as L from "../transport/layout.ts"
import { awaitBell, bell } from "../transport/sleep.ts"

const WORTH_IT_MILLIS = 1
const WAIT_SHARE = 0.05
const MOST_WAIT_MILLIS = 1
const NAP_MILLIS = 0.02

/**
 * A thief that has just finished a long fork, and has not yet asked for another. Its joiner is often first to go on,
 * and would then strand its next fork behind a long leaf. So the joiner waits, for a small share of what it gained.
 */
export class Returning {
  private readonly words: Int32Array
  private readonly thief: number
  private readonly entry: number
  private readonly steals: number
  private readonly until: number

  constructor(words: Int32Array, thief: number, entry: number, until: number) {
    this.words = words
    this.thief = L.seatAt(thief)
    this.entry = entry
    this.steals = words[this.thief + L.STEALS]
    this.until = until
  }

  static after(ranFor: number, words: Int32Array, thief: number, entry: number, now: number): Returning | undefined {
    if (ranFor < WORTH_IT_MILLIS) return undefined
    return new Returning(words, thief, entry, now + Math.min(MOST_WAIT_MILLIS, ranFor * WAIT_SHARE))
  }

  /** Naps rather than spins, because the thief may be waiting for this very processor. */
  await(seat: number, now: () => number): void {
    while (now() < this.until && !this.isSettled) awaitBell(this.words, seat, bell(this.words, seat), NAP_MILLIS)
  }

  /** Whether it has asked for a fork, or found other work. */
  private get isSettled(): boolean {
    const { thief, words } = this
    const job = load(words, thief + L.JOB)
    return (
      load(words, thief + L.WANT) !== 0 || words[thief + L.STEALS] !== this.steals || (job !== 0 && job !== this.entry)
    )
  }
}
