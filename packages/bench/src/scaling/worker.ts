/** A simulated worker. The policy is the shipped one; the methods follow those of `exchange.ts` and `deque.ts`. */
import {
  batchSize,
  chooseThief,
  FORKS_BETWEEN_LOOKS,
  ForkBatcher,
  MAX_HELPING_DEPTH,
  StealBudget
} from "../../../core/src/internal/task/stealPolicy.ts"
import { STEAL_SLOTS_PER_WORKER } from "../../../core/src/internal/shm/layout.ts"
import { Spin } from "../../../core/src/internal/base/spin.ts"
import type { Costs } from "./costs.ts"
import { Machine, type Routine, SLEEP, type Thread } from "./machine.ts"
import type { Subtask } from "./shapes.ts"

const UNMET = 2
/** A subtree this small is one event, unless it would offerFork a fork. A thief that comes meanwhile waits for its end. */
const GRAIN_MILLIS = 0.005

interface Fork {
  readonly subtask: Subtask
  /** The call that made it, once that has begun to join its forks in order. */
  call?: object
  stolen?: StolenFork
  /** It has been run here, or is being run. */
  taken?: true
}

interface StolenFork {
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
  private want: boolean | StolenFork = false
  private reserved: StolenFork | undefined = undefined
  private safepointFlag: number = 0
  private bell: number = 0
  /** Set while it waits for its bell: until when it spins, and how long it takes to go on. */
  private waiting: { readonly spinsUntil: number; readonly step: "start" | "resume" } | undefined = undefined
  private readonly forks: Array<Fork> = []
  private bottom: number = 0
  private readonly stolenForks: Set<StolenFork> = new Set()
  private stealBudget: StealBudget = new StealBudget()
  private readonly spins = { start: new Spin(), resume: new Spin() }
  private readonly batcher: ForkBatcher = new ForkBatcher()
  private invocations: number = 0
  private forksToSkip: number = 0
  private readonly pool: Pool
  private readonly workerSlot: number

  constructor(pool: Pool, workerSlot: number) {
    this.pool = pool
    this.workerSlot = workerSlot
  }

  *run(subtask: Subtask): Routine {
    this.invocations++
    this.safepointFlag = 1
    yield this.compute(subtask)
    this.safepointFlag = 1
    this.invocations--
  }

  *idle(keepsRation: boolean): Routine {
    for (;;) {
      if (!keepsRation) this.stealBudget = new StealBudget()
      yield this.help(this.bell, "start")
    }
  }

