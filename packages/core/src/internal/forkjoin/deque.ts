import { isRaised, raise } from "../shm/safepoint.ts"
import type { ForkScheduler, ForkSource, Handoff, PendingFork } from "../task/forkScheduler.ts"
import { halt, type Invocation } from "../task/invocation.ts"
import { watch } from "../task/lostWrites.ts"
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
import { type Compute, type Frames, makeFrames, type Stack } from "./frames.ts"
import { Ids } from "./ids.ts"
import { specialize } from "./specialize.ts"

/** How the forks of one task cross. */
export interface Packing {
  readonly isPart: boolean
  readonly pack: (payload: any, owner: Invocation) => unknown
  /** Whether several may go as one part: an array of them, whose value is the array of their values. */
  readonly batches?: (owner: Invocation) => boolean
}

const JOINED = Symbol("joined")

/** Neighbouring forks that were handed off together, or one that was run ahead of its join. */
interface Placement {
  readonly handoff: Handoff
  readonly first: number
  readonly count: number
  /** Their payloads as they were handed off. */
  readonly snapshots?: ReadonlyArray<Snapshot | undefined> | undefined
}

/** The forks of one task on one thread, oldest at the bottom. Stolen forks that it runs while joining go on top. */
export class Deque implements ForkSource, Stack {
  /**
   * Ids are even and rise. One is made odd when its fork stops being private, which sends its join to the slow path.
   */
  readonly ids: Ids = new Ids()
  payloads!: Array<unknown>
  top: number = 1
  lastId: number = 0
  readonly cx: Frames
  invocation!: Invocation
  /** What became of each fork with an odd id, by position. */
  private placements: Array<Placement | typeof JOINED | undefined> = []
  /** No fork below this is private. */
  private bottom: number = 1
  /** Where the forks of the current invocation begin. */
  private base: number = 1
  /** The ids of forks that one call has made, as a join out of order has shown. Only such forks go as a batch. */
  private siblings: { readonly first: number; readonly last: number } | undefined = undefined
  private readonly scheduler: ForkScheduler
  private readonly packing: Packing

  constructor(compute: Compute, packing: Packing, scheduler: ForkScheduler) {
    this.scheduler = scheduler
    this.packing = packing
    this.cx = specialize(makeFrames)(this, compute, scheduler.safepointFlag)
  }

  get size(): number {
    return this.top - this.bottom
  }

