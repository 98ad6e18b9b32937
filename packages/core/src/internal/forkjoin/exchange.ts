/** The owner's side of fork/join on a worker thread: offering forks, and waiting for them. */
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import { type PackedCause, unpackCause } from "../codec/cause.ts"
import { UNCHANGED } from "../codec/writer.ts"
import { compareExchange, store } from "../transport/atomics.ts"
import { hasJobFor, hasSharedJob } from "../transport/lanes.ts"
import * as L from "../transport/layout.ts"
import * as Offers from "../transport/offers.ts"
import { awaitBell, bell } from "../transport/sleep.ts"
import { Spin } from "../transport/spin.ts"
import type { Activity } from "../worker/activity.ts"
import type { Cells } from "./cells.ts"
import type { Candidate, ForkSource, Handoff, Peers } from "./peers.ts"
import { chooseThief, FORKS_BETWEEN_LOOKS, Hoard, MOST_HELPING_DEPTH } from "./policy.ts"

/** Attention that the thread keeps raised for itself, because a thief is still waiting for a fork. */
const UNMET = 2
/** Arguments that take 96 KB of stack, which is more than finishing a stolen fork needs. */
const HEADROOM = new Array<undefined>(12_288)

const hasStackRoom = (): boolean => {
  try {
    return Reflect.apply(() => true, undefined, HEADROOM)
  } catch {
    return false
  }
}

class Loan implements Handoff {
  outcome: Handoff["outcome"] = undefined
  offered: boolean = false
  cancelled: boolean = false
  discarded: boolean = false
  packing: number = 0
  readonly fork: Candidate
  readonly ref: number
  readonly thief: number
  readonly want: number

  constructor(fork: Candidate, ref: number, thief: number, want: number) {
    this.fork = fork
    this.ref = ref
    this.thief = thief
    this.want = want
  }
}

/** What the exchange needs from the worker around it. */
export interface Surroundings {
  readonly words: Int32Array
  readonly seat: number
  readonly lane: number
  readonly now: () => number
  readonly cells: Cells
  readonly activities: ReadonlyArray<Activity>
  /** Hands off every fork that some thread wants, and never takes one back. For tests. */
  readonly forceHandoffs: boolean
  /** Runs a stolen fork. If `blocked`, it is finished, or given back, when this returns. */
  serve(ref: number, blocked: boolean): void
  shield(change: 1 | -1): void
  warn(owner: Activity, message: string): void
}

export class Exchange implements Peers {
  readonly attention: Int32Array
  readonly now: () => number
  private readonly around: Surroundings
  private readonly words: Int32Array
  private readonly seat: number
  private readonly sources: Array<ForkSource> = []
  private readonly loans: Set<Loan> = new Set()
  private readonly waiters: Set<() => void> = new Set()
  private readonly spin: Spin = new Spin()
  private readonly hoard: Hoard = new Hoard()
  private forksToSkip: number = 0
  private helpingDepth: number = 0

  constructor(around: Surroundings) {
    this.around = around
    this.words = around.words
    this.seat = around.seat
    this.now = around.now
    this.attention = around.words.subarray(L.seatAt(around.seat) + L.ATTENTION).subarray(0, 1)
  }

  addSource(source: ForkSource): void {
    if (this.sources.push(source) === 1) Offers.startForking(this.words, this.seat)
    else Offers.raiseAttention(this.words, this.seat)
  }

  removeSource(source: ForkSource): void {
    this.sources.splice(this.sources.lastIndexOf(source), 1)
    if (this.sources.length > 0) return Offers.raiseAttention(this.words, this.seat)
    Offers.stopForking(this.words, this.seat)
    this.hoard.end()
    this.words[L.seatAt(this.seat) + L.FORKS] = 0
  }

  attend(atFork: boolean = false): void {
    if (!atFork && this.hoard.end()) this.forksToSkip = 0
    if (this.attention[0] === UNMET && (this.forksToSkip-- > 0 || this.countForks() === 0)) return
    store(this.attention, 0, 0)
    this.review()
    // A fiber that has outlived its job may still hold forks.
    if (this.sources.length === 0 || this.around.activities.length === 0) return
    if (!this.share(atFork)) compareExchange(this.attention, 0, 0, UNMET)
    this.words[L.seatAt(this.seat) + L.FORKS] = this.countForks()
  }

  reclaim(handoff: Handoff): void {
    if (!this.around.forceHandoffs) this.takeBack(handoff as Loan)
  }

  discard(handoff: Handoff): void {
    ;(handoff as Loan).discarded = true
    this.cancel(handoff as Loan)
  }

