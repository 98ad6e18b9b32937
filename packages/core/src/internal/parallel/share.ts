/** The chunks of a pipeline that one activity has been given, and how it folds one of them. */
import type { Frames } from "../forkjoin/frames.ts"
import { WANTS_PROGRESS } from "../transport/layout.ts"
import type { Activity } from "../worker/activity.ts"
import type { Built } from "./build.ts"
import { copyCostOf } from "./travel.ts"

/** The time between checkpoints that a loop aims for. */
const STRIDE_MILLIS = 0.25
const MOST_STRIDE_GROWTH = 8
/** A plain array this long is handed out only once its elements prove to take longer to process than to copy. */
const LONG_ARRAY = 4096
const PROOF_MILLIS = 2

/** Elements of the source, from `offset` on. */
export interface Slice {
  readonly data: ArrayLike<unknown> | undefined
  readonly offset: number
}

export class Share implements Slice {
  readonly built: Built
  readonly activity: Activity
  /** A helper may leave chunks undone. The activity that began the pipeline completes them. */
  readonly isHelper: boolean
  readonly data: ArrayLike<unknown> | undefined
  readonly offset: number
  /** Set when a helper leaves the rest of its chunks. */
  quit: boolean = false
  private began: number = 0
  private elements: number = 0

  constructor(built: Built, activity: Activity, role: "owner" | "helper", slice?: Slice) {
    this.built = built
    this.activity = activity
    this.isHelper = role === "helper"
    this.data = slice === undefined ? built.plan.source.data : slice.data
    this.offset = slice?.offset ?? 0
    if (this.isHelper || built.place === undefined || built.plan.source.length < LONG_ARRAY) return
    activity.holdsForks = true
    this.began = activity.station.peers.now()
  }

  /** The sealed accumulator of one chunk. */
  fold(chunk: number, cx: Frames): unknown {
    const { built, data } = this
    const { end, source } = built.plan
    const { fold, loop } = built.kernel
    const { now } = this.activity.station.peers
    const shift = source.start - this.offset
    const first = built.boundOf(chunk)
    const last = built.boundOf(chunk + 1)
    let acc = end.initial(last - first)
    for (let from = first; from < last && !(end.stopsEarly && acc !== undefined);) {
      const to = Math.min(last, from + built.stride)
      const timed = to - from > 1 || to < last
      const began = timed ? now() : 0
      acc = loop(data, from + shift, to + shift, acc, fold)
      if (timed) built.stride = Math.ceil((to - from) * Math.min(MOST_STRIDE_GROWTH, STRIDE_MILLIS / (now() - began)))
      from = to
      cx.checkpoint()
    }
    if (this.activity.holdsForks) this.weigh(last - first)
    return end.seal === undefined ? acc : end.seal(acc)
  }

  /** Tells the caller of a chunk that will not be run again. */
  report(chunk: number, cx: Frames): void {
    const { activity, built } = this
    if ((activity.job.flags & WANTS_PROGRESS) === 0) return
    cx.progress(built.boundOf(chunk + 1) - built.boundOf(chunk), built.plan.source.length)
  }

  private weigh(elements: number): void {
    const elapsed = this.activity.station.peers.now() - this.began
    this.elements += elements
    this.activity.holdsForks = elapsed < PROOF_MILLIS || elapsed < this.elements * copyCostOf(this.data![0])
  }
}
