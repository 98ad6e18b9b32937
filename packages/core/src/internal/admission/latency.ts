import type { Percentiles } from "../../Stats.ts"

const SLICES = 6
const SLICE_MILLIS = 10_000
/** Buckets are 4.4% wide, so a percentile is within 2.2% of the exact one. They span 0.1 µs to 30 hours. */
const PER_DOUBLING = 16
const BUCKETS = 40 * PER_DOUBLING
const SMALLEST_MILLIS = 1e-4
/** Reading the clock costs as much as admitting a task, so past this many in a slice only a random sample is timed. */
const TIMED_IN_FULL = 16_384
const SAMPLE_ONE_IN = 32

const bucketOf = (millis: number): number =>
  millis < SMALLEST_MILLIS
    ? 0
    : Math.min(BUCKETS - 1, 1 + Math.floor(Math.log2(millis / SMALLEST_MILLIS) * PER_DOUBLING))

const middleOf = (bucket: number): number => (bucket === 0 ? 0 : SMALLEST_MILLIS * 2 ** ((bucket - 0.5) / PER_DOUBLING))

interface Slice {
  readonly period: number
  readonly queueWait: Uint32Array
  readonly runTime: Uint32Array
}

/** Histograms of queue wait and run time over the last minute. */
export class Latency {
  private slices: Array<Slice> = []
  private period: number = NaN
  private recorded: number = 0

  /** How many tasks the next one should stand for; 0 to leave it untimed. */
  nextWeight(): number {
    if (this.recorded < TIMED_IN_FULL) return 1
    return Math.random() * SAMPLE_ONE_IN < 1 ? SAMPLE_ONE_IN : 0
  }

  record(now: number, queueWait: number, runTime: number, weight: number): void {
    const period = Math.floor(now / SLICE_MILLIS)
    if (!(period <= this.period)) {
      this.period = period
      this.recorded = 0
      const fresh = { period, queueWait: new Uint32Array(BUCKETS), runTime: new Uint32Array(BUCKETS) }
      this.slices = [fresh, ...this.slices.slice(0, SLICES - 1)]
    }
    this.recorded++
    this.slices[0].queueWait[bucketOf(queueWait)] += weight
    this.slices[0].runTime[bucketOf(runTime)] += weight
  }

  percentiles(now: number, which: "queueWait" | "runTime"): Percentiles {
    // Otherwise sampling ends only when a task is timed, which on a pool that has gone quiet can take hours.
    if (Math.floor(now / SLICE_MILLIS) > this.period) this.recorded = 0
    const recent = this.slices.filter((slice) => slice.period > Math.floor(now / SLICE_MILLIS) - SLICES)
    const upTo = new Float64Array(BUCKETS)
    let total = 0
    for (let bucket = 0; bucket < BUCKETS; bucket++) {
      for (const slice of recent) total += slice[which][bucket]
      upTo[bucket] = total
    }
    const at = (share: number): number => middleOf(upTo.findIndex((count) => count >= total * share))
    return { p50: at(0.5), p95: at(0.95), p99: at(0.99) }
  }
}
