/**
 * The last steps of cancellation, for a job that has been told to stop and goes on. docs/cancellation.md has them in
 * order.
 */
import type { Admission } from "../admission/admission.ts"
import type { JobId } from "../base/ids.ts"
import type { Host } from "../base/platform.ts"
import { killAfterMillis } from "../context/duration.ts"
import { stopJob } from "../shm/jobSlot.ts"
import { heartbeatIn, IN_REGION, isRunning, isRunningNoJob } from "../shm/multiplexing.ts"
import { ENCODING, HAS_CLEANUP, MASKED } from "../shm/workerSlot.ts"
import type { Route } from "../task/route.ts"
import type { Broadcasts } from "./broadcasts.ts"
import type { CallTable, StopWatcher } from "./callTable.ts"
import type { Dispatch } from "./dispatch.ts"
import { LEAD_MILLIS, type Locator, STRANDED, UNKNOWN, type Whereabouts } from "./locator.ts"
import { StrandedSearch } from "./strandedSearch.ts"
import type { WorkerSupervisor } from "./supervisor.ts"
import { Ticker } from "./ticker.ts"
import type { Worker } from "./worker.ts"

const TICK_MILLIS = 10
/** By default a worker is not killed before its task has overrun by this many times what its successor's start costs. */
const STARTS = 2
/** A job that has kept its worker's event loop from turning for this long is blocking it. */
const STILL_MILLIS = 100

export interface WatchdogListener {
  /** How long a task may go on once its caller has been released. */
  patience(): number
  /** No worker is in the job. */
  onDeserted(jobId: JobId): void
  /** Its caller should wait no longer. */
  onOverdue(jobId: JobId): void
  /** A worker is being ended in the task, this long after that was cancelled. */
  onEnding(route: Route, millis: number, where: Whereabouts): void
  onTick(): void
}

interface Parts {
  readonly isMultiplexed: boolean
  readonly locator: Locator
  readonly admission: Pick<Admission, "permits">
  readonly calls: Pick<CallTable, "claimantOf" | "claimedBy" | "keys">
  readonly broadcasts: Pick<Broadcasts, "awaits">
}

/** How long one worker has gone on with a job, not counting time in which it was masked. */
interface Overrun {
  millis: number
  /** The part of that in which the task's own code was running. */
  inTask: number
  /** When its status was last read. */
  readAt: number
  /** The rest is for a worker that may hold several jobs. */
  heartbeat?: number
  isBlocking?: boolean
  isEvicted?: boolean
}

interface Watched {
  readonly route: Route
  readonly killAfter: number
  readonly cancelledAt: number
  readonly overruns: Map<Worker, Overrun>
}

export class CancelWatchdog implements StopWatcher {
  private readonly watched: Map<JobId, Watched> = new Map()
  private readonly host: Host
  private readonly ticker: Ticker
  private readonly search: StrandedSearch
  private readonly words: Int32Array
  private readonly supervisor: WorkerSupervisor
  private readonly dispatch: Dispatch
  private readonly listener: WatchdogListener
  private readonly pool: Parts
  private closingSince: number | undefined = undefined

  constructor(
    host: Host,
    words: Int32Array,
    supervisor: WorkerSupervisor,
    dispatch: Dispatch,
    listener: WatchdogListener,
    pool: Parts
  ) {
    this.pool = pool
    this.ticker = new Ticker(host, this.tick)
    this.host = host
    this.search = new StrandedSearch(host)
    this.words = words
    this.supervisor = supervisor
    this.dispatch = dispatch
    this.listener = listener
  }

  get isWatching(): boolean {
    return this.watched.size > 0
  }

  /** The pool is closing, and its drain has begun. */
  onClosing(): void {
    this.closingSince ??= this.host.now()
  }

  /** Tells every worker in the job to stop. */
  watch(jobId: JobId, route: Route): void {
    stopJob(this.words, jobId)
    this.dispatch.recall?.(jobId)
    if (!this.watched.has(jobId)) {
      const killAfter = killAfterMillis(route.definition.killAfter)
      this.watched.set(jobId, { route, killAfter, cancelledAt: this.host.now(), overruns: new Map() })
    }
    this.check(jobId, this.watched.get(jobId)!)
    this.ticker.plan(TICK_MILLIS)
  }

