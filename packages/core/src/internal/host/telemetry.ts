/** Passes a worker's logs, spans and metrics to the application's Logger, Tracer and registry. */
import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Metric from "effect/Metric"
import * as Option from "effect/Option"
import * as References from "effect/References"
import * as Tracer from "effect/Tracer"
import type { MetricSeries, Telemetry } from "../protocol/telemetry.ts"
import { unpackCause } from "../task/effect/exit.ts"
import type { SpanIds } from "../task/job.ts"

type Of<Type> = Extract<Telemetry, { type: Type }>
type Services = Context.Context<never>
type Attributes = Record<string, unknown>
/** A worker's open spans, by the ids that it gave them. */
type Spans = Map<string, Tracer.Span>

const log = (record: Of<"log">, spans: Spans, caller: Services): void => {
  const [message, annotations] = record.content as [Array<unknown>, Attributes]
  const span = spans.get(record.spanId ?? "")
  const context = (span === undefined ? caller : Context.add(caller, Tracer.ParentSpan, span)).pipe(
    // The worker has applied the caller's level, or one that the task set for itself.
    Context.add(References.MinimumLogLevel, "All"),
    Context.add(References.CurrentLogAnnotations, {
      ...Context.get(caller, References.CurrentLogAnnotations),
      ...annotations
    }),
    Context.add(References.CurrentLogSpans, [...record.logSpans, ...Context.get(caller, References.CurrentLogSpans)])
  )
  Effect.runForkWith(context)(Effect.logWithLevel(record.level)(...message, unpackCause(record.cause)))
}

const startSpan = (record: Of<"spanStart">, spans: Spans, caller: Services): void => {
  if (!Context.get(caller, References.TracerEnabled)) return
  const { kind, name, parent: ids, root, sampled, startTime } = record
  const callers = root ? undefined : Context.getOrUndefined(caller, Tracer.ParentSpan)
  const parent =
    ids === undefined || ids.spanId === callers?.spanId ? callers : (spans.get(ids.spanId) ?? Tracer.externalSpan(ids))
  const span = Context.get(caller, Tracer.Tracer).span({
    name,
    parent: Option.fromUndefinedOr(parent),
    annotations: Context.empty(),
    links: [],
    startTime,
    kind,
    root,
    sampled: sampled && parent?.sampled !== false
  })
  for (const [key, value] of Object.entries(Context.get(caller, References.TracerSpanAnnotations)))
    span.attribute(key, value)
  spans.set(record.spanId, span)
}

const endSpan = (record: Of<"spanEnd">, spans: Spans): void => {
  const span = spans.get(record.spanId)
  if (span === undefined) return
  const [attributes, events, links] = record.content as [
    Map<string, unknown>,
    Array<[string, bigint, Attributes]>,
    Array<{ span: SpanIds; attributes: Attributes }>
  ]
  for (const [key, value] of attributes) span.attribute(key, value)
  for (const event of events) span.event(...event)
  span.addLinks(links.map((link) => ({ ...link, span: spans.get(link.span.spanId) ?? Tracer.externalSpan(link.span) })))
  span.end(record.endTime, record.cause === undefined ? Exit.void : Exit.failCause(unpackCause(record.cause)))
  spans.delete(record.spanId)
}

/** A summary's window cannot be read from it. This one applies unless the application has made the same summary. */
const summaryWindow = { maxAge: "1 minute", maxSize: 10_000 } as const

const metricLike = ({ attributes, description, empty, id, type }: MetricSeries): Metric.Metric<any, unknown> => {
  const options = { description, attributes }
  const firsts = (pairs: Array<[number, unknown]>): Array<number> => pairs.map(([first]) => first)
  switch (type) {
    case "Counter":
      return Metric.counter(id, {
        ...options,
        incremental: empty.incremental,
        bigint: (typeof empty.count === "bigint") as false
      })
    case "Gauge":
      return Metric.gauge(id, { ...options, bigint: (typeof empty.value === "bigint") as false })
    case "Frequency":
      return Metric.frequency(id, { ...options, preregisteredWords: [...empty.occurrences.keys()] })
    case "Histogram":
      return Metric.histogram(id, { ...options, boundaries: firsts(empty.buckets) })
    case "Summary":
      return Metric.summaryWithTimestamp(id, { ...options, ...summaryWindow, quantiles: firsts(empty.quantiles) })
  }
}

const count = ({ updates }: Of<"metrics">, caller: Services): void => {
  for (const [series, inputs] of updates) {
    const metric = metricLike(series)
    for (let i = 0; i < inputs.length; i += 2) {
      if (inputs[i + 1]) metric.modifyUnsafe(inputs[i], caller)
      else metric.updateUnsafe(inputs[i], caller)
    }
  }
}

/** `caller` is the context of the call that the record belongs to, or the pool's if it belongs to none. */
export const replay = (record: Telemetry, spans: Spans, caller: Services): void => {
  if (record.type === "log") log(record, spans, caller)
  else if (record.type === "spanStart") startSpan(record, spans, caller)
  else if (record.type === "spanEnd") endSpan(record, spans)
  else count(record, caller)
}

/** Terminals the spans that a worker left open when it went away. */
export const abandonSpans = (spans: Spans, services: Services): void => {
  for (const span of spans.values())
    span.end(Context.get(services, Clock.Clock).currentTimeNanosUnsafe(), Exit.interrupt())
  spans.clear()
}
