import * as Cause from "effect/Cause"
import * as Exit from "effect/Exit"
import { isStackOverflow } from "../codec/unsendable.ts"
import { load } from "../transport/atomics.ts"
import { type Activity, halt } from "../worker/activity.ts"
import { type Compute, type Frames, makeFrames, type Stack } from "./frames.ts"
import { Ids } from "./ids.ts"
import type { Candidate, ForkSource, Handoff, Peers } from "./peers.ts"
import { batchSize } from "./policy.ts"
import { specialize } from "./specialize.ts"

/** How the forks of one task cross. */
export interface Packing {
  readonly isPart: boolean
  readonly pack: (payload: any, owner: Activity) => unknown
  /** Whether several may go as one part: an array of them, whose value is the array of their values. */
  readonly batches?: (owner: Activity) => boolean
}

const JOINED = Symbol("joined")

/** Neighbouring forks that were handed off together, or one that was run ahead of its join. */
interface Fate {
  readonly handoff: Handoff
  readonly first: number
  readonly count: number
}

/** The forks of one task on one thread, oldest at the bottom. Stolen forks that it runs while joining go on top. */
export class Deque implements ForkSource, Stack {
  /** Ids are even and rise. One is made odd when its fork stops being private, which sends its join to the slow path. */
  readonly ids: Ids = new Ids()
  payloads!: Array<unknown>
  top: number = 1
  lastId: number = 0
  readonly cx: Frames
  activity!: Activity
  /** What became of each fork with an odd id, by position. */
  private fates: Array<Fate | typeof JOINED | undefined> = []
  /** No fork below this is private. */
  private bottom: number = 1
  /** Where the forks of the current activity begin. */
  private base: number = 1
  /** The ids of forks that one call has made, as a join out of order has shown. Only such forks go as a batch. */
  private siblings: { readonly first: number; readonly last: number } | undefined = undefined
  private readonly peers: Peers
  private readonly packing: Packing

  constructor(compute: Compute, packing: Packing, peers: Peers) {
    this.peers = peers
    this.packing = packing
    this.cx = specialize(makeFrames)(this, compute, peers.attention)
  }

  get size(): number {
    return this.top - this.bottom
  }

  /** Runs `body` as `activity`, and ends only when all its forks have. */
  run(activity: Activity, body: (cx: Frames) => unknown): Exit.Exit<unknown, unknown> {
    const { activity: outer, base, bottom, top } = this
    let value: unknown
    this.peers.addSource(this)
    this.activity = activity
    this.base = top
    try {
      try {
        value = body(this.cx)
      } catch (thrown) {
        this.crash(thrown)
      }
      if (activity.isHalted) this.peers.settle(activity)
    } finally {
      // Any call above may have overflowed the stack, and the outer activity must still find its own state.
      this.activity = outer
      this.base = base
      this.bottom = bottom
      this.top = top
      this.peers.removeSource(this)
    }
    if (outer === undefined) this.forgetPayloads()
    if (!activity.isHalted) return Exit.succeed(value)
    return Exit.failCause(activity.failure === undefined ? Cause.interrupt() : explained(activity))
  }

  oldest(): Candidate | undefined {
    this.bottom = Math.max(this.bottom, this.base)
    while (this.bottom < this.top && this.ids.get(this.bottom) & 1) this.bottom++
    const at = this.bottom
    if (at === this.top) return undefined
    const { activity, packing, payloads } = this
    const count = packing.batches?.(activity) ? batchSize(this.siblingsFrom(at)) : 1
    const pack = (payload: unknown): unknown => packing.pack(payload, activity)
    return {
      owner: activity,
      route: activity.route,
      isPart: packing.isPart || count > 1,
      pack: () => (count === 1 ? pack(payloads[at]) : payloads.slice(at, at + count).map(pack)),
      handOff: (handoff) => {
        const fate = { handoff, first: at, count }
        for (let i = 0; i < count; i++) this.mark(at + i, fate)
      }
    }
  }

  forkSlowly(): void {
    this.ids.set(this.top - 1, this.lastId)
    this.checkpoint(true)
  }

  checkpoint(atFork: boolean = false): void {
    if (load(this.peers.attention, 0) === 0) return
    this.peers.attend(atFork)
    this.haltIfTold()
  }

  progress(amount: number, total?: number): void {
    this.activity.progress(amount, total)
  }

