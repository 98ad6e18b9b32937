/** What a pipeline is: a source, steps, and a terminal that folds each chunk and combines neighbouring chunks. */
import type { Route } from "../task/route.ts"

/**
 * Folds the elements that begin at the positions from `from` up to `to`. If `stopsEarly`, it returns as soon as the
 * accumulator is not `undefined`.
 */
export type ReadRange<A> = <B>(from: number, to: number, acc: B, fold: (acc: B, a: A) => B, stopsEarly: boolean) => B

/** With neither `data` nor `read` it is a range, whose elements are `start + index`. */
export interface Source {
  readonly data: ArrayLike<unknown> | undefined
  /** For a source whose positions are not its elements, such as the bytes of a file. */
  readonly read?: ReadRange<unknown>
  /** Every thread must find the same one. */
  readonly version?: string | undefined
  readonly start: number
  readonly length: number
  /** The progress that a position stands for, if that is not the position itself. */
  readonly progressAt?: (position: number) => number
}

export interface Step {
  readonly kind: "map" | "filter" | "flatMap"
  readonly f: (value: any) => any
}

export type Fold = (acc: any, value: any) => any

/** Gives this task's copy of a function that uses no outside names. */
export type Own = <F extends (...args: Array<any>) => unknown>(piece: F) => F

/** What a terminal is told by the thread that builds it. */
export interface Setting {
  readonly own: Own
  /** How many elements this thread will fold if it gets no help, where that is known. */
  readonly expected: number | undefined
  readonly isOwner: boolean
  readonly route: Route
  /** Throws as if the element at `index` had, so that a source which knows where that one came from can say so. */
  readonly throwAt: (index: number, thrown: unknown, checkpoint: () => void) => never
}

/** A thread folds one chunk at a time, so the chunks of one terminal can share its working memory. */
export interface Terminal {
  /** For the chunk of `length` positions that begins at `first`. */
  readonly initial: (length: number, first: number) => unknown
  readonly fold: Fold
  /** Turns a chunk's accumulator into what is combined. */
  readonly seal?: (acc: any) => unknown
  readonly combine: (left: any, right: any) => unknown
  readonly finish?: (total: any, checkpoint: () => void) => unknown
  /** May give, in place of `finish`, something cheaper that arrives as the same. Nothing but the wire sees it. */
  readonly finishForWire?: (total: any) => unknown
  /** For sealed accumulators that mean something only on their own thread. */
  readonly crossing?: Crossing
  /** The first accumulator other than `undefined` decides the result. */
  readonly stopsEarly?: boolean
  /** `fold` is the addition of numbers, which a generated loop spells out. */
  readonly isSum?: boolean
  /** Accumulators are `Reduced`, and a generated loop calls this itself once their count is 2. */
  readonly reducer?: Fold
  /** `fold` is `add`, and then `refuse` if that gave `undefined`. A generated loop spells that out. */
  readonly checked?: { readonly add: Fold; readonly refuse: () => never } | undefined
  /** The accumulator is an index, and `fold` writes at it. This gives what a generated loop can write `count` more to. */
  readonly roomFor?: (at: number, count: number) => unknown
  /** The result does not depend on where chunks meet, so neighbours may be folded as one. */
  readonly isExact?: boolean
  /** None of the user's functions has seen its result. */
  readonly isFresh?: boolean
  /** It works by writing to shared memory. */
  readonly writes?: boolean
  /** The number of chunks, for a terminal whose chunks are costly to combine. It depends on the length alone. */
  readonly chunks?: (length: number) => number
  /** Its accumulators are the user's, and there are fewer chunks if they prove heavy. */
  readonly isWeighed?: boolean
  /** About what it would cost to send another thread all that this one has folded, in milliseconds. */
  readonly copyCost?: () => number
}

/** `count` stops at 2. */
export interface Reduced {
  count: number
  reduced: unknown
}

export interface Crossing {
  readonly send: (sealed: any) => unknown
  readonly receive: (sent: any) => unknown
  /** The inverse of `seal`, for a chunk that another thread left in the middle. */
  readonly reopen: (sealed: any, first: number) => unknown
}

export type End = (setting: Setting) => Terminal

export const PlanId = "~heddle/Parallel/Plan"

export interface Plan {
  readonly [PlanId]: unknown
  readonly source: Source
  readonly steps: ReadonlyArray<Step>
  readonly end: End
}

/** Enough chunks to balance skewed work on many threads, and few enough that their cost does not show. */
export const chunksOf = (length: number, { chunks }: Pick<Terminal, "chunks"> = {}): number =>
  Math.max(1, Math.min(length, Math.ceil(chunks?.(length) ?? Math.max(128, Math.min(4096, Math.sqrt(length) / 2)))))
