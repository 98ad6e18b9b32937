import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import type * as Exit from "effect/Exit"
import type * as Stream from "effect/Stream"
import * as Tracer from "effect/Tracer"
import { packCause } from "../codec/cause.ts"
import type { Packet } from "../codec/format.ts"
import { Reader } from "../codec/reader.ts"
import { Writer } from "../codec/writer.ts"
import type { Guest } from "../platform.ts"
import { cannotCross } from "../task.ts"
import { Inflow, Outflow } from "../transport/flow.ts"
import * as L from "../transport/layout.ts"
import type { Outbox } from "../transport/mail.ts"
import { isLive } from "../transport/offers.ts"
import * as P from "../transport/protocol.ts"
import { Activity, halt, type Job } from "./activity.ts"
import type { Desk } from "./desk.ts"
import type { Reporter } from "./reporter.ts"
import type { SpanIds } from "./telemetry.ts"

/** A batch gives back the payloads that it has not begun after this long, so that other threads can share them. */
const BATCH_MILLIS = 2

/** Takes a claimed job from its payloads to its results. */
export class Runner {
  /** The last reading of the clock. It is the end of one job and the start of the next. */
  time: number = 0
  /** Set when the worker has reached a limit of the `recycle` option. */
  spent: boolean = false
  private tasksLeft: number
  private readonly mostHeap: number
  private readonly guest: Guest
  private readonly desk: Desk
  private readonly outbox: Outbox
  private readonly reporter: Reporter
  private readonly payloads: Reader
  private readonly results: Writer
  private job!: Job
  private startedAt: number = 0
  private count: number = 0
  private finished: number = 0
  private flows: { readonly out: Outflow; readonly in: Inflow } | undefined = undefined

  constructor(guest: Guest, init: P.Init, desk: Desk, outbox: Outbox, reporter: Reporter) {
    this.guest = guest
    this.desk = desk
    this.outbox = outbox
    this.reporter = reporter
    this.tasksLeft = init.mostTasks
    this.mostHeap = init.mostHeap
    this.payloads = new Reader(guest)
    this.results = new Writer(guest)
  }

  /** If the job has not ended when this returns, the desk is still taken and its `onFree` is called later. */
  begin(job: Job, packet?: Packet): void {
    const { board, words } = this.desk
    const slot = L.slotAt(job.entry)
    this.job = job
    this.startedAt = this.time
    this.count = words[slot + L.COUNT]
    this.finished = 0
    this.desk.take(job)
    if (job.flags & L.REAL_DEADLINE && this.guest.now() >= job.deadline) return this.end(P.EXPIRED)
    if (packet !== undefined) return this.receive(packet)
    if (words[slot + L.OFFSET] === 0) return this.reporter.say(P.FETCH, job.entry)
    this.payloads.open(board, words[slot + L.OFFSET], words[slot + L.SIZE])
    this.open()
  }

  receive(packet: Packet): void {
    this.payloads.openPacket(packet)
    this.open()
  }

  credit(entry: number, weight: number): void {
    if (this.desk.job?.entry === entry) this.flows?.out.credit(weight)
  }

  input(entry: number, count: number, packet: Packet | undefined): void {
    const inflow = this.desk.job?.entry === entry ? this.flows?.in : undefined
    if (inflow === undefined || packet === undefined) return inflow?.end(undefined)
    const reader = new Reader(this.guest)
    reader.openPacket(packet)
    try {
      inflow.receive(reader, count, this.job.route.input)
    } catch (problem) {
      inflow.end(Cause.die(cannotCross(this.job.route, "input", problem)))
    }
  }

  private open(): void {
    if (this.job.flags & L.HAS_SPAN) {
      const [traceId, spanId, sampled] = [0, 1, 2].map(() => this.payloads.next())
      this.job.span = Tracer.externalSpan({ traceId, spanId, sampled } as SpanIds)
    }
    this.runPayloads()
  }

  private runPayloads(): void {
    const { desk, job } = this
    const start = job.route.definition.kind === "stream" ? this.startStream : job.route.definition.start
    for (;;) {
      if (!isLive(desk.words, job.entry)) return this.end(P.STOPPED)
      let payload: unknown
      try {
        payload = job.route.payload.decode(this.payloads.next())
      } catch (problem) {
        return this.fail(Cause.die(cannotCross(job.route, "payload", problem)))
      }
      const exit = desk.perform(new Activity(desk, job, job.route, 0), start, payload, this.resume)
      if (exit === undefined || !this.accept(exit)) return
    }
  }

  private readonly resume = (exit: Exit.Exit<unknown, unknown>): void => {
    if (this.accept(exit)) this.runPayloads()
    if (this.desk.job === undefined) this.desk.onFree()
  }

  /** Notes how one payload ended. Returns whether to go on to the next. */
  private accept(exit: Exit.Exit<unknown, unknown>): boolean {
    const { job } = this
    this.time = this.guest.now()
    this.tasksLeft--
    if (exit._tag === "Failure") {
      this.fail(
        Cause.fromReasons(exit.cause.reasons.filter((reason) => reason._tag !== "Die" || reason.defect !== halt))
      )
      return false
    }
    try {
      if (this.flows === undefined) job.route.success.write(this.results, exit.value)
    } catch (problem) {
      this.fail(Cause.die(cannotCross(job.route, "result", problem)))
      return false
    }
    const cutShort = job.flags & L.BATCH && (this.tasksLeft <= 0 || this.time - this.startedAt > BATCH_MILLIS)
    if (++this.finished < this.count && !cutShort) return true
    this.end(P.RESULTS)
    return false
  }

  private fail(cause: Cause.Cause<unknown>): void {
    const stopped = cause.reasons.every(Cause.isInterruptReason)
    this.end(
      stopped ? P.STOPPED : P.FAILURE,
      stopped ? undefined : packCause(cause, this.job.route, this.guest.isolated)
    )
  }

  private end(kind: number, failure?: unknown): void {
    const { entry, route } = this.job
    this.desk.peers.windDown()
    this.reporter.flush()
    if (!this.spent && (this.tasksLeft <= 0 || (this.mostHeap !== Infinity && this.guest.heapUsed() > this.mostHeap))) {
      this.spent = true
      this.reporter.say(P.RETIRING, 0)
    }
    if (kind !== P.RESULTS) {
      this.results.clear()
      this.reporter.say(kind, entry, failure, this.startedAt, this.time)
    } else {
      try {
        this.outbox.send(kind, entry, this.results, this.finished, this.startedAt, this.time)
      } catch (problem) {
        return this.fail(Cause.die(cannotCross(route, "result", problem)))
      }
      route.pace.record((this.time - this.startedAt) / this.finished)
    }
    this.payloads.close()
    this.job = this.flows = undefined!
    this.desk.release()
  }

  private readonly startStream = (payload: unknown, activity: Activity): Effect.Effect<void, unknown> => {
    const { entry, route } = this.job
    const acknowledge = (weight: number): void => this.reporter.say(P.CREDIT, entry, weight)
    const flows = (this.flows = { out: new Outflow(), in: new Inflow(acknowledge) })
    this.job.input = flows.in.stream as Stream.Stream<unknown>
    // The first credit tells the host where to send the input.
    acknowledge(0)
    return Effect.suspend(() =>
      flows.out.drain(
        route.definition.start(payload, activity) as Stream.Stream<unknown, unknown>,
        route.success,
        this.results,
        (count) => this.outbox.send(P.ITEMS, entry, this.results, count),
        (problem) => cannotCross(route, "result", problem)
      )
    )
  }
}
