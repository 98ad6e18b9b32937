/** The chunks of a pipeline that one invocation has been given, and how it folds one of them. */
import type { Frames } from "../forkjoin/frames.ts"
import type { Invocation } from "../task/invocation.ts"
import type { Built } from "./build.ts"
import { copyCostOf } from "./payloadSlicing.ts"

/** The time between checkpoints that a loop aims for. */
const STRIDE_MILLIS = 0.25
const MAX_STRIDE_GROWTH = 8
/** A plain array this long is handed out only once its elements prove to take longer to process than to copy. */
const LONG_ARRAY = 4096
const PROOF_MILLIS = 2

/** Elements of the source, from `offset` on. */
export interface Slice {
  readonly data: ArrayLike<unknown> | undefined
  readonly offset: number
}

export class Partition implements Slice {
  readonly built: Built
  readonly invocation: Invocation
  /** A helper may leave chunks undone. The invocation that began the pipeline completes them. */
  readonly isHelper: boolean
  readonly data: ArrayLike<unknown> | undefined
  readonly offset: number
  /** Set when a helper leaves the rest of its chunks. */
  quit: boolean = false
  private began: number = 0
  private elements: number = 0

  constructor(built: Built, invocation: Invocation, role: "owner" | "helper", slice?: Slice) {
    this.built = built
    this.invocation = invocation
    this.isHelper = role === "helper"
    this.data = slice === undefined ? built.plan.source.data : slice.data
    this.offset = slice?.offset ?? 0
    if (this.isHelper || built.place === undefined || built.plan.source.length < LONG_ARRAY) return
    invocation.holdsForks = true
    this.began = invocation.env.scheduler.now()
  }

  /** The sealed accumulator of one chunk. */
  fold(chunk: number, cx: Frames): unknown {
    const { built, data } = this
    const { end, source } = built.plan
    const { fold, loop } = built.kernel
    const { now } = this.invocation.env.scheduler
    const shift = source.start - this.offset
    const first = built.boundOf(chunk)
    const last = built.boundOf(chunk + 1)
    let acc = end.initial(last - first)
    for (let from = first; from < last && !(end.stopsEarly && acc !== undefined);) {
      const to = Math.min(last, from + built.stride)
      const timed = to - from > 1 || to < last
      const began = timed ? now() : 0
      acc = loop(data, from + shift, to + shift, acc, fold)
      if (timed) built.stride = Math.ceil((to - from) * Math.min(MAX_STRIDE_GROWTH, STRIDE_MILLIS / (now() - began)))
      from = to
      cx.checkpoint()
    }
    if (this.invocation.holdsForks) this.weigh(last - first)
    return end.seal === undefined ? acc : end.seal(acc)
  }

  /** Tells the caller of a chunk that will not be run again. */
  report(chunk: number, cx: Frames): void {
    const { invocation, built } = this
    if (!invocation.job.wantsProgress) return
    cx.progress(built.boundOf(chunk + 1) - built.boundOf(chunk), built.plan.source.length)
  }

  private weigh(elements: number): void {
    const elapsed = this.invocation.env.scheduler.now() - this.began
    this.elements += elements
    this.invocation.holdsForks = elapsed < PROOF_MILLIS || elapsed < this.elements * copyCostOf(this.data![0])
  }
}