  block(handoff: Handoff, helper: Activity | undefined): void {
    const { seat, words } = this
    for (;;) {
      const rung = bell(words, seat)
      this.review()
      if (handoff.outcome !== undefined || helper?.isHalted) return Offers.stopDeciding(words, seat)
      const helps = helper !== undefined && this.helpingDepth < MOST_HELPING_DEPTH && hasStackRoom()
      // A suspended joiner on this thread may have asked for a fork, and the bell for that may have rung already.
      if (helps) Offers.startWanting(words, seat, helper.job.entry)
      else this.stopHelping()
      this.around.shield(1)
      if (!Offers.hasOffer(words, seat)) this.sleep(rung)
      this.around.shield(-1)
      const ref = helps ? Offers.stopWanting(words, seat, Offers.DECIDING) : 0
      if (ref === 0) continue
      this.helpingDepth++
      this.around.serve(ref, true)
      this.helpingDepth--
    }
  }

  wait(handoff: Handoff, helper: Activity | undefined): Effect.Effect<void> {
    return Effect.callback<void>((resume) => {
      const look = (): void => {
        if (handoff.outcome !== undefined) resume(Effect.void)
        else {
          this.waiters.add(look)
          if (helper !== undefined) Offers.startWanting(this.words, this.seat, helper.job.entry)
        }
      }
      this.review()
      look()
      return Effect.sync(() => void this.waiters.delete(look))
    })
  }

  /** The bell has rung while the thread's job was suspended. */
  stir(): void {
    const ref = Offers.stopWanting(this.words, this.seat)
    if (ref !== 0) this.around.serve(ref, false)
    Offers.raiseAttention(this.words, this.seat)
    this.attend()
    // One that resumes may interrupt another, and one that goes on waiting adds itself again.
    const waiters = [...this.waiters]
    for (const look of waiters) if (this.waiters.delete(look)) look()
  }

  /** The thread is about to be free. Call it before the outcome of its work can be seen. */
  windDown(): void {
    if (this.words[L.seatAt(this.seat) + L.WANT] !== Offers.NOTHING) this.stopHelping()
    Offers.startDeciding(this.words, this.seat)
  }

  /** Waits for every fork that `owner` has out, even one that a stack overflow kept it from noting. */
  settle(owner: Activity): void {
    const loans = [...this.loans].filter((loan) => loan.fork.owner === owner)
    for (const loan of loans) this.cancel(loan)
    for (const loan of loans) this.block(loan, undefined)
  }

  jobIsWaiting(): boolean {
    return hasJobFor(this.words, this.around.lane)
  }

  /** Gives back a fork that was offered to a joiner who has since gone. */
  private stopHelping(): void {
    const ref = Offers.stopWanting(this.words, this.seat)
    if (ref !== 0) Offers.closeCell(this.words, ref, Offers.DECLINED)
  }

  private sleep(rung: number): void {
    const allowance = this.spin.allowance()
    const began = this.now()
    while (bell(this.words, this.seat) === rung && this.now() - began < allowance);
    awaitBell(this.words, this.seat, rung, Infinity)
    this.spin.waited(this.now() - began, allowance)
  }

  private countForks(): number {
    let forks = 0
    for (const source of this.sources) forks += source.size
    return forks
  }

  private review(): void {
    const { activities } = this.around
    // Stopping one can end it and others at once, which changes the list.
    for (const activity of activities.length === 1 ? activities : [...activities]) {
      const cancelled = activity.ref !== 0 && Offers.isCancelled(this.words, activity.ref)
      if (cancelled || !Offers.isLive(this.words, activity.job.entry)) activity.stop()
    }
    if (this.loans.size === 0) return
    for (const loan of this.loans) if (Offers.stateOf(this.words, loan.ref) !== loan.ref) this.collect(loan)
    for (const loan of this.loans) if (loan.fork.owner.isHalted) this.cancel(loan)
  }