  fail(error: unknown): never {
    this.activity.fail(Cause.fail(error))
    throw this.crash(halt)
  }

  /** A failed fork ends the job even if its joiner catches this, as it would have had the fork been stolen. */
  crash(thrown: unknown): Error {
    if (thrown !== halt) this.activity.fail(Cause.die(thrown))
    this.peers.attention[0] = 1
    return halt
  }

  joinSlowly(id: number): unknown {
    const at = this.ids.find(id, this.base, this.top)
    const fate = this.fateOf(at)
    if (at < 0 || fate === JOINED) {
      throw this.crash(this.activity.route.defect("a fork was joined twice, or outside the call that made it"))
    }
    if (at < this.top - 1 && !this.isSibling(Math.min(this.bottom, this.top - 1))) {
      this.siblings = { first: id, last: this.ids.get(this.top - 1) & ~1 }
    }
    const payload = this.payloads[at]
    const outcome = fate === undefined ? "returned" : this.await(fate, at)
    this.mark(at, JOINED)
    this.dropHolesAbove(at)
    if (outcome === "returned") return this.computeFork(payload)
    if (Exit.isSuccess(outcome)) return outcome.value
    this.activity.stop()
    throw this.crash(halt)
  }

  /** Cancels the forks that a call has left unjoined, and waits for those that were running elsewhere. */
  discardAbove(base: number): void {
    let handoffs: Array<Handoff> | undefined
    for (let at = base; at < this.top; at++) {
      const fate = this.fateOf(at)
      if (fate === undefined || fate === JOINED || fate.handoff.outcome !== undefined) continue
      ;(handoffs ??= []).push(fate.handoff)
    }
    this.popTo(base)
    if (handoffs === undefined) return
    for (const handoff of handoffs) this.peers.discard(handoff)
    for (const handoff of handoffs) this.peers.block(handoff, undefined)
    this.haltIfTold()
  }

  /** Works while the thief does: first on the newer forks of this call, and then on whatever the job's threads offer. */
  private await(fate: Fate, at: number): NonNullable<Handoff["outcome"]> {
    const { count, first, handoff } = fate
    if (handoff.outcome === undefined) this.peers.reclaim(handoff)
    for (let own = this.top - 1; own >= Math.max(at + 1, this.bottom) && handoff.outcome === undefined; own--) {
      if (this.ids.get(own) & 1) continue
      this.mark(own, JOINED)
      const outcome = Exit.succeed(this.computeFork(this.payloads[own]))
      this.mark(own, { handoff: { outcome }, first: own, count: 1 })
      this.checkpoint()
    }
    if (handoff.outcome === undefined) this.peers.block(handoff, this.activity)
    this.haltIfTold()
    const outcome = handoff.outcome!
    if (count === 1) return outcome
    if (outcome !== "returned") return Exit.map(outcome, (values) => (values as Array<unknown>)[at - first])
    // The rest of the batch becomes private again, so that it can be offered again.
    for (let other = first; other < Math.min(first + count, this.top); other++) {
      if (this.fateOf(other) === fate) this.ids.set(other, this.ids.get(other) & ~1)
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
    this.fates = []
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
    if (this.activity.isHalted) throw this.crash(halt)
  }

  private mark(at: number, what: Fate | typeof JOINED): void {
    this.ids.set(at, this.ids.get(at) | 1)
    while (this.fates.length < at) this.fates.push(undefined)
    this.fates[at] = what
  }

  private fateOf(at: number): Fate | typeof JOINED | undefined {
    return this.ids.get(at) & 1 ? this.fates[at] : undefined
  }

  /** Keeps a long run of forks and joins in one call from growing the deque. Holes below `at` may be an outer call's. */
  private dropHolesAbove(at: number): void {
    let top = this.top
    while (top > at && this.fateOf(top - 1) === JOINED) top--
    this.popTo(top)
  }

  private popTo(top: number): void {
    this.top = top
    this.bottom = Math.min(this.bottom, top)
  }
}

const explained = (activity: Activity): Cause.Cause<unknown> => {
  const thrown = Cause.squash(activity.failure!)
  if (!isStackOverflow(thrown)) return activity.failure!
  return Cause.die(activity.route.defect("its recursion is too deep for the stack. Split the work more evenly", thrown))
}
