/** Who gets a fork, and how many hand-offs a job may waste. It touches no clock or memory, so it can be simulated. */
import type { WorkerSlot } from "../base/ids.ts"

/** A joiner runs stolen forks on top of its own stack, this many deep. Beyond that it only sleeps. */
export const MAX_HELPING_DEPTH = 16

/** An owner that has had to refuse a thief makes this many forks before it looks again. */
export const FORKS_BETWEEN_LOOKS = 32

/** What a hand-off costs beyond packing the fork: the offer, the claim and the reply. */
const FIXED_COST_MILLIS = 0.002
const WASTE_SHARE = 0.05
/** A job's first hand-offs are not held against it: they run cold code, and nothing is known about its forks yet. */
const FREE_MISSES = 4

/** Keeps the hand-offs that did not pay, on one thread in one job, under 5% of that thread's time. */
export class StealBudget {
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

const MIN_STREAK = 16

/**
 * A loop that makes many short forks, with many threads idle, would offerFork each as it is made and do little else.
 * Once that shows, it keeps its forks for a moment or until it joins, so that they can go in batches.
 */
export class ForkBatcher {
  private offers: number = 0
  private offering: number = 0
  private since: number = 0
  private until: number = -Infinity

  holds(now: number): boolean {
    return now < this.until
  }

  /** A fork was offered as it was made. The streak must be longer than the pool, so that some thief has come back. */
  offered(began: number, ended: number, workerSlots: number): void {
    if (this.offers++ === 0) this.since = began
    this.offering += ended - began
    if (this.offers < workerSlots + MIN_STREAK) return
    if (2 * this.offering > ended - this.since) this.until = ended + this.offering
    this.offers = this.offering = 0
  }

  /** The owner has stopped forking. Returns whether it was holding its forks back. */
  end(): boolean {
    const was = this.until !== -Infinity
    this.offers = this.offering = 0
    this.until = -Infinity
    return was
  }
}

/**
 * How many of one call's private forks go to a thief at once. One at a time, it would wait for each of the owner's
 * leaves.
 */
export const batchSize = (siblings: number): number => Math.max(1, siblings >> 1)

/**
 * The first worker slot after the owner's that wants a fork, or -1. Starting there spreads the owners over the thieves.
 */
export const chooseThief = (owner: number, workerSlots: number, wants: (workerSlot: WorkerSlot) => boolean): number => {
  for (let step = 1; step < workerSlots; step++) {
    const workerSlot = (owner + step) % workerSlots
    if (wants(workerSlot)) return workerSlot
  }
  return -1
}
