/** A simulated worker. The policy is the shipped one; the methods follow those of `exchange.ts` and `deque.ts`. */
import {
  batchSize,
  chooseThief,
  FORKS_BETWEEN_LOOKS,
  Hoard,
  MOST_HELPING_DEPTH,
  Ration
} from "../../../core/src/internal/forkjoin/policy.ts"
import { CELLS_PER_SEAT } from "../../../core/src/internal/transport/layout.ts"
import { Spin } from "../../../core/src/internal/transport/spin.ts"
import type { Costs } from "./costs.ts"
import { Machine, type Routine, SLEEP, type Thread } from "./machine.ts"
import type { Subtask } from "./shapes.ts"

const UNMET = 2
/** A subtree this small is one event, unless it would lend a fork. A thief that comes meanwhile waits for its end. */
const GRAIN_MILLIS = 0.005

interface Fork {
  readonly subtask: Subtask
  /** The call that made it, once that has begun to join its forks in order. */
  call?: object
  loan?: Loan
  /** It has been run here, or is being run. */
  taken?: true
}

interface Loan {
  readonly subtask: Subtask
  readonly owner: Worker
  readonly thief: Worker
  packing: number
  ranFor?: number
  outcome?: "value" | "returned"
}

interface Pool {
  readonly machine: Machine
  readonly costs: Costs
  readonly workers: Array<Worker>
  spinner: Worker | undefined
  steals: number
}

class Worker implements Thread {
  readonly stack: Array<Routine> = []
  due: number = 0
  private want: boolean | Loan = false
  private reserved: Loan | undefined = undefined
  private attention: number = 0
  private bell: number = 0
  /** Set while it waits for its bell: until when it spins, and how long it takes to go on. */
  private waiting: { readonly spinsUntil: number; readonly step: "start" | "resume" } | undefined = undefined
  private readonly forks: Array<Fork> = []
  private bottom: number = 0
  private readonly loans: Set<Loan> = new Set()
  private ration: Ration = new Ration()
  private readonly spins = { start: new Spin(), resume: new Spin() }
  private readonly hoard: Hoard = new Hoard()
  private activities: number = 0
  private forksToSkip: number = 0
  private readonly pool: Pool
  private readonly seat: number

  constructor(pool: Pool, seat: number) {
    this.pool = pool
    this.seat = seat
  }

  *run(subtask: Subtask): Routine {
    this.activities++
    this.attention = 1
    yield this.compute(subtask)
    this.attention = 1
    this.activities--
  }

  *idle(keepsRation: boolean): Routine {
    for (;;) {
      if (!keepsRation) this.ration = new Ration()
      yield this.help(this.bell, "start")
    }
  }

  private *compute({ split, stride, work }: Subtask): Routine {
    if (stride !== undefined) {
      for (let left = work; left > 0; left -= stride) {
        yield Math.min(left, stride)
        if (this.attention !== 0) yield this.attend()
      }
      return
    }
    if (split === undefined || (work < GRAIN_MILLIS && this.keepsForksFor(work))) return yield work
    const { forks, rest } = split()
    const base = this.forks.length
    let own = work - (rest?.work ?? 0)
    for (const subtask of forks) {
      own -= subtask.work
      this.forks.push({ subtask })
      if (this.attention !== 0) yield this.attend(true)
    }
    if (own > 0) yield own
    if (rest !== undefined) yield this.compute(rest)
    for (let at = base; at < base + forks.length; at++) this.forks[at].call = forks
    for (let at = base; at < base + forks.length; at++) yield this.join(at)
    this.forks.length = base
    this.bottom = Math.min(this.bottom, base)
  }

  private keepsForksFor(millis: number): boolean {
    return this.attention === 0 || (this.attention === UNMET && !this.ration.allows(this.pool.machine.now + millis))
  }

  private *join(at: number): Routine {
    const fork = this.forks[at]
    if (fork.taken) return
    const { loan } = fork
    fork.taken = true
    if (loan !== undefined) yield this.await(loan, at)
    if (loan?.outcome === "value") return
    if (this.attention !== 0) yield this.attend()
    yield this.compute(fork.subtask)
  }

  private *await(loan: Loan, at: number): Routine {
    if (loan.thief.want === loan) {
      loan.thief.want = true
      this.close(loan, "returned")
      for (const fork of this.forks) if (fork.loan === loan) delete fork.loan
      this.bottom = Math.min(this.bottom, at)
      yield this.tellOwners()
    }
    for (let own = this.forks.length - 1; own > at && own >= this.bottom && !loan.outcome; own--) {
      const fork = this.forks[own]
      if (fork.taken || fork.loan) continue
      fork.taken = true
      yield this.compute(fork.subtask)
      if (this.attention !== 0) yield this.attend()
    }
    while ((this.review(), !loan.outcome)) {
      yield this.activities <= MOST_HELPING_DEPTH ? this.help(this.bell, "resume") : this.sleep(this.bell, "resume")
    }
  }

  /** Asks for a fork, sleeps until the bell rings, and runs the fork if there is one. */
  private *help(rung: number, step: "start" | "resume"): Routine {
    this.want = true
    yield this.tellOwners()
    yield this.sleep(rung, step)
    const loan = this.want as boolean | Loan
    this.want = false
    if (typeof loan === "boolean") return
    const began = this.pool.machine.now
    this.pool.steals++
    yield this.run(loan.subtask)
    loan.ranFor = this.pool.machine.now - began
    loan.owner.attention = 1
    yield loan.owner.ring()
  }

