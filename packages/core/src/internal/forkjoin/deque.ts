import { deadlineWatch } from "../base/deadlineWatch.ts"
import { isRaised, raise } from "../shm/safepoint.ts"
import type { ForkScheduler, ForkSource, Handoff, PendingFork } from "../task/forkScheduler.ts"
import { halt, type Invocation, type WorkerEnv } from "../task/invocation.ts"
import { isStale, LATE_WRITE, watch } from "../task/lostWrites.ts"
import {
  defect,
  failed,
  type Failure,
  interrupted,
  type Outcome,
  succeeded,
  thrownBy,
  typedFailure
} from "../task/outcome.ts"
import type { Snapshot } from "../task/snapshot.ts"
import { batchSize } from "../task/stealPolicy.ts"
import { isStackOverflow } from "../wire/unsendable.ts"
import { Cutoff } from "./cutoff.ts"
import { type EarlyRun, runEarly } from "./earlyRun.ts"
import { ForkRecord, type Placement } from "./record.ts"
import {
  type Compute,
  type Frames,
  makeCaller,
  makeFrames,
  type Mode,
  PARALLEL,
  SEQUENTIAL,
  type SlowFrames,
  UNWINDING
} from "./frames.ts"
import { specialize } from "./specialize.ts"

/** How the forks of one task cross. */
export interface Packing {
  readonly isPart: boolean
  readonly pack: (payload: any, owner: Invocation) => unknown
  /** Whether several may go as one part: an array of them, whose value is the array of their values. */
  readonly batches?: (owner: Invocation) => boolean
}

/** Enough siblings to tell whether they would go as a batch. */
const MIN_SIBLINGS = 4
/** A batch of more would be no cheaper for each fork, and would outlive the young generation. */
const MAX_SIBLINGS = 2048

/** The forks of one task on one thread, oldest at the bottom. Stolen forks that it runs while joining go on top. */
export class Deque implements ForkSource, SlowFrames {
  mode: Mode = PARALLEL
  private invocation!: Invocation
  private cutoff!: Cutoff
  private readonly forks: Array<ForkRecord> = []
  /** No fork below this is private. */
  private bottom: number = 0
  /** Where the forks of the current invocation begin. */
  private base: number = 0
  /** How many of the running calls were made here, and not by the fast path. */
  private depth: number = 0
  /** How many calls have been made here. */
  private calls: number = 0
  private readonly body: Compute
  private readonly cx: Frames
  private readonly scheduler: ForkScheduler
  private readonly packing: Packing

  constructor(compute: Compute, packing: Packing, { initialData, scheduler }: WorkerEnv) {
    // Maglev cannot inline a bound function into `compute` below, which would undo what `makeCaller` is for.
    this.body = specialize(makeCaller)(compute).bind(undefined)
    this.scheduler = scheduler
    this.packing = packing
    this.cx = specialize(makeFrames)(this, compute, scheduler.safepointFlag, initialData)
  }

  get size(): number {
    return this.forks.length - this.bottom
  }

  /** Runs `body` as `invocation`, and ends only when all its forks have. */
  run(invocation: Invocation, body: (cx: Frames) => unknown): Outcome {
    const { invocation: outer, base, bottom, cutoff, depth, mode } = this
    const top = this.forks.length
    let value: unknown
    this.cutoff = new Cutoff(this.scheduler)
    this.scheduler.addSource(this)
    this.invocation = invocation
    this.base = top
    this.depth = 0
    this.mode = PARALLEL
    try {
      try {
        value = body(this.cx)
      } catch (thrown) {
        this.crash(thrown)
      }
      if (invocation.isHalted) this.scheduler.settle(invocation)
    } finally {
      // Any call above may have overflowed the stack, and the outer invocation must still find its own state.
      this.invocation = outer
      this.base = base
      this.bottom = bottom
      this.cutoff = cutoff
      this.depth = depth
      this.mode = mode
      this.forks.length = top
      this.scheduler.removeSource(this)
    }
    if (!invocation.isHalted) return succeeded(value)
    return invocation.failure === undefined ? interrupted : failed(explained(invocation))
  }

