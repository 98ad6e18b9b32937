/** Reads the workers' mail and acts on each kind. */
import * as Cause from "effect/Cause"
import * as Exit from "effect/Exit"
import { type PackedCause, unpackCause } from "../codec/cause.ts"
import { cannotCross } from "../task.ts"
import type { Inbox } from "../transport/mail.ts"
import * as P from "../transport/protocol.ts"
import type { Telemetry } from "../worker/telemetry.ts"
import type { AnyExit, Call } from "./call.ts"
import type { PoolEngine } from "./engine.ts"
import { replay } from "./telemetry.ts"
import type { Worker } from "./worker.ts"

export class Mailroom {
  private reading: boolean = false
  /** Results of jobs that had helpers. What those helpers sent is read first, while the call is still known. */
  private late: Array<() => void> = []
  private readonly engine: PoolEngine

  constructor(engine: PoolEngine) {
    this.engine = engine
  }

  hasMail(): boolean {
    for (const worker of this.engine.crew.workers) if (!worker.isGone && worker.inbox.hasMail()) return true
    return false
  }

  /** Reads each worker's mail up to a weight of `most`. It settles calls, but resumes nobody. */
  read(most: number = Infinity): void {
    if (this.reading) return
    this.reading = true
    this.readEach(most)
    while (this.late.length > 0) {
      const late = this.late
      this.late = []
      this.readEach(Infinity)
      for (const finish of late) finish()
    }
    this.reading = false
  }

  private readEach(most: number): void {
    for (const worker of this.engine.crew.workers) {
      if (worker.isGone || !worker.inbox.hasMail()) continue
      for (let left = most; left > 0 && worker.inbox.next(); left -= worker.inbox.weight) {
        const call = this.engine.dispatcher.callOf(worker.inbox.entry)
        if (worker.inbox.kind <= P.EXPIRED) this.ended(worker, call)
        else this.readNews(worker, call)
      }
    }
  }

  private ended(worker: Worker, call: Call | undefined): void {
    const { inbox } = worker
    if (worker.proxy !== undefined) worker.job = 0
    if (call === undefined) return
    if (inbox.kind === P.EXPIRED) return this.engine.expire(call)
    const exit = call.stopping || inbox.kind === P.STOPPED ? undefined : this.outcomeOf(call, inbox)
    if (!call.route.forks) return this.engine.finish(call, exit, inbox)
    const { count, endedAt, startedAt } = inbox
    this.late.push(() => this.engine.finish(call, exit, { count, endedAt, startedAt }))
  }

  private outcomeOf({ batch, pipes, route }: Call, { count, kind, values }: Inbox): AnyExit {
    try {
      if (kind === P.FAILURE) return Exit.failCause(unpackCause(values.next() as PackedCause, route))
      if (pipes !== undefined) return Exit.void
      if (batch === undefined) return Exit.succeed(route.success.decode(values.next()))
      for (let i = 0; i < count; i++) batch.results[batch.from + i] = route.success.decode(values.next())
      return Exit.succeed(count)
    } catch (problem) {
      return Exit.die(cannotCross(route, "result", problem))
    }
  }

  /** The application's own logger, tracer and callbacks run here, and must not be able to stop the pool. */
  private readNews(worker: Worker, call: Call | undefined): void {
    try {
      if (worker.inbox.kind === P.ITEMS) this.readItems(worker.inbox, call)
      else this.actOn(worker, call, worker.inbox.values.next())
    } catch (problem) {
      this.engine.log("Error", "handling a worker's report failed", Cause.die(problem))
    }
  }

  private readItems({ count, values }: Inbox, call: Call | undefined): void {
    try {
      call?.pipes!.output.receive(values, count, call.route.success)
    } catch (problem) {
      call!.pipes!.output.end(Cause.die(cannotCross(call!.route, "result", problem)))
    }
  }

  private actOn(worker: Worker, call: Call | undefined, news: any): void {
    const { broadcasts, crew, host } = this.engine
    switch (worker.inbox.kind) {
      case P.FETCH: {
        const { packet, transfer } = call!.captured!
        call!.captured = undefined
        return worker.send({ type: "payload", packet }, transfer)
      }
      case P.CREDIT:
        return call?.pipes!.credit(worker, call.entry, news)
      case P.PROGRESS:
        return call?.progress(news[0], news[1])
      case P.TELEMETRY:
        return worker.receipts.watch(() =>
          replay(news as Telemetry, worker.spans, call?.context ?? this.engine.context)
        )
      case P.OUTPUT:
        return worker.receipts.watch(() => host.write(news[0], news[1]))
      case P.RECEIPT_WANTED:
        return worker.receipts.request(news, worker.inbox.entry)
      case P.DROPPED:
        return this.engine.log(
          "Warn",
          `task "${call?.route.name}" went on writing after it was cancelled, faster than the host could keep up, so ` +
            `${news} of its lines, spans or metric updates were dropped. Call cx.checkpoint() in its long loops`
        )
      case P.READY:
        return crew.onReady(worker)
      case P.START_FAILED:
        worker.verdict ??= { reason: "crash", detail: news[0], cause: news[1] }
        return
      case P.RETIRING:
        broadcasts.excuse(worker)
        return crew.onRetiring(worker)
      case P.BROADCAST_STARTED:
        worker.broadcasting = news
        return
      case P.BROADCAST_ENDED:
        return this.broadcastEnded(worker, news[0], news[1])
    }
  }

  private broadcastEnded(worker: Worker, id: number, failure: PackedCause | undefined): void {
    const { broadcasts } = this.engine
    const route = broadcasts.routeOf(id, worker)
    worker.broadcasting = 0
    broadcasts.acknowledge(id, worker, failure ? Exit.failCause(unpackCause(failure, route)) : Exit.void)
  }
}
