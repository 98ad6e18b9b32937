/** One worker's way from running out of work to having some again. See README.md in this folder. */
import { Rota } from "../admission/priority.ts"
import { load } from "./atomics.ts"
import { claim, hasJobFor, hasSharedJob, isOccupied, seemsOccupied } from "./lanes.ts"
import { DOZER, laneHead, SHARED_LANES, SPINNER } from "./layout.ts"
import { DECIDING, hasOffer, startWanting, stopDeciding, stopWanting } from "./offers.ts"
import { awaitBell, bell, dismissDozer, fallAsleep, leaveRole, takeRole, wakeUp } from "./sleep.ts"
import { Spin } from "./spin.ts"

const DOZE_MILLIS = 1
const BURST_PAUSE_MILLIS = 0.015

/** What `rest` did. After `PARKED` the worker returns to its event loop until its bell rings. */
const AWAKE = 0
export const DOZED = 1
export const PARKED = 2

export class Idler {
  private readonly words: Int32Array
  private readonly seat: number
  private readonly lane: number
  private readonly now: () => number
  private readonly rota: Rota = new Rota(SHARED_LANES + 1)
  private readonly spin: Spin = new Spin()
  private idleSince: number | undefined = undefined
  private allowance: number = 0
  /** Reading the clock costs more than looking at the lanes. */
  private readonly looksPerReading: number = 32
  private claimsSeen: number = 0

  constructor(words: Int32Array, seat: number, lane: number, now: () => number) {
    this.words = words
    this.seat = seat
    this.lane = lane
    this.now = now
  }

  /** Claims a job. Its own lane goes first, and the rota keeps that from starving the others. Returns 0 for none. */
  claim(): number {
    for (let occupied = this.seemsOccupied(); occupied !== 0; occupied = this.seemsOccupied()) {
      const picked = this.rota.pick(occupied)
      const entry = claim(this.words, picked === 0 ? this.lane : picked - 1, this.seat)
      if (entry !== 0) return entry
    }
    return 0
  }

  /** Waits for work in the cheapest way that has been paying off. `rise` must follow before any work is begun. */
  rest(time: number, inBurst: boolean = false): number {
    const { seat, words } = this
    startWanting(words, seat, 0)
    if (this.idleSince === undefined) {
      this.idleSince = time
      this.claimsSeen = this.claims()
      this.allowance = this.spin.allowance()
      if (this.allowance > 0 && this.poll(time, inBurst)) return AWAKE
    }
    const rung = bell(words, seat)
    const dozes = this.othersAreBusy() && takeRole(words, DOZER, seat)
    if (!dozes) dismissDozer(words)
    const asleep = fallAsleep(words, seat, this.hasWork)
    if (!dozes) return asleep ? PARKED : AWAKE
    if (asleep) awaitBell(words, seat, rung, DOZE_MILLIS)
    leaveRole(words, DOZER, seat)
    wakeUp(words, seat)
    return DOZED
  }

  /**
   * The worker leaves for one turn of its event loop. With a job queued that another may take, it stays undecided.
   * `rise` must follow.
   */
  stepOut(): void {
    if (isOccupied(this.words, this.lane)) stopDeciding(this.words, this.seat)
    else if (!hasSharedJob(this.words)) startWanting(this.words, this.seat, 0)
  }

  /** Returns the ref of a fork that was offered during the rest and must now be run, or 0. */
  rise(wasParked: boolean): number {
    if (wasParked) wakeUp(this.words, this.seat)
    return stopWanting(this.words, this.seat, DECIDING)
  }

  /** The worker has something to do. */
  foundWork(time: number): void {
    if (this.idleSince === undefined) return
    this.spin.waited(time - this.idleSince, this.allowance)
    this.idleSince = undefined
  }

  private poll(from: number, inBurst: boolean): boolean {
    if (!takeRole(this.words, SPINNER, this.seat)) {
      this.allowance = 0
      return false
    }
    let found = false
    const until = from + this.allowance
    // Looking now would take the lane's cache lines from the host for each job that it publishes.
    if (inBurst) while (this.now() < from + BURST_PAUSE_MILLIS);
    do {
      for (let look = 0; look < this.looksPerReading && !found; look++) {
        found = this.seemsOccupied() !== 0 || hasOffer(this.words, this.seat)
      }
    } while (!found && this.now() < until)
    leaveRole(this.words, SPINNER, this.seat)
    return found
  }

  /** Whether other workers are taking jobs so fast that waking this one for each would cost more than it gives. */
  private othersAreBusy(): boolean {
    const seen = this.claimsSeen
    this.claimsSeen = this.claims()
    return load(this.words, SPINNER) !== 0 || ((this.claimsSeen - seen) | 0) > 8
  }

  private claims(): number {
    let claims = 0
    for (let lane = 0; lane < SHARED_LANES; lane++) claims += this.words[laneHead(lane)]
    return claims | 0
  }

  private readonly hasWork = (): boolean => hasJobFor(this.words, this.lane) || hasOffer(this.words, this.seat)

  /** A bit for each lane that seems to have work, its own first. */
  private seemsOccupied(): number {
    let occupied = seemsOccupied(this.words, this.lane) ? 1 : 0
    for (let lane = 0; lane < SHARED_LANES; lane++) if (seemsOccupied(this.words, lane)) occupied |= 2 << lane
    return occupied
  }
}
