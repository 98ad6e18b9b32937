/** Finds workers that are blocked with no job, as by a promise that a cancelled task has left behind. */
import type { Admission } from "../admission/admission.ts"
import type { Host } from "../base/platform.ts"
import type { PoolCore } from "../lifecycle/poolCore.ts"
import type { Broadcasts } from "./broadcasts.ts"
import type { CallTable } from "./callTable.ts"
import type { Dispatch } from "./dispatch.ts"
import { LEAD_MILLIS, type Locator } from "./locator.ts"
import type { WorkerSupervisor } from "./supervisor.ts"
import { Ticker } from "./ticker.ts"
import type { Worker } from "./worker.ts"

const CALM_TICK_MILLIS = 250
const TICK_MILLIS = 50
/** Workers are watched closely for this long after a cancellation. */
const SUSPICION_MILLIS = 1000
/** A worker that has not answered in this long is blocked. */
const ANSWER_MILLIS = 250

interface Parts extends Pick<PoolCore, "log" | "proceed"> {
  readonly host: Host
  readonly admission: Admission
  readonly supervisor: WorkerSupervisor
  readonly calls: CallTable
  readonly broadcasts: Broadcasts
  readonly dispatch: Dispatch
  readonly locator: Locator
  patience(): number
  handleMail(): void
}

export class Liveness {
  private readonly pool: Parts
  private readonly ticker: Ticker
  /** When each worker that has not answered was asked. */
  private readonly probes: Map<Worker, number> = new Map()
  /** The same, for those that were asked only for the pool's stats. They stay in service, and are never ended for it. */
  private readonly glances: Map<Worker, number> = new Map()
  private glancedAt: number = -Infinity
  private cancellations: number = 0
  private suspiciousUntil: number = 0

  constructor(pool: Parts) {
    this.pool = pool
    this.ticker = new Ticker(pool.host, this.tick)
  }

  update(): void {
    const { glances, pool, probes, ticker } = this
    if (ticker.isPlanned) return
    if (probes.size + glances.size > 0 || ticker.time < this.suspiciousUntil) ticker.plan(TICK_MILLIS)
    else if (pool.admission.isBusy || pool.broadcasts.pendingCount > 0) ticker.plan(CALM_TICK_MILLIS)
  }

  /** Asks a worker that has no job whether its event loop is turning. */
  probe(worker: Worker): void {
    if (!worker.isInService || this.isOccupied(worker)) return
    this.probes.set(worker, this.ticker.time)
    this.pool.supervisor.holdUp(worker, "probed")
    worker.send({ type: "Ping" })
  }

  /** The stats are being read. Asks the idle workers, so that a later reading can tell which are blocked. */
  glance(): void {
    const now = this.pool.host.now()
    if (now - this.glancedAt < ANSWER_MILLIS) return
    this.glancedAt = now
    for (const worker of this.pool.supervisor.workers) {
      if (!this.seemsIdle(worker) || this.glances.has(worker)) continue
      // Its time counts from the next tick, because the last may be long past.
      this.glances.set(worker, Infinity)
      worker.send({ type: "Ping" })
    }
    this.update()
  }

  ignoresGlance(worker: Worker): boolean {
    return this.ticker.time - (this.glances.get(worker) ?? Infinity) >= ANSWER_MILLIS
  }

  onAnswer(worker: Worker): void {
    this.glances.delete(worker)
    this.probes.delete(worker)
    if (worker.holdUp === "blocked") this.pool.locator.forget(worker)
    this.pool.supervisor.reinstate(worker, "probed")
    this.pool.supervisor.reinstate(worker, "blocked")
  }

  private readonly tick = (): void => {
    const { admission, broadcasts, calls, dispatch, supervisor } = this.pool
    const { time } = this.ticker
    if (this.probes.size + this.glances.size > 0) this.pool.handleMail()
    for (const [worker, askedAt] of this.glances)
      if (this.seemsIdle(worker)) this.glances.set(worker, Math.min(askedAt, time))
      else this.glances.delete(worker)
    for (const [worker, askedAt] of this.probes) this.follow(worker, time - askedAt)
    if (admission.counters.cancellations !== this.cancellations) this.suspiciousUntil = time + SUSPICION_MILLIS
    this.cancellations = admission.counters.cancellations
    dispatch.recallStale?.()
    if (time < this.suspiciousUntil || broadcasts.pendingCount > 0 || calls.unclaimed().length > 0)
      for (const worker of supervisor.workers) this.probe(worker)
    this.pool.proceed()
  }

  private isOccupied(worker: Worker): boolean {
    return worker.job !== 0 || this.pool.broadcasts.isRunningOn(worker)
  }

  private seemsIdle(worker: Worker): boolean {
    return worker.phase === "ready" && !this.isOccupied(worker) && this.pool.calls.claimedBy(worker.slot).length === 0
  }

  private follow(worker: Worker, waited: number): void {
    const { locator, supervisor } = this.pool
    const isEnding = worker.isGone || worker.killed !== undefined
    if (isEnding || this.isOccupied(worker)) return this.onAnswer(worker)
    if (waited < ANSWER_MILLIS) return
    // One of the jobs that it had set aside may be running, for as long as it likes.
    if (this.pool.calls.claimedBy(worker.slot).length > 0) return void this.probes.set(worker, this.ticker.time)
    supervisor.holdUp(worker, "blocked")
    const left = ANSWER_MILLIS + this.pool.patience() - waited
    if (left > LEAD_MILLIS || !locator.ask(worker) || left > 0) return
    if (!supervisor.killIn(worker, { job: 0, task: undefined, hasCleanup: false })) return
    this.pool.log(
      "Warn",
      `a worker has been blocked for ${Math.round(waited)} ms with no task, so it is being replaced.` +
        `${locator.describe(worker).sentence} Look for a timer or a promise that a task left behind, and pass cx.signal to it`
    )
  }
}