  oldest(): PendingFork | undefined {
    const { forks, invocation, packing } = this
    this.bottom = Math.max(this.bottom, this.base)
    while (this.bottom < forks.length && forks[this.bottom].placement !== undefined) this.bottom++
    const first = this.bottom
    if (first === forks.length) return undefined
    const isBatch = packing.batches?.(invocation) === true && batchSize(this.siblingsFrom(first, MIN_SIBLINGS)) > 1
    // Most are looked at and not taken, so this is not worked out before it is needed.
    const taken = (): Array<ForkRecord> =>
      forks.slice(first, first + (isBatch ? batchSize(this.siblingsFrom(first, MAX_SIBLINGS)) : 1))
    const pack = ({ payload }: ForkRecord): unknown => packing.pack(payload, invocation)
    return {
      owner: invocation,
      route: invocation.route,
      isPart: packing.isPart || isBatch,
      pack: () => (isBatch ? taken().map(pack) : pack(forks[first])),
      handOff: (handoff) => {
        const all = taken()
        const snapshots = packing.isPart ? undefined : all.map(({ payload }) => watch(payload))
        const placement = { handoff, first, count: all.length, snapshots }
        for (const fork of all) fork.placement = placement
        this.bottom = first + all.length
      }
    }
  }

  fork(payload: unknown): ForkRecord | null {
    if (this.mode === UNWINDING) return null
    const fork = new ForkRecord(payload, this.forks.length, this.depth)
    this.forks.push(fork)
    if (this.scheduler.safepointFlag[0] !== 0) this.checkpoint(true)
    return fork
  }

  join(fork: ForkRecord | null, payload: unknown): unknown {
    if (fork === null) return this.computeFork(payload)
    const { forks } = this
    if (
      !(fork instanceof ForkRecord) ||
      fork.placement === "joined" ||
      fork.depth !== this.depth ||
      forks[fork.at] !== fork
    ) {
      throw this.crash(this.invocation.route.defect("a fork was joined twice, or outside the call that made it"))
    }
    const { placement } = fork
    const outcome = typeof placement === "object" ? this.await(placement, fork.at) : "returned"
    fork.placement = "joined"
    // Keeps a long run of forks and joins in one call from growing the deque. Older holes may be an outer call's.
    while (forks.length > fork.at && forks[forks.length - 1].placement === "joined") forks.pop()
    if (this.bottom > forks.length) this.bottom = forks.length
    if (placement === "computed" && this.isCurrent(fork.early!.snapshot)) return fork.early!.value
    if (outcome === "returned") return this.computeFork(payload)
    if (outcome._tag === "Success") return outcome.value
    this.invocation.stop()
    throw this.crash(halt)
  }

  compute(payload: unknown): unknown {
    const { cutoff, depth, forks, mode } = this
    const top = forks.length
    const calls = (this.calls = (this.calls + 1) | 0)
    if (mode !== PARALLEL) cutoff.extendBelow(depth)
    this.mode = depth < cutoff.depth || this.scheduler.safepointFlag[0] !== 0 ? PARALLEL : SEQUENTIAL
    this.depth = depth + 1
    let value: unknown
    try {
      value = this.body(payload, this.cx)
    } finally {
      cutoff.onReturn(depth, this.mode === PARALLEL && this.calls !== calls)
      this.depth = depth
      this.mode = mode === PARALLEL ? PARALLEL : UNWINDING
    }
    if (forks.length > top) this.discardAbove(top)
    return value
  }

  checkpoint(atFork: boolean = false): void {
    if (deadlineWatch.interruptIfLate?.()) this.invocation.stop()
    else if (!isRaised(this.scheduler.safepointFlag)) return
    if (this.mode === SEQUENTIAL) this.mode = UNWINDING
    this.scheduler.pollSafepoint(atFork)
    this.haltIfTold()
  }

  progress(amount: number, total?: number): void {
    this.invocation.progress(amount, total)
  }

