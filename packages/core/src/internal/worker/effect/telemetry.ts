/** A worker's Logger, Tracer and metric registry. They record nothing themselves: the host replays what they send. */
import * as Context from "effect/Context"
import type * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import type * as LogLevel from "effect/LogLevel"
import * as Metric from "effect/Metric"
import * as Option from "effect/Option"
import * as References from "effect/References"
import * as Tracer from "effect/Tracer"
import type { JobId } from "../../base/ids.ts"
import { CurrentTask } from "../../context/currentTask.ts"
import { type AnyFiber, spanOf } from "../../effect/fiber.ts"
import { makeLogger } from "../../effect/light.ts"
import { observeUpdates, stateOfMetric } from "../../effect/metricHooks.ts"
import type { MetricSeries, SendTelemetry } from "../../protocol/telemetry.ts"
import { packFailure } from "../../task/failure.ts"
import type { Invocation } from "../../task/invocation.ts"
import type { SpanIds } from "../../task/job.ts"
import { toPortable } from "../../wire/portable.ts"

const MAX_BUFFERED_UPDATES = 1024

const jobIdOf = (fiber: AnyFiber | undefined): number =>
  (fiber?.getRef(CurrentTask) as Invocation | undefined)?.job?.id ?? 0

const idsOf = ({ sampled, spanId, traceId }: Tracer.AnySpan): SpanIds => ({ traceId, spanId, sampled })

class SentSpan extends Tracer.NativeSpan {
  private readonly send: SendTelemetry
  private readonly isKnownToHost: boolean

  constructor(options: Parameters<Tracer.Tracer["span"]>[0], send: SendTelemetry) {
    super(options)
    this.send = send
    const { kind, name, root, sampled, startTime } = options
    const parent = Option.getOrUndefined(Option.map(options.parent, idsOf))
    this.isKnownToHost = send(jobIdOf(Fiber.getCurrent()), {
      type: "spanStart",
      spanId: this.spanId,
      name,
      parent,
      root,
      kind,
      sampled,
      startTime
    })
  }

  override end(endTime: bigint, exit: Exit.Exit<unknown, unknown>): void {
    if (this.status._tag === "Ended") return
    super.end(endTime, exit)
    if (!this.isKnownToHost) return
    const links = this.links.map((link) => ({ span: idsOf(link.span), attributes: link.attributes }))
    const content = toPortable([this.attributes, this.events, links])
    const cause = exit._tag === "Failure" ? packFailure(exit.cause) : undefined
    // Under no job, so that it is never dropped and the host never keeps the span open.
    this.send(0, { type: "spanEnd", spanId: this.spanId, endTime, content, cause })
  }
}

/** Keeps each metric here too, so that a task can read back what this thread has counted. */
export class MetricRelay extends Map<string, Metric.Metric.Metadata<any, any>> {
  private readonly pending: Map<MetricSeries, Array<unknown>> = new Map()
  /** The job of the pending updates, whose caller's registry and attributes apply to them. */
  private jobId: JobId = 0
  private buffered: number = 0
  private flushIsDue: boolean = false
  private readonly send: SendTelemetry
  private readonly defer: (task: () => void) => void

  constructor(send: SendTelemetry, defer: (task: () => void) => void) {
    super()
    this.send = send
    this.defer = defer
  }

  override set(key: string, metadata: Metric.Metric.Metadata<any, any>): this {
    const { attributes, description, id, type } = metadata
    const series = { type, id, description, attributes, empty: stateOfMetric(metadata) }
    observeUpdates(metadata, (input, relative) => this.note(series, input, relative))
    return super.set(key, metadata)
  }

  flush(): void {
    if (this.buffered === 0) return
    this.send(this.jobId, { type: "metrics", updates: [...this.pending] })
    this.pending.clear()
    this.buffered = 0
  }

  private note(series: MetricSeries, input: unknown, relative: boolean): void {
    const jobId = jobIdOf(Fiber.getCurrent())
    if (jobId !== this.jobId) this.flush()
    this.jobId = jobId
    const inputs = this.pending.get(series) ?? []
    this.pending.set(series, inputs)
    inputs.push(input, relative)
    if (++this.buffered === MAX_BUFFERED_UPDATES) this.flush()
    if (this.flushIsDue) return
    this.flushIsDue = true
    this.defer(() => {
      this.flushIsDue = false
      this.flush()
    })
  }
}

export const telemetryServices = (send: SendTelemetry, metrics: MetricRelay): Context.Context<never> => {
  const logger = makeLogger(({ cause, fiber, logLevel, message }) =>
    send(jobIdOf(fiber), {
      type: "log",
      level: logLevel as LogLevel.Severity,
      content: toPortable([message, fiber.getRef(References.CurrentLogAnnotations)]),
      cause: packFailure(cause),
      logSpans: fiber.getRef(References.CurrentLogSpans),
      spanId: spanOf(fiber)?.spanId
    })
  )
  return Context.empty().pipe(
    Context.add(References.CurrentLoggers, new Set([logger])),
    Context.add(Tracer.Tracer, Tracer.make({ span: (options) => new SentSpan(options, send) })),
    Context.add(Metric.MetricRegistry, metrics)
  )
}
