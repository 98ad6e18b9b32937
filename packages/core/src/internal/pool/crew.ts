/** Keeps a pool's workers alive and at the number that admission wants. */
import type { Host, Loss } from "../platform.ts"
import * as L from "../transport/layout.ts"
import type { Init } from "../transport/protocol.ts"
import { clearBit, ring } from "../transport/sleep.ts"
import type { Recipients } from "./dispatcher.ts"
import { bucketOf } from "./keys.ts"
import type { WorkerSettings } from "./options.ts"
import { Worker } from "./worker.ts"

const FIRST_BACKOFF_MILLIS = 100
const LONGEST_BACKOFF_MILLIS = 5000
/** A worker that dies idle this soon after starting has failed to start. */
const PROBATION_MILLIS = 1000
/** A killed worker that has not ended after this long is in a native call. */
const STUCK_MILLIS = 250

export interface Position {
  worker: Worker | undefined
  /** Calls that are waiting for, or running on, this position because of their key. */
  keyed: number
  failures: number
  /** Set until the next attempt to start a worker. It has a `loss` if the last one never became ready. */
  backoff: { readonly loss: Loss | undefined; readonly cancel: () => void } | undefined
  /** The last worker here was lost, so the next is a restart. */
  lost: boolean
}

/** What the crew needs from its pool. */
export interface Employer {
  readonly retireWithin: number
  initFor(seat: number, lane: number): Omit<Init, "mailbox">
  hired(worker: Worker): void
  mail(): void
  /** Handles the last mail of a worker, and then fails what it held. Calls `vacated` once its seat can be used again. */
  bury(worker: Worker, loss: Loss, vacated: () => void): void
  startFailed(loss: Loss): void
  stuck(worker: Worker): void
  changed(): void
}

export class Crew implements Recipients {
  /** Every worker that has not ended. The array is replaced, never changed, so it is safe to walk. */
  workers: ReadonlyArray<Worker> = []
  readonly positions: Array<Position> = []
  wanted: number = 0
  /** Whether `staff` has something to do even though `wanted` is unchanged. */
  unsettled: boolean = false
  restarts: number = 0
  recycled: number = 0
  private backoffs: number = 0
  private readonly takenSeats: Set<number> = new Set()
  private readonly host: Host
  private readonly words: Int32Array
  private readonly settings: WorkerSettings
  private readonly employer: Employer

  constructor(host: Host, words: Int32Array, settings: WorkerSettings, employer: Employer) {
    this.host = host
    this.words = words
    this.settings = settings
    this.employer = employer
  }

  /** Whether `outage` could apply to any job. */
  get hasOutage(): boolean {
    if (this.backoffs === 0) return false
    return this.outage() !== undefined || this.positions.some(({ backoff, keyed }) => keyed > 0 && backoff?.loss)
  }

  laneFor(key: string | number): number {
    const position = bucketOf(key, Math.max(1, this.wanted))
    this.positionAt(position).keyed++
    return L.SHARED_LANES + position
  }

  wakeOwnerOf(lane: number): void {
    const seat = this.positions[lane - L.SHARED_LANES].worker?.seat
    if (seat !== undefined && clearBit(this.words, L.ASLEEP, seat)) ring(this.words, seat)
  }

  leave(lane: number): void {
    const position = lane - L.SHARED_LANES
    if (--this.positions[position].keyed === 0 && position >= this.wanted) this.unsettled = true
  }

  /** Starts and retires workers until there are `wanted`. A position stays filled while keyed calls wait for it. */
  staff(wanted: number): void {
    this.wanted = wanted
    this.unsettled = false
    for (let index = 0; index < Math.max(wanted, this.positions.length); index++) {
      const position = this.positionAt(index)
      if (index < wanted || position.keyed > 0) {
        if (position.worker === undefined && position.backoff === undefined) this.hire(position, index)
      } else {
        this.endBackoff(position)
        if (position.worker === undefined) continue
        position.worker.surplus = true
        this.retire(position.worker)
      }
    }
  }

  onReady(worker: Worker): void {
    if (worker.verdict !== undefined) return
    worker.phase = "ready"
    worker.readyAt = this.host.now()
    worker.after(this.settings.mostAge, () => this.retire(worker))
  }

  /** The worker will claim nothing more, so its successor can start while its finalizers run. */
  onRetiring(worker: Worker): void {
    if (!worker.surplus) this.recycled++
    worker.phase = "retiring"
    this.positions[worker.position].failures = 0
    this.vacatePosition(worker)
    const detail = `its finalizers did not end in ${this.employer.retireWithin} ms. Raise shutdown.drain if they need longer`
    if (worker.verdict === undefined)
      worker.after(this.employer.retireWithin, () => this.kill(worker, { reason: "killed", detail }))
  }