  fail(error: unknown): never {
    this.invocation.fail(typedFailure(error))
    throw this.crash(halt)
  }

  /** A failed fork ends the job even if its joiner catches this, as it would have had the fork been stolen. */
  crash(thrown: unknown): Error {
    if (thrown !== halt) this.invocation.fail(defect(thrown))
    raise(this.scheduler.safepointFlag)
    return halt
  }

  /** Cancels the forks that a call has left unjoined, and waits for those that were running elsewhere. */
  private discardAbove(top: number): void {
    const { forks } = this
    let handoffs: Set<Handoff> | undefined
    while (forks.length > top) {
      const { placement } = forks.pop()!
      if (typeof placement === "object" && placement.handoff.outcome === undefined)
        (handoffs ??= new Set()).add(placement.handoff)
    }
    this.bottom = Math.min(this.bottom, top)
    if (handoffs === undefined) return
    for (const handoff of handoffs) this.scheduler.discard(handoff)
    for (const handoff of handoffs) this.scheduler.block(handoff, undefined)
    this.haltIfTold()
  }

  /**
   * Works while the thief does: first on the newer forks of this call, and then on whatever the job's threads offer.
   */
  private await(placement: Placement, at: number): NonNullable<Handoff["outcome"]> {
    const { count, first, handoff } = placement
    const { forks } = this
    if (handoff.outcome === undefined) this.scheduler.reclaim(handoff)
    for (let own = forks.length - 1; own >= Math.max(at + 1, this.bottom) && handoff.outcome === undefined; own--) {
      const fork = forks[own]
      if (fork.placement !== undefined) continue
      fork.placement = "joined"
      fork.early = this.computeEarly(fork.payload)
      fork.placement = fork.early === undefined ? undefined : "computed"
      if (fork.early === undefined) break
      if (this.scheduler.safepointFlag[0] !== 0) this.checkpoint()
    }
    if (handoff.outcome === undefined) this.scheduler.block(handoff, this.invocation)
    this.haltIfTold()
    const outcome = handoff.outcome!
    if (outcome !== "returned" && !this.isCurrent(placement.snapshots?.[at - first])) return "returned"
    if (count === 1) return outcome
    if (outcome !== "returned")
      return outcome._tag === "Success" ? succeeded((outcome.value as Array<unknown>)[at - first]) : outcome
    // The rest of the batch becomes private again, so that it can be offered again.
    for (const other of forks.slice(first, first + count))
      if (other.placement === placement) other.placement = undefined
    this.bottom = Math.min(this.bottom, first)
    return outcome
  }

  private computeEarly(payload: unknown): EarlyRun | undefined {
    if (this.packing.isPart) return { value: this.computeFork(payload) }
    return this.invocation.job.solo ? undefined : runEarly(this.invocation, payload, (own) => this.computeFork(own))
  }

  /** Whether a value that was computed ahead of its join still holds. */
  private isCurrent(snapshot: Snapshot | undefined): boolean {
    if (!isStale(snapshot)) return true
    this.scheduler.warn(this.invocation, LATE_WRITE)
    return false
  }

  /** How many private forks in a row, from `at` on, are of one call. */
  private siblingsFrom(at: number, limit: number): number {
    const { forks } = this
    const last = Math.min(forks.length, at + limit)
    let end = at
    while (end < last && forks[end].placement === undefined && forks[end].depth === forks[at].depth) end++
    return end - at
  }

  private computeFork(payload: unknown): unknown {
    try {
      if (this.scheduler.safepointFlag[0] !== 0) this.checkpoint()
      return this.compute(payload)
    } catch (thrown) {
      throw this.crash(thrown)
    }
  }

  private haltIfTold(): void {
    if (this.invocation.isHalted) throw this.crash(halt)
  }
}

const explained = (invocation: Invocation): Failure => {
  const thrown = thrownBy(invocation.failure!)
  if (!isStackOverflow(thrown)) return invocation.failure!
  return defect(invocation.route.defect("its recursion is too deep for the stack. Split the work more evenly", thrown))
}
