import type * as Context from "effect/Context"
import * as Exit from "effect/Exit"
import type { RejectReason } from "../../Errors.ts"
import { type Pace, Ticket } from "../admission/ticket.ts"
import type { Captured } from "../codec/format.ts"
import { CLONED, type Writer } from "../codec/writer.ts"
import { CurrentDeadline } from "../deadline.ts"
import type { Engine } from "../engine.ts"
import type { AnyFiber } from "../fiber.ts"
import { tellsRealTime } from "../hostClock.ts"
import type { Loss } from "../platform.ts"
import { type Tally, tally } from "../progress.ts"
import { cannotCross, type Route } from "../task.ts"
import * as L from "../transport/layout.ts"
import { logLevels } from "../transport/protocol.ts"
import type { CallOptions } from "./backend.ts"
import type { Backlogged, Dispatcher } from "./dispatcher.ts"
import type { Pipes } from "./pipes.ts"

export type AnyExit = Exit.Exit<unknown, unknown>

const BURST_QUEUED = 16
const BATCH_BYTES = 1 << 16

export interface CallEngine extends Engine {
  readonly dispatcher: Dispatcher
}

/** Neighbouring payloads of one `forEach` that travel as one job. The call's value is how many of them were run. */
export interface Batch {
  readonly payloads: ReadonlyArray<unknown>
  readonly results: Array<unknown>
  readonly from: number
  readonly to: number
}

/** One submission to a worker pool, as the host sees it. */
export class Call extends Ticket {
  readonly route: Route
  readonly pace: Pace
  readonly context: Context.Context<never>
  readonly level: number
  readonly options: CallOptions | undefined
  batch: Batch | undefined = undefined
  pipes: Pipes | undefined = undefined
  onAdmitted: (() => void) | undefined = undefined
  resume: ((exit: AnyExit) => void) | undefined
  flags: number = 0
  count: number = 1
  /** Its lane on the board. */
  boardLane: number = 0
  /** Its slot on the board; 0 while it has none. */
  entry: number = 0
  /** Its block of the arena; 0 for none. */
  block: number = 0
  backlogged: Backlogged | undefined = undefined
  /** The payload, while it is not on the board. */
  captured: Captured | undefined = undefined
  /** It has been told to stop, and whatever it gives is discarded. */
  stopping: boolean = false
  /** A worker went away while it held a part of this job. */
  loss: Loss | undefined = undefined
  /** The worker that claimed it has gone, so no result will come. */
  orphaned: boolean = false
  private tally: Tally | undefined = undefined
  private payload: unknown
  private readonly caller: AnyFiber
  private readonly engine: CallEngine
  private outcome: AnyExit | undefined = undefined
  private accepted: boolean = false
  private refused: boolean = false

  constructor(
    engine: CallEngine,
    route: Route,
    payload: unknown,
    options: CallOptions | undefined,
    caller: AnyFiber,
    resume: (exit: AnyExit) => void
  ) {
    super()
    this.engine = engine
    this.route = route
    this.pace = route.pace
    this.payload = payload
    this.options = options
    this.caller = caller
    this.context = caller.context
    this.resume = resume
    this.level = caller.cache.minimumLogLevel === "Info" ? 0 : logLevels.indexOf(caller.cache.minimumLogLevel)
    this.deadline = caller.getRef(CurrentDeadline)
  }

  /** The failure of a task that has run, which a caller interrupted at that very moment would otherwise lose. */
  get failure(): AnyExit {
    return !this.refused && this.outcome?._tag === "Failure" ? this.outcome : Exit.void
  }

  accept(): boolean {
    const { dispatcher } = this.engine
    const writer = dispatcher.borrowWriter()
    try {
      this.capture(writer)
    } catch (problem) {
      dispatcher.returnWriter(writer)
      this.deliver(Exit.die(cannotCross(this.route, "payload", problem)))
      return false
    }
    dispatcher.post(this, writer)
    dispatcher.returnWriter(writer)
    this.accepted = true
    if (this.onAdmitted !== undefined) this.engine.agenda.add(this)
    return true
  }

  /** Workers claim jobs by themselves. */
  start(): void {}

  withdraw(): boolean {
    return !this.accepted || this.engine.dispatcher.withdraw(this)
  }

  refuse(reason: RejectReason): void {
    this.refused = true
    this.deliver(Exit.fail(this.engine.rejected(reason, this.deadline)))
  }

  runOnCaller(): never {
    throw new Error(`A worker pool's options never allow "callerRuns"`)
  }

  progress(amount: number, total: number | undefined): void {
    this.tally ??= tally(this.route.pool, this.context, this.options!.onProgress!)
    this.tally(amount, total)
  }

  deliver(outcome: AnyExit): void {
    this.outcome = outcome
    this.engine.agenda.add(this)
  }

  advance(): void {
    if (this.onAdmitted !== undefined && this.accepted) {
      const admitted = this.onAdmitted
      this.onAdmitted = undefined
      admitted()
    } else if (this.outcome !== undefined) {
      this.resume?.(this.outcome)
    }
  }

  private capture(writer: Writer): void {
    const span = this.caller.cache.span
    if (span !== undefined) {
      this.flags |= L.HAS_SPAN
      for (const id of [span.traceId, span.spanId, span.sampled]) writer.add(id, CLONED)
    }
    if (this.deadline !== undefined)
      this.flags |= L.HAS_DEADLINE | (tellsRealTime(this.deadline.clock) ? L.REAL_DEADLINE : 0)
    if (this.engine.admission.queue.size >= BURST_QUEUED) this.flags |= L.BURST
    if (this.options?.onProgress !== undefined) this.flags |= L.WANTS_PROGRESS
    if (this.batch === undefined) this.route.payload.write(writer, this.payload)
    else this.captureBatch(writer, this.batch)
    this.payload = undefined
  }

  private captureBatch(writer: Writer, { from, payloads, to }: Batch): void {
    let moved = false
    let next = from
    do moved = this.route.payload.write(writer, payloads[next++]) || moved
    while (next < to && writer.size < BATCH_BYTES && writer.attached === undefined)
    this.count = next - from
    if (!moved && this.count > 1) this.flags |= L.BATCH
  }
}