  /** Offers forks, oldest first. Returns false if a thief is left wanting. */
  private share(atFork: boolean): boolean {
    const { seat, words } = this
    const entry = this.around.activities[0].job.entry
    this.forksToSkip = 0
    for (;;) {
      let undecided = -1
      const thief = chooseThief(seat, words[L.SEATS_USED], (other) => {
        const want = Offers.wantOf(words, other, entry)
        if (want === Offers.DECIDING) undecided = other
        return want !== Offers.DECIDING && want !== Offers.NOTHING
      })
      // A thread between jobs counts as busy while one is queued.
      if (thief < 0 && (undecided < 0 || hasSharedJob(words))) return true
      let fork: Candidate | undefined
      for (const source of this.sources) fork ??= source.oldest()
      if (fork === undefined) return false
      const { holdsForks, isHalted, job } = fork.owner
      if (job.solo || isHalted) return true
      const now = this.now()
      const keeps = holdsForks || !job.ration.allows(now) || this.hoard.holds(now)
      if (!this.around.cells.available || (keeps && !this.around.forceHandoffs)) {
        this.forksToSkip = holdsForks ? 0 : FORKS_BETWEEN_LOOKS
        return false
      }
      if (thief < 0) {
        if (this.awaitThief(fork, undecided, now)) continue
        return true
      }
      const isNew = atFork && this.countForks() === 1
      this.lend(fork, thief, now)
      if (isNew) this.hoard.lent(now, this.now(), words[L.SEATS_USED])
    }
  }

  /** The fork may be the last before a long leaf, so a thread that is about to be idle is worth a wait. */
  private awaitThief({ owner }: Candidate, seat: number, began: number): boolean {
    // A pipeline looks for thieves all the time.
    if (owner.route.definition.kind === "pipeline") return false
    if (Offers.awaitDecision(this.words, seat)) return true
    const now = this.now()
    owner.job.ration.settle(now, now - began, 0)
    return false
  }

  private lend(fork: Candidate, thief: number, began: number): void {
    const { cells } = this.around
    const { job, route } = fork.owner
    const want = Offers.wantOf(this.words, thief, job.entry)
    if (want === Offers.NOTHING || want === Offers.DECIDING) return
    const loan = new Loan(fork, cells.take(), thief, want)
    Offers.openCell(this.words, loan.ref, job.entry, fork.route.index, thief)
    try {
      cells.put(loan.ref, thief, [fork.isPart, fork.pack()], UNCHANGED)
    } catch (problem) {
      cells.give(loan.ref)
      job.solo = true
      return this.around.warn(fork.owner, `a fork cannot be sent to another thread (${String(problem)})`)
    }
    loan.packing = this.now() - began
    this.loans.add(loan)
    loan.offered = Offers.offer(this.words, thief, want, loan.ref)
    if (!loan.offered) {
      loan.packing = this.now() - began
      return this.close(loan, "returned", 0)
    }
    Offers.alert(this.words, thief, route.isTiny && !this.around.forceHandoffs)
    fork.handOff(loan)
  }

  private takeBack(loan: Loan): void {
    if (loan.outcome !== undefined) return
    if (!loan.offered || Offers.reclaim(this.words, loan.thief, loan.want, loan.ref)) this.close(loan, "returned", 0)
  }

  private cancel(loan: Loan): void {
    this.takeBack(loan)
    if (loan.outcome !== undefined || loan.cancelled) return
    loan.cancelled = true
    Offers.cancelCell(this.words, loan.ref, loan.thief)
  }

  private collect(loan: Loan): void {
    const { isPart, owner, route } = loan.fork
    const state = Offers.stateOf(this.words, loan.ref)
    const ranFor = this.words[L.cellAt(loan.ref) + L.CELL_RAN] / 1000
    // The thief is free again, and may be held up before it says so.
    Offers.raiseAttention(this.words, this.seat)
    if (state === Offers.RETURNED) owner.job.solo = true
    if (state === Offers.RETURNED || state === Offers.DECLINED) return this.close(loan, "returned", 0)
    let outcome: Exit.Exit<unknown, unknown> = Exit.failCause(Cause.interrupt())
    try {
      const sent = state === Offers.ABORTED ? undefined : this.around.cells.get(loan.ref)
      if (state === Offers.VALUE) outcome = Exit.succeed(isPart ? sent : route.success.decodeFork(sent))
      if (state === Offers.FAILED) outcome = Exit.failCause(unpackCause(sent as PackedCause, route))
    } catch (problem) {
      outcome = Exit.die(problem)
    }
    this.close(loan, outcome, ranFor)
    if (Exit.isSuccess(outcome) || state === Offers.ABORTED || !owner.failsFast) return
    // A fork that failed before it heard that it was not needed has stopped the job, and the caller must be told why.
    if (!loan.discarded || !Offers.isLive(this.words, owner.job.entry)) owner.fail(outcome.cause)
  }

  private close(loan: Loan, outcome: Handoff["outcome"], ranFor: number): void {
    loan.outcome = outcome
    this.loans.delete(loan)
    this.around.cells.give(loan.ref)
    loan.fork.owner.job.ration.settle(this.now(), loan.packing, ranFor)
  }
}