  /** Any number of joiners may spin, but only one idle worker. */
  private *sleep(rung: number, step: "start" | "resume"): Routine {
    const { pool } = this
    const began = pool.machine.now
    const roleIsTaken = step === "start" && pool.spinner !== undefined && pool.spinner.isSpinning
    const allowance = roleIsTaken ? 0 : this.spins[step].allowance()
    if (step === "start" && allowance > 0) pool.spinner = this
    if (this.bell === rung) this.waiting = { spinsUntil: began + allowance, step }
    yield this.bell === rung ? SLEEP : pool.costs.awake[step]
    if (pool.spinner === this) pool.spinner = undefined
    this.spins[step].waited(pool.machine.now - began, allowance)
  }

  get isWanting(): boolean {
    return this.want === true && this.reserved === undefined
  }

  private get isSpinning(): boolean {
    return this.waiting !== undefined && this.pool.machine.now < this.waiting.spinsUntil
  }

  /** Returns what it costs the ringer. */
  private ring(): number {
    const { asleep, awake } = this.pool.costs
    const { isSpinning, waiting } = this
    this.bell++
    this.waiting = undefined
    if (waiting === undefined) return 0
    const call = isSpinning ? 0 : Math.max(0, asleep.lend - awake.lend)
    // The measured start is from the end of the ring, and the measured resumption from before it.
    const delay = (isSpinning ? awake : asleep)[waiting.step] + (waiting.step === "start" ? call : 0)
    this.pool.machine.resume(this, delay)
    return call
  }

  /** Returns what it costs. */
  private tellOwners(): number {
    let told = 0
    for (const other of this.pool.workers) {
      if (other === this || other.activities === 0) continue
      other.attention = 1
      told++
    }
    return told * this.pool.costs.raise
  }

  private *attend(atFork: boolean = false): Routine {
    if (!atFork && this.hoard.end()) this.forksToSkip = 0
    if (this.attention === UNMET && (this.forksToSkip-- > 0 || this.bottom === this.forks.length)) return
    const { costs, machine, workers } = this.pool
    this.attention = this.forksToSkip = 0
    this.review()
    for (;;) {
      let looks = 0
      const thief = workers[chooseThief(this.seat, workers.length, (seat) => (looks++, workers[seat].isWanting))]
      yield looks * costs.look
      if (thief === undefined) return
      while (this.forks[this.bottom]?.taken || this.forks[this.bottom]?.loan) this.bottom++
      const fork = this.forks[this.bottom]
      const began = machine.now
      if (
        fork === undefined ||
        this.loans.size === CELLS_PER_SEAT ||
        !this.ration.allows(began) ||
        this.hoard.holds(began)
      ) {
        if (fork !== undefined) this.forksToSkip = FORKS_BETWEEN_LOOKS
        this.attention ||= UNMET
        return
      }
      if (thief.isWanting) yield this.lend(fork, thief)
      if (atFork && fork === this.forks.at(-1)) this.hoard.lent(began, machine.now, workers.length)
    }
  }

  private *lend(fork: Fork, thief: Worker): Routine {
    const siblings = fork.call
      ? this.forks.filter((other) => other.call === fork.call && !other.taken && !other.loan)
      : [fork]
    const batch = siblings.slice(0, batchSize(siblings.length))
    const forks = batch.map(({ subtask }) => subtask)
    const subtask =
      forks.length === 1 ? forks[0] : { work: forks.reduce((sum, { work }) => sum + work, 0), split: () => ({ forks }) }
    const loan: Loan = {
      subtask,
      owner: this,
      thief,
      packing: this.pool.costs.awake.lend + (forks.length - 1) * this.pool.costs.look
    }
    // Opening the cell takes three atomic stores, and other owners may choose the same thief meanwhile.
    yield 3 * this.pool.costs.raise
    thief.reserved = loan
    yield loan.packing
    if (thief.reserved === loan) thief.reserved = undefined
    if (thief.want !== true) return this.close(loan, "returned")
    for (const lent of batch) lent.loan = loan
    this.loans.add((thief.want = loan))
    yield thief.ring()
  }

  private review(): void {
    for (const loan of this.loans) if (loan.ranFor !== undefined) this.close(loan, "value")
  }

  private close(loan: Loan, outcome: "value" | "returned"): void {
    loan.outcome = outcome
    this.loans.delete(loan)
    this.ration.settle(this.pool.machine.now, loan.packing, loan.ranFor ?? 0)
  }
}

/** Runs one job on a pool whose other workers are asleep. */
export const simulate = (job: Subtask, size: number, costs: Costs): { millis: number; steals: number } => {
  const machine = new Machine()
  const pool: Pool = { machine, costs, workers: [], spinner: undefined, steals: 0 }
  for (let seat = 0; seat < size; seat++) pool.workers.push(new Worker(pool, seat))
  const [first, ...others] = pool.workers
  for (const worker of others) {
    worker.stack.push(worker.idle(false))
    machine.resume(worker, -1)
  }
  first.stack.push(first.run(job))
  machine.resume(first, 0)
  machine.run(first)
  return { millis: machine.now, steals: pool.steals }
}
