/** A worker's logs, spans and metrics, as data. */
import type { JobId } from "../base/ids.ts"
import type { PackedFailure } from "../task/failure.ts"
import type { SpanIds } from "../task/job.ts"

export type Severity = "Fatal" | "Error" | "Warn" | "Info" | "Debug" | "Trace"

/** A level crosses as its index here. */
export const logLevels: ReadonlyArray<Severity | "All" | "None"> = [
  "Info",
  "All",
  "Fatal",
  "Error",
  "Warn",
  "Debug",
  "Trace",
  "None"
]

export interface MetricSeries {
  readonly type: "Counter" | "Gauge" | "Frequency" | "Histogram" | "Summary"
  readonly id: string
  readonly description: string | undefined
  readonly attributes: Readonly<Record<string, string>> | undefined
  /** Its state when it was made, from which the host learns its boundaries, quantiles and number type. */
  readonly empty: any
}

export type Telemetry =
  | {
      readonly type: "log"
      readonly level: Severity
      /** The message, and the annotations. */
      readonly content: unknown
      readonly cause: PackedFailure
      readonly logSpans: ReadonlyArray<[label: string, timestamp: number]>
      readonly spanId: string | undefined
    }
  | {
      readonly type: "spanStart"
      readonly spanId: string
      readonly name: string
      readonly parent: SpanIds | undefined
      readonly root: boolean
      readonly kind: "internal" | "server" | "client" | "producer" | "consumer"
      readonly sampled: boolean
      readonly startTime: bigint
    }
  | {
      readonly type: "spanEnd"
      readonly spanId: string
      readonly endTime: bigint
      /** The attributes, events and links. */
      readonly content: unknown
      readonly cause: PackedFailure | undefined
    }
  | {
      readonly type: "metrics"
      /** Each input is followed by whether it is relative, as `Metric.modify` is. */
      readonly updates: ReadonlyArray<readonly [MetricSeries, ReadonlyArray<unknown>]>
    }

/** Returns false if the record was dropped, which happens only to those of a cancelled job. */
export type SendTelemetry = (jobId: JobId, telemetry: Telemetry) => boolean