  /** Runs `body` as `invocation`, and ends only when all its forks have. */
  run(invocation: Invocation, body: (cx: Frames) => unknown): Outcome {
    const { invocation: outer, base, bottom, top } = this
    let value: unknown
    this.scheduler.addSource(this)
    this.invocation = invocation
    this.base = top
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
      this.top = top
      this.scheduler.removeSource(this)
    }
    if (outer === undefined) this.forgetPayloads()
    if (!invocation.isHalted) return succeeded(value)
    return invocation.failure === undefined ? interrupted : failed(explained(invocation))
  }

  oldest(): PendingFork | undefined {
    this.bottom = Math.max(this.bottom, this.base)
    while (this.bottom < this.top && this.ids.get(this.bottom) & 1) this.bottom++
    const at = this.bottom
    if (at === this.top) return undefined
    const { invocation, packing, payloads } = this
    const count = packing.batches?.(invocation) ? batchSize(this.siblingsFrom(at)) : 1
    const pack = (payload: unknown): unknown => packing.pack(payload, invocation)
    return {
      owner: invocation,
      route: invocation.route,
      isPart: packing.isPart || count > 1,
      pack: () => (count === 1 ? pack(payloads[at]) : payloads.slice(at, at + count).map(pack)),
      handOff: (handoff) => {
        const snapshots = packing.isPart ? undefined : payloads.slice(at, at + count).map(watch)
        const placement = { handoff, first: at, count, snapshots }
        for (let i = 0; i < count; i++) this.mark(at + i, placement)
      }
    }
  }

  forkSlowly(): void {
    this.ids.set(this.top - 1, this.lastId)
    this.checkpoint(true)
  }

  checkpoint(atFork: boolean = false): void {
    if (!isRaised(this.scheduler.safepointFlag)) return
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

  joinSlowly(id: number): unknown {
    const at = this.ids.find(id, this.base, this.top)
    const placement = this.placementOf(at)
    if (at < 0 || placement === JOINED) {
      throw this.crash(this.invocation.route.defect("a fork was joined twice, or outside the call that made it"))
    }
    if (at < this.top - 1 && !this.isSibling(Math.min(this.bottom, this.top - 1))) {
      this.siblings = { first: id, last: this.ids.get(this.top - 1) & ~1 }
    }
    const payload = this.payloads[at]
    const outcome = placement === undefined ? "returned" : this.await(placement, at)
    this.mark(at, JOINED)
    this.dropHolesAbove(at)
    if (outcome === "returned") return this.computeFork(payload)
    if (outcome._tag === "Success") return outcome.value
    this.invocation.stop()
    throw this.crash(halt)
  }

  /** Cancels the forks that a call has left unjoined, and waits for those that were running elsewhere. */
  discardAbove(base: number): void {
    let handoffs: Array<Handoff> | undefined
    for (let at = base; at < this.top; at++) {
      const placement = this.placementOf(at)
      if (placement === undefined || placement === JOINED || placement.handoff.outcome !== undefined) continue
      ;(handoffs ??= []).push(placement.handoff)
    }
    this.popTo(base)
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
    if (handoff.outcome === undefined) this.scheduler.reclaim(handoff)
    for (let own = this.top - 1; own >= Math.max(at + 1, this.bottom) && handoff.outcome === undefined; own--) {
      if (this.ids.get(own) & 1) continue
      this.mark(own, JOINED)
      const outcome = succeeded(this.computeFork(this.payloads[own]))
      this.mark(own, { handoff: { outcome }, first: own, count: 1 })
      this.checkpoint()
    }
    if (handoff.outcome === undefined) this.scheduler.block(handoff, this.invocation)
    this.haltIfTold()
    const outcome = handoff.outcome!
    // A fork that stays sees what its owner writes to its payload before the join, and so must one that was stolen.
    const snapshot = outcome === "returned" ? undefined : placement.snapshots?.[at - first]
    if (snapshot?.holdsSharedMemory === false && snapshot.changed().length > 0) return "returned"
    if (count === 1) return outcome
    if (outcome !== "returned")
      return outcome._tag === "Success" ? succeeded((outcome.value as Array<unknown>)[at - first]) : outcome
    // The rest of the batch becomes private again, so that it can be offered again.
    for (let other = first; other < Math.min(first + count, this.top); other++) {
      if (this.placementOf(other) === placement) this.ids.set(other, this.ids.get(other) & ~1)
    }
    this.bottom = Math.min(this.bottom, first)
    return outcome
  }

  private isSibling(at: number): boolean {
    const id = this.ids.get(at) & ~1
    return this.siblings !== undefined && ((id - this.siblings.first) | 0) >= 0 && ((this.siblings.last - id) | 0) >= 0
  }

  /** How many private forks in a row, from `at` on, are known to be of one call. */
  private siblingsFrom(at: number): number {
    let end = at
    while (end < this.top && (this.ids.get(end) & 1) === 0 && this.isSibling(end)) end++
    return end - at
  }

  private forgetPayloads(): void {
    this.payloads.length = Math.min(this.payloads.length, 64)
    this.payloads.fill(0)
    this.placements = []
    this.siblings = undefined
    this.ids.shrink()
  }

  private computeFork(payload: unknown): unknown {
    try {
      this.checkpoint()
      return this.cx.compute(payload)
    } catch (thrown) {
      throw this.crash(thrown)
    }
  }

  private haltIfTold(): void {
    if (this.invocation.isHalted) throw this.crash(halt)
  }

  private mark(at: number, what: Placement | typeof JOINED): void {
    this.ids.set(at, this.ids.get(at) | 1)
    while (this.placements.length < at) this.placements.push(undefined)
    this.placements[at] = what
  }

  private placementOf(at: number): Placement | typeof JOINED | undefined {
    return this.ids.get(at) & 1 ? this.placements[at] : undefined
  }

  /**
   * Keeps a long run of forks and joins in one call from growing the deque. Holes below `at` may be an outer call's.
   */
  private dropHolesAbove(at: number): void {
    let top = this.top
    while (top > at && this.placementOf(top - 1) === JOINED) top--
    this.popTo(top)
  }

  private popTo(top: number): void {
    this.top = top
    this.bottom = Math.min(this.bottom, top)
  }
}

const explained = (invocation: Invocation): Failure => {
  const thrown = thrownBy(invocation.failure!)
  if (!isStackOverflow(thrown)) return invocation.failure!
  return defect(invocation.route.defect("its recursion is too deep for the stack. Split the work more evenly", thrown))
}