  kill(worker: Worker, verdict: Loss): void {
    if (worker.isGone || worker.killed) return
    worker.killed = true
    worker.verdict ??= verdict
    worker.link.kill()
    worker.after(STUCK_MILLIS, () => {
      this.lose(worker, worker.verdict!, "stuck")
      this.employer.stuck(worker)
      this.employer.changed()
    })
  }

  private positionAt(index: number): Position {
    while (this.positions.length <= index) {
      this.positions.push({ worker: undefined, keyed: 0, failures: 0, backoff: undefined, lost: false })
    }
    return this.positions[index]
  }

  private hire(position: Position, index: number): void {
    let seat = 0
    while (this.takenSeats.has(seat)) seat++
    try {
      if (seat === L.SEATS) throw new Error("too many of the pool's threads are stuck")
      const events = { mail: () => this.employer.mail(), ended: this.onEnded, broken: this.kill.bind(this) }
      const init = this.employer.initFor(seat, L.SHARED_LANES + index)
      position.worker = new Worker(this.host, this.words, init, events)
    } catch (cause) {
      return this.backOff(position, {
        reason: "unavailable",
        detail: `a worker could not be made (${String(cause)})`,
        cause
      })
    }
    const { worker } = position
    this.takenSeats.add(seat)
    this.workers = [...this.workers, worker]
    this.employer.hired(worker)
    if (position.lost) this.restarts++
    position.lost = false
    const detail = `it was not ready after ${this.settings.startTimeout} ms. Look for an import or a Layer that hangs, or raise startTimeout`
    worker.after(this.settings.startTimeout, () => this.kill(worker, { reason: "killed", detail }))
  }

  private retire(worker: Worker): void {
    if (!worker.askedToRetire) worker.send({ type: "retire" })
    worker.askedToRetire = true
  }

  private readonly onEnded = (worker: Worker, loss: Loss): void => {
    if (worker.phase !== "stuck") this.lose(worker, loss, "ended")
    worker.phase = "ended"
    this.workers = this.workers.filter((other) => other !== worker)
    this.freeSeat(worker)
    this.employer.changed()
  }

  private lose(worker: Worker, loss: Loss, phase: "stuck" | "ended"): void {
    const position = this.positions[worker.position]
    const wasIdle = worker.job === 0
    this.employer.bury(worker, loss, () => {
      worker.vacated = true
      this.freeSeat(worker)
    })
    const failedToStart =
      worker.phase === "starting" || (wasIdle && this.host.now() - worker.readyAt < PROBATION_MILLIS)
    worker.phase = phase
    worker.after(Infinity)
    if (position.worker !== worker) return
    this.vacatePosition(worker)
    position.lost = true
    if (failedToStart) this.backOff(position, worker.verdict ?? loss, worker.readyAt === Infinity)
    else position.failures = 0
  }

  private freeSeat(worker: Worker): void {
    if (worker.vacated && worker.phase === "ended") this.takenSeats.delete(worker.seat)
  }

  private vacatePosition(worker: Worker): void {
    const position = this.positions[worker.position]
    if (position.worker === worker) position.worker = undefined
    this.unsettled = true
  }

  /** `refuses` says whether calls should fail meanwhile, rather than wait for the next attempt. */
  private backOff(position: Position, loss: Loss, refuses = true): void {
    const delay = Math.min(LONGEST_BACKOFF_MILLIS, FIRST_BACKOFF_MILLIS * 2 ** position.failures++)
    const cancel = this.host.timer(delay, () => {
      this.endBackoff(position)
      this.unsettled = true
      this.employer.changed()
    })
    this.backoffs++
    position.backoff = { loss: refuses ? loss : undefined, cancel }
    if (refuses) this.employer.startFailed(loss)
  }

  private endBackoff(position: Position): void {
    if (position.backoff === undefined) return
    position.backoff.cancel()
    position.backoff = undefined
    this.backoffs--
  }

  /** Why no worker can take a job from this lane, if none is ready and one has just failed to start. */
  outage(lane = 0): Loss | undefined {
    if (lane >= L.SHARED_LANES) return this.positions[lane - L.SHARED_LANES].backoff?.loss
    const { positions, wanted } = this
    const failing = positions
      .slice(0, wanted)
      .map((position) => position.backoff?.loss)
      .filter((loss) => loss !== undefined)
    return this.workers.some((worker) => worker.phase === "ready") ? undefined : failing[0]
  }
}
