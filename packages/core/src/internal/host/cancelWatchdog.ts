/**
 * The last step of cancellation: watches the jobs that have been told to stop, and has a worker killed that will not.
 */
import type { Worker } from "./worker.ts"
import type { JobId } from "../base/ids.ts"
import type { Host } from "../base/platform.ts"
import { killAfterMillis } from "../context/duration.ts"
import { stopJob } from "../shm/jobSlot.ts"
import { isKillMasked } from "../shm/workerSlot.ts"
import type { Route } from "../task/route.ts"
import type { StopWatcher } from "./callTable.ts"
import type { Dispatch } from "./dispatch.ts"
import type { WorkerSupervisor } from "./supervisor.ts"

const TICK_MILLIS = 10
/** A late tick means that the machine or the host was busy, which is not the task's fault. */
const LONGEST_TICK_MILLIS = 50

export interface WatchdogListener {
  /** No worker is in the job. */
  onDeserted(jobId: JobId): void
  onKilled(route: Route, killAfter: number): void
  onTick(): void
}

interface Watched {
  readonly route: Route
  readonly killAfter: number
  /** How long each worker has gone on with it, not counting time under its kill mask. */
  readonly overdue: Map<Worker, number>
}

export class CancelWatchdog implements StopWatcher {
  private readonly watched: Map<JobId, Watched> = new Map()
  private lastTick: number = 0
  private ticking: boolean = false
  private readonly host: Host
  private readonly words: Int32Array
  private readonly supervisor: WorkerSupervisor
  private readonly dispatch: Dispatch
  private readonly listener: WatchdogListener

  constructor(
    host: Host,
    words: Int32Array,
    supervisor: WorkerSupervisor,
    dispatch: Dispatch,
    listener: WatchdogListener
  ) {
    this.host = host
    this.words = words
    this.supervisor = supervisor
    this.dispatch = dispatch
    this.listener = listener
  }

  /** Tells every worker in the job to stop. */
  watch(jobId: JobId, route: Route): void {
    stopJob(this.words, jobId)
    this.dispatch.recall?.(jobId)
    if (!this.watched.has(jobId)) {
      this.watched.set(jobId, {
        route,
        killAfter: killAfterMillis(route.definition.killAfter),
        overdue: new Map()
      })
    }
    this.check(jobId, this.watched.get(jobId)!, 0)
    if (this.ticking) return
    this.ticking = true
    this.lastTick = this.host.now()
    this.host.timer(TICK_MILLIS, this.tick)
  }

  unwatch(jobId: JobId): void {
    this.watched.delete(jobId)
  }

  private readonly tick = (): void => {
    const now = this.host.now()
    const elapsed = Math.min(now - this.lastTick, LONGEST_TICK_MILLIS)
    this.lastTick = now
    for (const [jobId, job] of this.watched) this.check(jobId, job, elapsed)
    this.ticking = this.watched.size > 0
    if (this.ticking) this.host.timer(TICK_MILLIS, this.tick)
    this.listener.onTick()
  }

  private check(jobId: JobId, { killAfter, overdue, route }: Watched, elapsed: number): void {
    const workers = this.supervisor.workers.filter((worker) => worker.job === jobId)
    if (workers.length === 0) return this.listener.onDeserted(jobId)
    for (const worker of workers) {
      this.dispatch.requestStop(worker, jobId)
      const before = overdue.get(worker)
      const time = before === undefined ? 0 : before + (isKillMasked(this.words, worker.slot) ? 0 : elapsed)
      overdue.set(worker, time)
      if (time >= killAfter && this.supervisor.killIn(worker, jobId, route.name))
        this.listener.onKilled(route, killAfter)
    }
  }
}