  private *compute({ split, stride, work }: Subtask): Routine {
    if (stride !== undefined) {
      for (let left = work; left > 0; left -= stride) {
        yield Math.min(left, stride)
        if (this.safepointFlag !== 0) yield this.pollSafepoint()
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
      if (this.safepointFlag !== 0) yield this.pollSafepoint(true)
    }
    if (own > 0) yield own
    if (rest !== undefined) yield this.compute(rest)
    for (let at = base; at < base + forks.length; at++) this.forks[at].call = forks
    for (let at = base; at < base + forks.length; at++) yield this.join(at)
    this.forks.length = base
    this.bottom = Math.min(this.bottom, base)
  }

  private keepsForksFor(millis: number): boolean {
    return (
      this.safepointFlag === 0 ||
      (this.safepointFlag === UNMET && !this.stealBudget.allows(this.pool.machine.now + millis))
    )
  }

  private *join(at: number): Routine {
    const fork = this.forks[at]
    if (fork.taken) return
    const { stolen } = fork
    fork.taken = true
    if (stolen !== undefined) yield this.await(stolen, at)
    if (stolen?.outcome === "value") return
    if (this.safepointFlag !== 0) yield this.pollSafepoint()
    yield this.compute(fork.subtask)
  }

  private *await(stolen: StolenFork, at: number): Routine {
    if (stolen.thief.want === stolen) {
      stolen.thief.want = true
      this.close(stolen, "returned")
      for (const fork of this.forks) if (fork.stolen === stolen) delete fork.stolen
      this.bottom = Math.min(this.bottom, at)
      yield this.tellOwners()
    }
    for (let own = this.forks.length - 1; own > at && own >= this.bottom && !stolen.outcome; own--) {
      const fork = this.forks[own]
      if (fork.taken || fork.stolen) continue
      fork.taken = true
      yield this.compute(fork.subtask)
      if (this.safepointFlag !== 0) yield this.pollSafepoint()
    }
    while ((this.review(), !stolen.outcome)) {
      yield this.invocations <= MAX_HELPING_DEPTH ? this.help(this.bell, "resume") : this.sleep(this.bell, "resume")
    }
  }

  /** Asks for a fork, sleeps until the bell rings, and runs the fork if there is one. */
  private *help(wakeCount: number, step: "start" | "resume"): Routine {
    this.want = true
    yield this.tellOwners()
    yield this.sleep(wakeCount, step)
    const stolen = this.want as boolean | StolenFork
    this.want = false
    if (typeof stolen === "boolean") return
    const began = this.pool.machine.now
    this.pool.steals++
    yield this.run(stolen.subtask)
    stolen.ranFor = this.pool.machine.now - began
    stolen.owner.safepointFlag = 1
    yield stolen.owner.ring()
  }

  /** Any number of joiners may spin, but only one idle worker. */
  private *sleep(wakeCount: number, step: "start" | "resume"): Routine {
    const { pool } = this
    const began = pool.machine.now
    const roleIsTaken = step === "start" && pool.spinner !== undefined && pool.spinner.isSpinning
    const allowance = roleIsTaken ? 0 : this.spins[step].allowance()
    if (step === "start" && allowance > 0) pool.spinner = this
    if (this.bell === wakeCount) this.waiting = { spinsUntil: began + allowance, step }
    yield this.bell === wakeCount ? SLEEP : pool.costs.awake[step]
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
    const call = isSpinning ? 0 : Math.max(0, asleep.offerFork - awake.offerFork)
    // The measured start is from the end of the ring, and the measured resumption from before it.
    const delay = (isSpinning ? awake : asleep)[waiting.step] + (waiting.step === "start" ? call : 0)
    this.pool.machine.resume(this, delay)
    return call
  }

  /** Returns what it costs. */
  private tellOwners(): number {
    let told = 0
    for (const other of this.pool.workers) {
      if (other === this || other.invocations === 0) continue
      other.safepointFlag = 1
      told++
    }
    return told * this.pool.costs.raise
  }

  private *pollSafepoint(atFork: boolean = false): Routine {
    if (!atFork && this.batcher.end()) this.forksToSkip = 0
    if (this.safepointFlag === UNMET && (this.forksToSkip-- > 0 || this.bottom === this.forks.length)) return
    const { costs, machine, workers } = this.pool
    this.safepointFlag = this.forksToSkip = 0
    this.review()
    for (;;) {
      let looks = 0
      const thief =
        workers[chooseThief(this.workerSlot, workers.length, (workerSlot) => (looks++, workers[workerSlot].isWanting))]
      yield looks * costs.look
      if (thief === undefined) return
      while (this.forks[this.bottom]?.taken || this.forks[this.bottom]?.stolen) this.bottom++
      const fork = this.forks[this.bottom]
      const began = machine.now
      if (
        fork === undefined ||
        this.stolenForks.size === STEAL_SLOTS_PER_WORKER ||
        !this.stealBudget.allows(began) ||
        this.batcher.holds(began)
      ) {
        if (fork !== undefined) this.forksToSkip = FORKS_BETWEEN_LOOKS
        this.safepointFlag ||= UNMET
        return
      }
      if (thief.isWanting) yield this.offerFork(fork, thief)
      if (atFork && fork === this.forks.at(-1)) this.batcher.offered(began, machine.now, workers.length)
    }
  }

  private *offerFork(fork: Fork, thief: Worker): Routine {
    const siblings = fork.call
      ? this.forks.filter((other) => other.call === fork.call && !other.taken && !other.stolen)
      : [fork]
    const batch = siblings.slice(0, batchSize(siblings.length))
    const forks = batch.map(({ subtask }) => subtask)
    const subtask =
      forks.length === 1 ? forks[0] : { work: forks.reduce((sum, { work }) => sum + work, 0), split: () => ({ forks }) }
    const stolen: StolenFork = {
      subtask,
      owner: this,
      thief,
      packing: this.pool.costs.awake.offerFork + (forks.length - 1) * this.pool.costs.look
    }
    // Opening the stealSlot takes three atomic stores, and other owners may choose the same thief meanwhile.
    yield 3 * this.pool.costs.raise
    thief.reserved = stolen
    yield stolen.packing
    if (thief.reserved === stolen) thief.reserved = undefined
    if (thief.want !== true) return this.close(stolen, "returned")
    for (const offered of batch) offered.stolen = stolen
    this.stolenForks.add((thief.want = stolen))
    yield thief.ring()
  }

  private review(): void {
    for (const stolen of this.stolenForks) if (stolen.ranFor !== undefined) this.close(stolen, "value")
  }

  private close(stolen: StolenFork, outcome: "value" | "returned"): void {
    stolen.outcome = outcome
    this.stolenForks.delete(stolen)
    this.stealBudget.settle(this.pool.machine.now, stolen.packing, stolen.ranFor ?? 0)
  }
}

/** Runs one job on a pool whose other workers are asleep. */
export const simulate = (job: Subtask, size: number, costs: Costs): { millis: number; steals: number } => {
  const machine = new Machine()
  const pool: Pool = { machine, costs, workers: [], spinner: undefined, steals: 0 }
  for (let workerSlot = 0; workerSlot < size; workerSlot++) pool.workers.push(new Worker(pool, workerSlot))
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
