/** Acts on what workers report, other than the end of a job. */
import * as Cause from "effect/Cause"
import type * as Tracer from "effect/Tracer"
import type { JobId } from "../base/ids.ts"
import type { Host } from "../base/platform.ts"
import type { JobEnd, WorkerEvent } from "../protocol/events.ts"
import { unpackCause } from "../task/effect/exit.ts"
import type { Broadcasts } from "./broadcasts.ts"
import { exitOfBroadcast } from "./broadcastResult.ts"
import type { CallRecord } from "./call.ts"
import type { CallTable } from "./callTable.ts"
import type { CancelWatchdog } from "./cancelWatchdog.ts"
import type { Dispatch } from "./dispatch.ts"
import { HostCalls } from "./hostCalls.ts"
import type { JobQueue } from "./jobQueue.ts"
import type { KnownTasks } from "./knownTasks.ts"
import type { Liveness } from "./liveness.ts"
import { Receipts } from "./receipts.ts"
import type { TimedPool } from "./runTimer.ts"
import type { WorkerSupervisor } from "./supervisor.ts"
import { abandonSpans, replay } from "./telemetry.ts"
import type { Worker } from "./worker.ts"
import type { ServedPool } from "./workerServers.ts"

type Parts = ServedPool &
  TimedPool & {
    readonly host: Host
    readonly words: Int32Array
    readonly isMultiplexed: boolean
    readonly supervisor: WorkerSupervisor
    readonly queue: JobQueue<CallRecord>
    readonly calls: CallTable
    readonly broadcasts: Broadcasts
    readonly dispatch: Dispatch
    readonly tasks: KnownTasks
    readonly liveness: Liveness
    readonly watchdog: CancelWatchdog
    learn(hasHost: boolean): void
  }

/** What the host keeps for one worker's reports. */
interface Reports {
  readonly receipts: Receipts
  /** Its open spans, by the ids that it gave them. */
  readonly spans: Map<string, Tracer.Span>
}

export class EventHandler {
  readonly hostCalls: HostCalls
  private readonly pool: Parts
  private readonly reports: WeakMap<Worker, Reports> = new WeakMap()

  constructor(pool: Parts) {
    this.pool = pool
    this.hostCalls = new HostCalls(pool)
  }

  /** The application's own logger, tracer and callbacks run here, and must not be able to stop the pool. */
  handle(worker: Worker, jobId: JobId, event: Exclude<WorkerEvent, JobEnd>): void {
    try {
      this.act(worker, jobId, event)
    } catch (problem) {
      this.onUnhandled(problem)
    }
  }

  onUnhandled(problem: unknown): void {
    this.pool.log("Error", "handling a worker's report failed", Cause.die(problem))
  }

  onWorkerLost(worker: Worker): void {
    this.hostCalls.onWorkerLost(worker)
    abandonSpans(this.reportsOf(worker).spans, this.pool.context)
  }

  private act(worker: Worker, jobId: JobId, event: Exclude<WorkerEvent, JobEnd>): void {
    const { broadcasts, calls, context, host, queue, supervisor } = this.pool
    const call = calls.get(jobId)
    switch (event.type) {
      case "PayloadWanted": {
        const { packet, transfer } = queue.takePayload(queue.get(jobId)!)
        return worker.send({ type: "Payload", jobId, packet }, transfer)
      }
      case "PayloadsFailed":
        if (call !== undefined)
          call.batch!.failures = new Map(event.failures.map(([at, failure]) => [at, unpackCause(failure, call.route)]))
        return
      case "Started":
        return call?.runTimer!.start(this.pool, event.at)
      case "Returned":
        return call?.runTimer!.stop()
      case "Overran":
        return call?.runTimer!.runOut()
      case "Credit":
        return call?.streams!.credit(worker, jobId, event.weight)
      case "Progress":
        return call?.progress!.add(event.amount, event.total)
      case "Telemetry": {
        const { receipts, spans } = this.reportsOf(worker)
        return receipts.watch(() => replay(event.record, spans, call?.context ?? context))
      }
      case "Output":
        return this.reportsOf(worker).receipts.watch(() => host.write(event.stream, event.bytes))
      case "ReceiptWanted":
        return this.reportsOf(worker).receipts.request(event.weight, jobId)
      case "Dropped":
        return this.pool.log(
          "Warn",
          `task "${call?.route.name}" went on writing after it was cancelled, faster than the host could keep up, so ` +
            `${event.count} of its lines, spans or metric updates were dropped. Call cx.checkpoint() in its long loops`
        )
      case "Ready": {
        this.pool.learn(event.hasHost)
        const detail = event.manifest && this.pool.tasks.learn(event.manifest)
        if (detail === undefined) return supervisor.onReady(worker, event.hasFinalizers)
        return supervisor.kill(worker, { reason: "killed", detail })
      }
      case "ServicesWanted":
        return void this.hostCalls.connect(worker, event.keys, this.reportsOf(worker).spans).catch((cause) => {
          supervisor.kill(worker, { reason: "killed", detail: `its host services failed to load: ${cause}`, cause })
        })
      case "Pong":
        return this.pool.liveness.onAnswer(worker)
      case "Stranded":
        return this.pool.watchdog.onStranded(worker, event.jobIds)
      case "StartFailed":
        return supervisor.onStartFailed(worker, event.problem, event.cause)
      case "Retiring":
        broadcasts.excuse(worker)
        if (this.pool.isMultiplexed) this.pool.dispatch.onRetiring?.(worker, event.isDraining === true)
        return supervisor.onRetiring(worker, event.isDraining === true)
      case "Waiting":
        return this.pool.dispatch.onWaiting?.(worker, jobId)
      case "Waited":
        return calls.noteWaited(event.jobId, event.millis)
      case "BroadcastStarted":
        return broadcasts.onStarted(worker, event.id)
      case "BroadcastEnded":
        return broadcasts.onEnded(worker, event.failure !== undefined, (route) => exitOfBroadcast(host, route, event))
    }
  }

  private reportsOf(worker: Worker): Reports {
    const { dispatch, host, words } = this.pool
    const reports = this.reports.get(worker) ?? {
      receipts: new Receipts(host, words, dispatch, worker),
      spans: new Map()
    }
    this.reports.set(worker, reports)
    return reports
  }
}
