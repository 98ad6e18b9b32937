/** The shipped `Exchange` under a desk and a deque that are cut down to their steps in the protocol. */
import { Exchange } from "../../src/internal/forkjoin/exchange.ts"
import type { Candidate, Handoff } from "../../src/internal/forkjoin/peers.ts"
import * as L from "../../src/internal/transport/layout.ts"
import * as Offers from "../../src/internal/transport/offers.ts"
import { count, exchange, forget, ghost, load, store, until, words } from "./thread.ts"
import { entryOf } from "./worker.ts"

/** Subtask 0 is the job. Each forks its children, does what `next` says, and joins them newest first. */
export type Tree = ReadonlyArray<{
  readonly children?: ReadonlyArray<number>
  /** A long leaf that calls `checkpoint`: until its first child has begun elsewhere, or until it is told to stop. */
  readonly next?: "awaitsThief" | "awaitsStop" | "discards"
  /** It then forks this one, and waits with no checkpoint until that has begun elsewhere. */
  readonly last?: number
}>

export const ENTRY = entryOf(0)
export const runs = [ghost(), ghost(), ghost()]
/** Counts subtasks that have begun and not ended, by seat. */
export const [begun, ended] = [0, 1].map(() => [ghost(), ghost(), ghost()])

interface Frame {
  readonly task: number
  readonly ref: number
  readonly forks: Array<{ readonly task: number; handoff?: Handoff; joined?: true }>
  isHalted: boolean
  place: string
}

export class Forker {
  private readonly frames: Array<Frame> = []
  private readonly free: Array<number>
  private readonly peers: Exchange
  private readonly seat: number
  private readonly tree: Tree
  private readonly outer: () => unknown
  private readonly job = { entry: ENTRY, solo: false, ration: { allows: () => true, settle: () => {} } }
  private readonly route = { index: 0, isTiny: true, definition: {}, success: { decodeFork: () => 0 } }
  private readonly activities: Array<any> = []

  constructor(seat: number, tree: Tree, outer: () => unknown) {
    this.seat = seat
    this.tree = tree
    this.outer = outer
    this.free = [1, 0].map((cell) => seat * L.CELLS_PER_SEAT + cell)
    const cells = {
      available: true,
      take: () => L.nextRef(this.free.pop()!),
      give: (ref: number) => (store(words, L.cellAt(ref) + L.CELL_STATE, 0), this.free.push(ref)),
      put: (ref: number, _: number, [, task]: [boolean, number]) => store(words, L.cellAt(ref) + L.CELL_INLINE, task),
      get: () => 0
    }
    this.peers = new Exchange({
      words,
      seat,
      lane: L.SHARED_LANES + seat,
      now: () => 0,
      cells,
      activities: this.activities,
      forceHandoffs: false,
      serve: (ref: number) => this.serve(ref),
      shield: (change: number) => change < 0 && this.forget("woken"),
      warn: () => {}
    } as any)
    Object.assign(this.peers, { spin: { allowance: () => 0, waited: () => {} } })
  }

  state(): unknown {
    const loans = [...(this.peers as any).loans].map((loan) => loan.ref)
    const brief = ({ cancelled, discarded, outcome, ref, thief, want }: any): unknown =>
      outcome === undefined ? [ref, thief, want, cancelled, discarded] : (outcome._tag ?? outcome)
    const frames = this.frames.map(({ forks, ...frame }) => [
      frame,
      forks.map(({ handoff, joined }) => joined ?? (handoff && brief(handoff)))
    ])
    return [frames, loans, this.free, this.job.solo]
  }

  /** Runs the job as the thread that claimed it. Returns false if it was halted. */
  own(): boolean {
    store(words, L.seatAt(this.seat) + L.JOB, ENTRY)
    const done = Offers.isLive(words, ENTRY) && this.compute(0, 0)
    this.peers.windDown()
    this.release()
    return done
  }