  unwatch(jobId: JobId): void {
    const workers = this.watched.get(jobId)?.overruns.keys() ?? []
    this.watched.delete(jobId)
    for (const worker of workers) this.review(worker)
  }

  /** Nothing can resume these jobs, so their worker retires without them, whatever their masks and `killAfter` say. */
  onStranded(worker: Worker, jobIds: ReadonlyArray<JobId>): void {
    this.search.onAnswer(worker)
    for (const jobId of jobIds) {
      const job = this.watched.get(jobId)
      const overrun = job?.overruns.get(worker)
      if (job === undefined || overrun === undefined || overrun.isEvicted || worker.killed !== undefined) continue
      const culprit = { job: jobId, task: job.route.name, hasCleanup: true, isStranded: true }
      if (this.pool.isMultiplexed) this.supervisor.evictJob(worker, culprit)
      else if (!this.supervisor.evict(worker, culprit)) continue
      overrun.isEvicted = true
      this.listener.onEnding(job.route, this.host.now() - job.cancelledAt, STRANDED)
      this.listener.onOverdue(jobId)
    }
  }

  /** The search pauses a worker, so it is only for one that holds nothing but cancelled jobs. */
  private searchIn(worker: Worker, closingSince: number): void {
    const { calls, isMultiplexed } = this.pool
    const held = isMultiplexed ? calls.claimedBy(worker.slot).map(({ job }) => job!.id) : [worker.job]
    if (held.length === 0 || worker.killed !== undefined) return
    const patience = this.listener.patience()
    let left = closingSince + patience - this.host.now()
    for (const jobId of held) {
      const job = this.watched.get(jobId)
      const overrun = job?.overruns.get(worker)
      if (job === undefined || overrun === undefined) return
      const limit = job.killAfter + (job.route.definition.killAfter === undefined ? patience : 0)
      if (!overrun.isEvicted) left = Math.min(left, limit - overrun.millis)
    }
    this.search.ask(worker, left)
  }

  private readonly tick = (): void => {
    for (const [jobId, job] of this.watched) this.check(jobId, job)
    if (this.closingSince !== undefined)
      for (const worker of this.supervisor.workers) this.searchIn(worker, this.closingSince)
    if (this.isWatching) this.ticker.plan(TICK_MILLIS)
    this.listener.onTick()
  }

  private isIn(worker: Worker, jobId: JobId): boolean {
    const { calls, isMultiplexed } = this.pool
    return worker.job === jobId || (isMultiplexed && !worker.isGone && calls.claimantOf(jobId) === worker.slot)
  }

  private check(jobId: JobId, job: Watched): void {
    const workers = this.supervisor.workers.filter((worker) => this.isIn(worker, jobId))
    for (const worker of job.overruns.keys())
      if (!workers.includes(worker) && job.overruns.delete(worker)) this.review(worker)
    if (workers.length === 0) return this.listener.onDeserted(jobId)
    // A process's status is acted on only as it arrives, or a region that had begun since would be cut.
    for (const worker of workers)
      this.dispatch.requestStop(worker, jobId, (status) => {
        if (this.watched.get(jobId) === job && this.isIn(worker, jobId)) this.judge(jobId, job, worker, status)
      })
  }

  private judge(jobId: JobId, job: Watched, worker: Worker, status: number): void {
    const { isMultiplexed } = this.pool
    const { time } = this.ticker
    const overrun = job.overruns.get(worker) ?? { millis: 0, inTask: 0, readAt: time }
    const elapsed = time - overrun.readAt
    job.overruns.set(worker, overrun)
    overrun.readAt = time
    if (status & (isMultiplexed && !job.route.forks ? IN_REGION : MASKED) || worker.killed !== undefined) return
    overrun.millis += elapsed
    if (isMultiplexed) {
      const isStill = overrun.heartbeat === heartbeatIn(status)
      overrun.heartbeat = heartbeatIn(status)
      overrun.isBlocking = isStill && (isRunning(status, jobId) || isRunningNoJob(status))
      if (!isStill) overrun.inTask = 0
    }
    if ((status & ENCODING) === 0 && overrun.isBlocking !== false) overrun.inTask += elapsed
    if (overrun.millis > 0 && this.timeLeft(job, worker, overrun, status) <= LEAD_MILLIS) this.pool.locator.ask(worker)
    if (overrun.millis < job.killAfter) return
    if (isMultiplexed) this.actAmongOthers(jobId, job, worker, overrun, status)
    else this.act(jobId, job, worker, overrun, status)
  }

