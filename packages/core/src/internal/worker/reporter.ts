import type { JobId } from "../base/ids.ts"
import type { Guest } from "../base/platform.ts"
import type { Init } from "../protocol/commands.ts"
import { EVENT, type WorkerReport, type WorkerEvent } from "../protocol/events.ts"
import type { Severity, Telemetry } from "../protocol/telemetry.ts"
import { Outbox } from "../shm/mailbox.ts"
import { Quota } from "../shm/quota.ts"
import { jobOf } from "../shm/workerSlot.ts"
import { packFailure } from "../task/failure.ts"
import type { Job } from "../task/job.ts"
import type { Failure } from "../task/outcome.ts"
import { CLONED, Writer } from "../wire/writer.ts"

const PROGRESS_EVERY_MILLIS = 20
/** What a report counts as if parts of it are attached, whose size is not known. */
const ATTACHED_BYTES = 1 << 15

/** What a worker tells the host beside results: its events, logs, progress and console output. */
export class Reporter {
  readonly outbox: Outbox
  private readonly now: () => number
  private readonly writer: Writer
  private readonly quota: Quota
  private dropped: { readonly jobId: JobId; count: number } | undefined = undefined
  private progressSentAt: number = -Infinity

  constructor(guest: Guest, { shared, workerSlot }: Init, words: Int32Array) {
    this.now = guest.now
    this.outbox = new Outbox(guest, shared?.mailbox, words)
    this.writer = new Writer(guest)
    this.quota = new Quota(words, workerSlot, (weight) =>
      this.send(jobOf(words, workerSlot), { type: "ReceiptWanted", weight })
    )
    guest.onOutput((stream, bytes) => this.report(guest.owner() ?? 0, { type: "Output", stream, bytes }, bytes.length))
  }

  send(jobId: JobId, event: WorkerEvent, startedAt?: number, endedAt?: number): void {
    this.writer.add(event, CLONED)
    this.outbox.send(EVENT, jobId, this.writer, 1, startedAt, endedAt)
  }

  /** As `send`, for what the host need not know before its next mail from this worker. */
  note(event: WorkerEvent): void {
    this.writer.add(event, CLONED)
    this.outbox.write(EVENT, 0, this.writer, 1)
  }

  /** As `send`, but it waits while the host is behind. Returns false if the report was dropped. */
  report(jobId: JobId, report: WorkerReport, minBytes: number = 0): boolean {
    const { quota, writer } = this
    if (!quota.admit(jobId)) {
      ;(this.dropped ??= { jobId, count: 0 }).count++
      return false
    }
    writer.add(report, CLONED)
    const bytes = Math.max(minBytes, writer.size, writer.attached === undefined ? 0 : ATTACHED_BYTES)
    this.outbox.send(EVENT, jobId, writer, 1)
    quota.spend(bytes)
    return true
  }

  log(jobId: JobId, level: Severity, message: string, failure: Failure = { reasons: [] }): void {
    const cause = packFailure(failure)
    const record: Telemetry = { type: "log", level, content: [[message], {}], cause, logSpans: [], spanId: undefined }
    this.report(jobId, { type: "Telemetry", record })
  }

  progress(job: Job, amount: number, total: number | undefined): void {
    const unreported = (job.unreported ??= { amount: 0, total })
    unreported.amount += amount
    unreported.total = total ?? unreported.total
    if (this.now() - this.progressSentAt >= PROGRESS_EVERY_MILLIS) this.sendProgress(job)
  }

  flush(job: Job | undefined): void {
    if (job?.unreported !== undefined) this.sendProgress(job)
    if (this.dropped === undefined) return
    this.send(this.dropped.jobId, { type: "Dropped", count: this.dropped.count })
    this.dropped = undefined
  }

  private sendProgress(job: Job): void {
    this.send(job.id, { type: "Progress", ...job.unreported! })
    job.unreported = undefined
    this.progressSentAt = this.now()
  }
}