  serve(ref: number): void {
    if (this.frames.length === 0) store(words, L.seatAt(this.seat) + L.JOB, load(words, L.cellAt(ref) + L.CELL_JOB))
    const done = Offers.isLive(words, ENTRY) && this.compute(load(words, L.cellAt(ref) + L.CELL_INLINE), ref)
    this.peers.windDown()
    Offers.closeCell(words, ref, done ? Offers.VALUE : Offers.ABORTED)
    if (this.frames.length === 0) this.release()
  }

  windDown(): void {
    this.peers.windDown()
  }

  private release(): void {
    exchange(words, L.seatAt(this.seat) + L.JOB, 0)
  }

  private forget(place: string): void {
    forget(() => [place, this.outer()])
  }

  /** Returns false if it was halted. */
  private compute(task: number, ref: number): boolean {
    count(runs[task])
    const { children = [], last, next } = this.tree[task]
    if (children.length === 0 && next === undefined && last === undefined) return true
    const { job, peers, route } = this
    const frame: Frame = { task, ref, forks: [], isHalted: false, place: "" }
    const activity: any = {
      ref,
      job,
      route,
      get isHalted() {
        return frame.isHalted
      },
      stop: () => (frame.isHalted = true)
    }
    const held = () => frame.forks.filter((fork) => !fork.handoff && !fork.joined)
    const source = {
      get size() {
        return held().length
      },
      oldest: (): Candidate | undefined => {
        const [fork] = held()
        const handOff = (handoff: Handoff): void => void (fork.handoff = handoff)
        return fork && { owner: activity, route: route as any, isPart: false, pack: () => fork.task, handOff }
      }
    }
    count(begun[this.seat])
    this.frames.push(frame)
    this.activities.push(activity)
    peers.addSource(source)
    for (const child of children) {
      frame.forks.push({ task: child })
      this.checkpoint(frame, "forked")
    }
    if (next === "awaitsStop") this.dawdle(frame, undefined)
    if (next === "awaitsThief") this.dawdle(frame, runs[children[0]])
    for (const fork of frame.forks.toReversed()) {
      if (!frame.isHalted) this.join(frame, fork, next === "discards" ? undefined : activity)
    }
    if (last !== undefined) {
      frame.forks.push({ task: last })
      this.checkpoint(frame, "forked last")
      until((read) => read(runs[last]) > 0)
      this.join(frame, frame.forks.at(-1)!, activity)
    }
    if (frame.isHalted) {
      frame.place = "settling"
      peers.settle(activity)
    }
    peers.removeSource(source)
    this.activities.pop()
    this.frames.pop()
    count(ended[this.seat])
    return !frame.isHalted
  }

  private checkpoint(frame: Frame, place: string): void {
    frame.place = place
    if (load(this.peers.attention, 0) !== 0) this.peers.attend()
    this.forget("attended")
  }

  /** Checkpoints that find nobody's attention raised change nothing, so it waits for one that does. */
  private dawdle(frame: Frame, begins: number | undefined): void {
    const attention = L.seatAt(this.seat) + L.ATTENTION
    while (!frame.isHalted) {
      until((read) => read(attention) === 1 || (begins !== undefined && read(begins) > 0))
      if (load(words, attention) !== 1) return
      this.checkpoint(frame, "dawdling")
    }
  }

  /** Without a `joiner` the fork is discarded. */
  private join(frame: Frame, fork: Frame["forks"][number], joiner: any): void {
    const { handoff } = fork
    frame.place = "joining"
    if (handoff !== undefined) {
      if (joiner === undefined) this.peers.discard(handoff)
      else if (handoff.outcome === undefined) this.peers.reclaim(handoff)
      if (handoff.outcome === undefined) this.peers.block(handoff, joiner)
    }
    if (frame.isHalted) return
    fork.joined = true
    if (joiner === undefined) return
    const outcome = handoff?.outcome ?? "returned"
    if (!(outcome === "returned" ? this.compute(fork.task, frame.ref) : outcome._tag === "Success")) joiner.stop()
    this.forget("joined")
  }
}
