/** Who gets a fork, and how many hand-offs a job may waste. It touches no clock or memory, so it can be simulated. */

/** A joiner runs stolen forks on top of its own stack, this many deep. Beyond that it only sleeps. */
export const MOST_HELPING_DEPTH = 16

/** An owner that has had to refuse a thief makes this many forks before it looks again. */
export const FORKS_BETWEEN_LOOKS = 32

/** What a hand-off costs beyond packing the fork: the offer, the claim and the reply. */
const FIXED_COST_MILLIS = 0.002
const WASTE_SHARE = 0.05
/** A job's first hand-offs are not held against it: they run cold code, and nothing is known about its forks yet. */
const FREE_MISSES = 4

/** Keeps the hand-offs that did not pay, on one thread in one job, under 5% of that thread's time. */
export class Ration {
  private freeMisses: number
  private notBefore: number = -Infinity

  /** A task that has been `tiny` is known not to gain from hand-offs, so even its first miss counts. */
  constructor(tiny: boolean = false) {
    this.freeMisses = tiny ? 0 : FREE_MISSES
  }

  allows(now: number): boolean {
    return now >= this.notBefore
  }

  /** `ranFor` is how long the thief worked on the fork; 0 if the owner took it back. */
  settle(now: number, packing: number, ranFor: number): void {
    const cost = packing + FIXED_COST_MILLIS
    if (ranFor >= 2 * cost || this.freeMisses-- > 0) return
    this.notBefore = Math.max(this.notBefore, now) + cost / WASTE_SHARE
  }
}

const LEAST_STREAK = 16

/**
 * A loop that makes many short forks, with many threads idle, would lend each as it is made and do little else. Once that
 * shows, it keeps its forks for a moment or until it joins, so that they can go in batches.
 */
export class Hoard {
  private lends: number = 0
  private lending: number = 0
  private since: number = 0
  private until: number = -Infinity

  holds(now: number): boolean {
    return now < this.until
  }

  /** A fork was lent as it was made. The streak must be longer than the pool, so that some thief has come back. */
  lent(began: number, ended: number, seats: number): void {
    if (this.lends++ === 0) this.since = began
    this.lending += ended - began
    if (this.lends < seats + LEAST_STREAK) return
    if (2 * this.lending > ended - this.since) this.until = ended + this.lending
    this.lends = this.lending = 0
  }

  /** The owner has stopped forking. Returns whether it was hoarding. */
  end(): boolean {
    const was = this.until !== -Infinity
    this.lends = this.lending = 0
    this.until = -Infinity
    return was
  }
}

/** How many of one call's private forks go to a thief at once. One at a time, it would wait for each of the owner's leaves. */
export const batchSize = (siblings: number): number => Math.max(1, siblings >> 1)

/** The first seat after the owner's that wants a fork, or -1. Starting there spreads the owners over the thieves. */
export const chooseThief = (owner: number, seats: number, wants: (seat: number) => boolean): number => {
  for (let step = 1; step < seats; step++) {
    const seat = (owner + step) % seats
    if (wants(seat)) return seat
  }
  return -1
}