  /** The least time until the worker is killed or evicted. */
  private timeLeft(job: Watched, worker: Worker, { inTask, isBlocking, millis }: Overrun, status: number): number {
    if (isBlocking === false) return Infinity
    const limit = this.limitOf(job, worker, (status & HAS_CLEANUP) !== 0)
    return Math.min(limit - inTask, job.killAfter + this.listener.patience() - millis)
  }

  /** How long the task's own code may go on before its worker is killed. */
  private limitOf({ killAfter, route }: Watched, worker: Worker, hasCleanup: boolean): number {
    if (route.definition.killAfter !== undefined) return killAfter
    const hasMuchToLose = hasCleanup || worker.hasFinalizers || this.pool.calls.keys.hasKeys(worker.lane)
    return hasMuchToLose ? Infinity : Math.max(killAfter, STARTS * this.supervisor.startMillis)
  }

  private act(jobId: JobId, job: Watched, worker: Worker, overrun: Overrun, status: number): void {
    const { listener, supervisor } = this
    const { locator } = this.pool
    const culprit = { job: jobId, task: job.route.name, hasCleanup: (status & HAS_CLEANUP) !== 0 }
    if (overrun.inTask >= this.limitOf(job, worker, culprit.hasCleanup) && (status & ENCODING) === 0) {
      if (locator.ask(worker) && supervisor.killIn(worker, culprit))
        listener.onEnding(job.route, overrun.millis, locator.describe(worker))
    } else if (overrun.millis >= job.killAfter + listener.patience()) {
      if (locator.ask(worker) && supervisor.evict(worker, culprit))
        listener.onEnding(job.route, overrun.millis, locator.describe(worker))
      listener.onOverdue(jobId)
    } else {
      supervisor.holdUp(worker, "overdue")
      listener.onOverdue(jobId)
    }
  }

  /** The worker is killed only if this job, or code that no job owns, keeps its event loop from turning. */
  private actAmongOthers(jobId: JobId, job: Watched, worker: Worker, overrun: Overrun, status: number): void {
    const { listener, supervisor } = this
    const { killAfter, route } = job
    const longest = killAfter + listener.patience()
    const hasNeighbours = this.pool.calls.claimedBy(worker.slot).some((call) => call.job!.id !== jobId)
    const hasCleanup = hasNeighbours || (status & HAS_CLEANUP) !== 0
    const limit = isRunningNoJob(status) ? longest : Math.min(longest, this.limitOf(job, worker, hasCleanup))
    if (overrun.isBlocking && overrun.inTask >= limit && (status & ENCODING) === 0) {
      const { locator } = this.pool
      if (!locator.ask(worker)) return
      const isEnding = supervisor.killIn(worker, { job: worker.job, task: route.name, hasCleanup })
      if (isEnding && !overrun.isEvicted) listener.onEnding(route, overrun.millis, locator.describe(worker))
      return
    }
    const wait = route.definition.killAfter === undefined ? longest : killAfter
    if (overrun.millis >= wait && !overrun.isBlocking && !overrun.isEvicted) {
      overrun.isEvicted = true
      supervisor.evictJob(worker, { job: jobId, task: route.name, hasCleanup: true })
      listener.onEnding(route, overrun.millis, UNKNOWN)
    }
    this.review(worker)
    listener.onOverdue(jobId)
  }

  /** A job that only waits keeps its worker from nothing, unless such jobs take half its room or hold up a broadcast. */
  private review(worker: Worker): void {
    const { admission, broadcasts, isMultiplexed } = this.pool
    const overdue = !isMultiplexed
      ? []
      : [...this.watched.values()].flatMap(({ killAfter, overruns, route }) => {
          const overrun = overruns.get(worker)
          return overrun !== undefined && overrun.millis >= killAfter
            ? [route.forks || overrun.inTask >= STILL_MILLIS]
            : []
        })
    const isInTheWay = overdue.includes(true) || 2 * overdue.length >= admission.permits.tasksEach
    if (isInTheWay || (overdue.length > 0 && broadcasts.awaits(worker))) this.supervisor.holdUp(worker, "overdue")
    else this.supervisor.reinstate(worker, "overdue")
  }
}
