/** Synchronous fork/join on one thread. An unstolen fork is two array writes, and its join is a plain call. */
import * as Cause from "effect/Cause"
import * as Exit from "effect/Exit"
import { load } from "../transport/atomics.ts"
import { type Activity, halt } from "../worker/activity.ts"
import { Ids } from "./ids.ts"
import type { Candidate, ForkSource, Handoff, Peers } from "./peers.ts"
import { specialize } from "./specialize.ts"

export type Compute = (payload: any, cx: Frames) => unknown

/** The `cx` of `ForkJoin.task`. */
export interface Frames {
  fork(payload: unknown): number
  join(id: number): unknown
  compute(payload: unknown): unknown
  checkpoint(): void
  fail(error: unknown): never
  progress(amount: number, total?: number): void
}

/** How the forks of one task cross. */
export interface Packing {
  readonly isPart: boolean
  readonly pack: (payload: any, owner: Activity) => unknown
}

// Copied for each task by `specialize`, and so written with methods only and no outside names. V8 inlines by the size of
// the bytecode, so every expression spared here makes a recursion faster.
function makeFrames(deque: Deque, compute: Compute, attention: Int32Array): Frames {
  const ids = deque.ids.near
  // Made here, so that a task with integer payloads keeps an array of integers whatever other tasks have.
  const payloads: Array<unknown> = (deque.payloads = [0])
  const cx: Frames = {
    fork(payload) {
      const self = deque
      const top = self.top
      const id = (ids[top] = self.lastId = (self.lastId + 2) | 0)
      payloads[top] = payload
      self.top = (top + 1) | 0
      // A plain read halves the cost of a fork. The calls between forks keep V8 from hoisting it for long.
      if (attention[0] || top >= ids.length) self.forkSlowly()
      return id
    },
    join(id) {
      const self = deque
      const top = (self.top - 1) | 0
      if (ids[top] !== id || attention[0]) return self.joinSlowly(id)
      self.top = top
      let value
      try {
        value = compute(payloads[top], cx)
      } catch (thrown) {
        throw self.crash(thrown)
      }
      if (self.top > top) self.discardAbove(top)
      return value
    },
    compute(payload) {
      const base = deque.top
      const value = compute(payload, cx)
      if (deque.top > base) deque.discardAbove(base)
      return value
    },
    checkpoint() {
      deque.checkpoint()
    },
    fail(error) {
      return deque.fail(error)
    },
    progress(amount, total) {
      deque.activity.progress(amount, total)
    }
  }
  return cx
}

const JOINED = Symbol("joined")

/** The forks of one task on one thread, oldest at the bottom. Stolen forks that it runs while joining go on top. */
export class Deque implements ForkSource {
  /** Ids are even and rise. One is made odd when its fork stops being private, which sends its join to the slow path. */
  readonly ids: Ids = new Ids()
  payloads!: Array<unknown>
  top: number = 1
  lastId: number = 0
  readonly cx: Frames
  activity!: Activity
  /** What became of each fork with an odd id, by position. */
  private fates: Array<Handoff | typeof JOINED | undefined> = []
  /** No fork below this is private. */
  private bottom: number = 1
  /** Where the forks of the current activity begin. */
  private base: number = 1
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

  /** Runs `body` as `activity`, and ends only when all its forks have. Gives the value, or an Exit if there is none. */
  run(activity: Activity, body: (cx: Frames) => unknown): unknown {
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
    if (!activity.isHalted) return value
    return Exit.failCause(activity.failure === undefined ? Cause.interrupt() : explained(activity))
  }

  oldest(): Candidate | undefined {
    this.bottom = Math.max(this.bottom, this.base)
    while (this.bottom < this.top && this.ids.get(this.bottom) & 1) this.bottom++
    const at = this.bottom
    if (at === this.top) return undefined
    return {
      owner: this.activity,
      route: this.activity.route,
      isPart: this.packing.isPart,
      pack: () => this.packing.pack(this.payloads[at], this.activity),
      handOff: (handoff) => this.mark(at, handoff)
    }
  }

  forkSlowly(): void {
    this.ids.set(this.top - 1, this.lastId)
    this.checkpoint()
  }

  checkpoint(): void {
    if (load(this.peers.attention, 0) === 0) return
    this.peers.attend()
    this.haltIfTold()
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
    const handoff = this.fateOf(at)
    if (at < 0 || handoff === JOINED) {
      throw this.crash(this.activity.route.defect("a fork was joined twice, or outside the call that made it"))
    }
    const payload = this.payloads[at]
    const outcome = handoff === undefined ? "returned" : this.await(handoff, at)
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
      const handoff = this.fateOf(at)
      if (handoff !== undefined && handoff !== JOINED && handoff.outcome === undefined) (handoffs ??= []).push(handoff)
    }
    this.popTo(base)
    if (handoffs === undefined) return
    for (const handoff of handoffs) this.peers.discard(handoff)
    for (const handoff of handoffs) this.peers.block(handoff, undefined)
    this.haltIfTold()
  }

  /** Works while the thief does: first on the newer forks of this call, and then on whatever the job's threads offer. */
  private await(handoff: Handoff, at: number): NonNullable<Handoff["outcome"]> {
    if (handoff.outcome === undefined) this.peers.reclaim(handoff)
    for (let own = this.top - 1; own >= Math.max(at + 1, this.bottom) && handoff.outcome === undefined; own--) {
      if (this.ids.get(own) & 1) continue
      this.mark(own, JOINED)
      this.mark(own, { outcome: Exit.succeed(this.computeFork(this.payloads[own])) })
      this.checkpoint()
    }
    if (handoff.outcome === undefined) this.peers.block(handoff, this.activity)
    this.haltIfTold()
    return handoff.outcome!
  }

  private forgetPayloads(): void {
    this.payloads.length = Math.min(this.payloads.length, 64)
    this.payloads.fill(0)
    this.fates = []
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

  private mark(at: number, what: Handoff | typeof JOINED): void {
    this.ids.set(at, this.ids.get(at) | 1)
    while (this.fates.length < at) this.fates.push(undefined)
    this.fates[at] = what
  }

  private fateOf(at: number): Handoff | typeof JOINED | undefined {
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
  if (!(thrown instanceof RangeError && thrown.message.includes("call stack"))) return activity.failure!
  return Cause.die(activity.route.defect("its recursion is too deep for the stack. Split the work more evenly", thrown))
}
