/** What a pipeline is: a source, steps, and a terminal that folds each chunk and combines neighbouring chunks. */

/** `data` is absent for a range, whose elements are `start + index`. */
export interface Source {
  readonly data: ArrayLike<unknown> | undefined
  readonly start: number
  readonly length: number
}

export interface Step {
  readonly kind: "map" | "filter" | "flatMap"
  readonly f: (value: any) => any
}

export type Fold = (acc: any, value: any) => any

export interface Terminal {
  /** `length` is that of the chunk. */
  readonly initial: (length: number) => unknown
  readonly fold: Fold
  /** KeyOrder a chunk's accumulator into what is combined. */
  readonly seal?: (acc: any) => unknown
  readonly combine: (left: any, right: any) => unknown
  readonly finish?: (total: any) => unknown
  /** The first accumulator other than `undefined` decides the result. */
  readonly stopsEarly?: boolean
  /** What is combined is a list of pieces of the result, so the result's schema can carry them between threads. */
  readonly isPieces?: boolean
  /** It works by writing to shared memory. */
  readonly writes?: boolean
  /** The number of chunks, for a terminal whose chunks are costly to combine. It depends on the length alone. */
  readonly chunks?: (length: number) => number
}

export const PlanId = "~heddle/Parallel/Plan"

export interface Plan {
  readonly [PlanId]: unknown
  readonly source: Source
  readonly steps: ReadonlyArray<Step>
  readonly end: Terminal
}

/** Enough chunks to balance skewed work on many threads, and few enough that their cost does not show. */
export const chunksOf = ({ end, source: { length } }: Plan): number =>
  Math.max(
    1,
    Math.min(length, Math.ceil(end.chunks?.(length) ?? Math.max(256, Math.min(16_384, 4 * Math.sqrt(length)))))
  )
