import * as Cause from "effect/Cause"
import type * as Context from "effect/Context"
import type * as LogLevel from "effect/LogLevel"
import { packCause } from "../codec/cause.ts"
import { toPortable } from "../codec/portable.ts"
import { CLONED, Writer } from "../codec/writer.ts"
import type { Guest } from "../platform.ts"
import { load } from "../transport/atomics.ts"
import { JOB, seatAt, WANTS_PROGRESS } from "../transport/layout.ts"
import type { Outbox } from "../transport/mail.ts"
import { DROPPED, OUTPUT, PROGRESS, RECEIPT_WANTED, TELEMETRY } from "../transport/protocol.ts"
import { Quota } from "../transport/quota.ts"
import type { Job } from "./activity.ts"
import { MetricRelay, type Telemetry, telemetryServices } from "./telemetry.ts"

const PROGRESS_EVERY_MILLIS = 20
/** What a report counts as if parts of it are attached, whose size is not known. */
const ATTACHED_BYTES = 1 << 15

/** What a worker tells the host beside results: logs, spans, metrics, progress and console output. */
export class Reporter {
  readonly services: Context.Context<never>
  private readonly guest: Guest
  private readonly outbox: Outbox
  private readonly words: Int32Array
  private readonly seat: number
  private readonly quota: Quota
  private readonly writer: Writer
  private readonly metrics: MetricRelay
  private unreported: { entry: number; amount: number; total: number | undefined } | undefined = undefined
  private reportedAt: number = -Infinity
  private dropped: { readonly entry: number; count: number } | undefined = undefined

  constructor(guest: Guest, outbox: Outbox, words: Int32Array, seat: number) {
    this.guest = guest
    this.outbox = outbox
    this.words = words
    this.seat = seat
    this.quota = new Quota(words, seat, (weight) => this.say(RECEIPT_WANTED, this.currentJob, weight))
    this.writer = new Writer(guest)
    const send = (entry: number, telemetry: Telemetry): boolean => this.report(TELEMETRY, entry, telemetry)
    this.metrics = new MetricRelay(send, guest.defer)
    this.services = telemetryServices(send, this.metrics)
    guest.onOutput((stream, bytes) => this.report(OUTPUT, guest.owner() ?? 0, [stream, bytes], bytes.length))
  }

  say(kind: number, entry: number, value?: unknown, startedAt?: number, endedAt?: number): void {
    this.writer.add(value, CLONED)
    this.outbox.send(kind, entry, this.writer, 1, startedAt, endedAt)
  }

  log(entry: number, level: LogLevel.Severity, message: string, cause: Cause.Cause<unknown> = Cause.empty): void {
    const content = toPortable([[message], {}])
    this.report(TELEMETRY, entry, {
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
    // A job that has ended has nobody to tell, and what it left here would be taken for the next job's.
    if (this.currentJob !== job.entry) return
    const unreported = (this.unreported ??= { entry: job.entry, amount: 0, total })
    unreported.amount += amount
    unreported.total = total ?? unreported.total
    if (this.guest.now() - this.reportedAt >= PROGRESS_EVERY_MILLIS) this.sendProgress()
  }

  /** Sends what has been held back, so that it reaches the host before the result that follows. */
  flush(): void {
    this.sendProgress()
    if (this.dropped === undefined) return
    this.say(DROPPED, this.dropped.entry, this.dropped.count)
    this.dropped = undefined
  }

  private get currentJob(): number {
    return load(this.words, seatAt(this.seat) + JOB)
  }

  /** As `say`, for what a task can produce without limit: it waits for the host. Returns false if it was dropped. */
  private report(kind: number, entry: number, value: unknown, leastBytes: number = 0): boolean {
    const { quota, writer } = this
    if (!quota.admit(entry)) {
      ;(this.dropped ??= { entry, count: 0 }).count++
      return false
    }
    writer.add(value, CLONED)
    const bytes = Math.max(leastBytes, writer.size, writer.attached === undefined ? 0 : ATTACHED_BYTES)
    this.outbox.send(kind, entry, writer, 1)
    quota.spend(bytes)
    return true
  }

  private sendProgress(): void {
    this.metrics.flush()
    if (this.unreported === undefined) return
    this.say(PROGRESS, this.unreported.entry, [this.unreported.amount, this.unreported.total])
    this.unreported = undefined
    this.reportedAt = this.guest.now()
  }
}
