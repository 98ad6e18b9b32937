import * as Cause from "effect/Cause"
import type * as Context from "effect/Context"
import type * as LogLevel from "effect/LogLevel"
import { packCause } from "../codec/cause.ts"
import { toPortable } from "../codec/portable.ts"
import { CLONED, Writer } from "../codec/writer.ts"
import type { Guest } from "../platform.ts"
import { WANTS_PROGRESS } from "../transport/layout.ts"
import type { Outbox } from "../transport/mail.ts"
import { OUTPUT, PROGRESS, TELEMETRY } from "../transport/protocol.ts"
import type { Job } from "./activity.ts"
import { MetricRelay, type Telemetry, telemetryServices } from "./telemetry.ts"

const PROGRESS_EVERY_MILLIS = 20

/** What a worker tells the host beside results: logs, spans, metrics, progress and console output. */
export class Reporter {
  readonly services: Context.Context<never>
  private readonly guest: Guest
  private readonly outbox: Outbox
  private readonly writer: Writer
  private readonly metrics: MetricRelay
  private unreported: { entry: number; amount: number; total: number | undefined } | undefined = undefined
  private reportedAt: number = -Infinity

  constructor(guest: Guest, outbox: Outbox) {
    this.guest = guest
    this.outbox = outbox
    this.writer = new Writer(guest)
    const send = (entry: number, telemetry: Telemetry): void => this.say(TELEMETRY, entry, telemetry)
    this.metrics = new MetricRelay(send, guest.defer)
    this.services = telemetryServices(send, this.metrics)
    guest.onOutput((stream, bytes) => this.say(OUTPUT, 0, [stream, bytes]))
  }

  say(kind: number, entry: number, value?: unknown, startedAt?: number, endedAt?: number): void {
    this.writer.add(value, CLONED)
    this.outbox.send(kind, entry, this.writer, 1, startedAt, endedAt)
  }

  log(entry: number, level: LogLevel.Severity, message: string, cause: Cause.Cause<unknown> = Cause.empty): void {
    const content = toPortable([[message], {}])
    this.say(TELEMETRY, entry, {
      type: "log",
      level,
      content,
      cause: packCause(cause),
      logSpans: [],
      spanId: undefined
    })
  }

  progress(job: Job, amount: number, total: number | undefined): void {
    if ((job.flags & WANTS_PROGRESS) === 0) return
    const unreported = (this.unreported ??= { entry: job.entry, amount: 0, total })
    unreported.amount += amount
    unreported.total = total ?? unreported.total
    if (this.guest.now() - this.reportedAt >= PROGRESS_EVERY_MILLIS) this.flush()
  }

  /** Sends what has been held back, so that it reaches the host before the result that follows. */
  flush(): void {
    this.metrics.flush()
    if (this.unreported === undefined) return
    this.say(PROGRESS, this.unreported.entry, [this.unreported.amount, this.unreported.total])
    this.unreported = undefined
    this.reportedAt = this.guest.now()
  }
}
