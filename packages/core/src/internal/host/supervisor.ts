/**
 * The one owner of a worker's state. It keeps as many alive as the pool has permits; docs/architecture.md has the
 * diagram.
 */
import type { JobId, Lane, WorkerSlot } from "../base/ids.ts"
import type { Host, LinkEvents, Loss } from "../base/platform.ts"
import { bucketOf } from "../pool/keys.ts"
import type { WorkerSettings } from "../pool/options.ts"
import type { Init } from "../protocol/commands.ts"
import { SHARED_LANES, WORKER_SLOTS } from "../shm/controlBlock.ts"
import type { OverflowMessage } from "../shm/mailbox.ts"
import { wakeIfParked } from "../shm/parking.ts"
import { tryCondemn } from "../shm/workerSlot.ts"
import type { KeyedLanes } from "./jobQueue.ts"
import { type Worker, WorkerRecord } from "./worker.ts"

const FIRST_BACKOFF_MILLIS = 100
const LONGEST_BACKOFF_MILLIS = 5000
/** A worker that dies idle this soon after starting has failed to start. */
const PROBATION_MILLIS = 1000
/** A killed worker that has not ended after this long is in a native call. */
const STUCK_MILLIS = 250

/** A place in the pool. It has one lane, and one worker after another. */
interface Position {
  worker: WorkerRecord | undefined
  /** Calls that are waiting for, or running on, this position because of their key. */
  keyed: number
  failures: number
  /** Set until the next attempt to start a worker. It has a `loss` if the last one never became ready. */
  backoff: { readonly loss: Loss | undefined; readonly cancel: () => void } | undefined
  /** The last worker here was lost, so the next is a restart. */
  lost: boolean
}

export interface SupervisorListener {
  /** How long a retiring worker's finalizers may take. */
  readonly retireWithin: () => number
  initFor(workerSlot: WorkerSlot, lane: Lane): Init
  onSpawned(worker: Worker): void
  onMail(): void
  /** Must read the worker's last mail and fail what it held, and call `onVacated` once its slot can be used again. */
  onLost(worker: Worker, loss: Loss, onVacated: () => void): void
  onStartFailed(loss: Loss): void
  onStuck(worker: Worker): void
  /** Follows each transition that the supervisor made by itself. */
  onChange(): void
}

export class WorkerSupervisor implements KeyedLanes {
  target: number = 0
  kills: number = 0
  restarts: number = 0
  recycled: number = 0
  /** Every worker that has not ended. The array is replaced, never changed, so it is safe to walk. */
  private records: ReadonlyArray<WorkerRecord> = []
  private readonly positions: Array<Position> = []
  /** Whether `reconcile` has something to do even if the target is the same. */
  private dirty: boolean = false
  private backoffs: number = 0
  private readonly takenSlots: Set<WorkerSlot> = new Set()
  private readonly host: Host
  private readonly words: Int32Array
  private readonly settings: WorkerSettings
  private readonly listener: SupervisorListener

  constructor(host: Host, words: Int32Array, settings: WorkerSettings, listener: SupervisorListener) {
    this.host = host
    this.words = words
    this.settings = settings
    this.listener = listener
  }

  get workers(): ReadonlyArray<Worker> {
    return this.records
  }

  /** Whether `outageOf` could apply to any job. */
  get hasOutage(): boolean {
    if (this.backoffs === 0) return false
    return this.outageOf(0) !== undefined || this.positions.some(({ backoff, keyed }) => keyed > 0 && backoff?.loss)
  }

  /** Why no worker can take a job from this lane, if none is ready and one has just failed to start. */
  outageOf(lane: Lane): Loss | undefined {
    if (lane >= SHARED_LANES) return this.positionOf(lane).backoff?.loss
    if (this.records.some((worker) => worker.phase === "ready")) return undefined
    return this.positions.slice(0, this.target).find((position) => position.backoff?.loss)?.backoff!.loss
  }

  acquireLane(key: string | number): Lane {
    const lane = SHARED_LANES + bucketOf(key, Math.max(1, this.target))
    this.positionOf(lane).keyed++
    return lane
  }

  releaseLane(lane: Lane): void {
    if (--this.positionOf(lane).keyed === 0 && lane - SHARED_LANES >= this.target) this.dirty = true
  }

  wakeOwnerOf(lane: Lane): void {
    const { worker } = this.positionOf(lane)
    if (worker !== undefined) wakeIfParked(this.words, worker.slot)
  }

  /** Starts and retires workers until there are `target`. A position stays filled while keyed calls wait for it. */
  reconcile(target: number): void {
    if (target === this.target && !this.dirty) return
    this.target = target
    this.dirty = false
    for (let index = 0; index < Math.max(target, this.positions.length); index++) {
      const position = this.positionOf(SHARED_LANES + index)
      if (index < target || position.keyed > 0) {
        if (position.worker === undefined && position.backoff === undefined) this.spawn(SHARED_LANES + index)
      } else {
        this.endBackoff(position)
        if (position.worker !== undefined) this.retire(position.worker, "surplus")
      }
    }
  }

  /** Starting to ready. */
  onReady(worker: Worker): void {
    const record = worker as WorkerRecord
    if (record.verdict !== undefined) return
    record.phase = "ready"
    record.readyAt = this.host.now()
    record.setTimer(this.settings.maxAge, () => this.retire(record, "recycle"))
  }

  /** It says why it is about to exit. */
  onStartFailed(worker: Worker, detail: string, cause: unknown): void {
    ;(worker as WorkerRecord).verdict ??= { reason: "crash", detail, cause }
  }

  /** To retiring. It will claim nothing more, so its successor can start while its finalizers run. */
  onRetiring(worker: Worker): void {
    const record = worker as WorkerRecord
    if (record.retirement !== "surplus") this.recycled++
    record.phase = "retiring"
    this.positionOf(record.lane).failures = 0
    this.vacatePosition(record)
    const limit = this.listener.retireWithin()
    const detail = `its finalizers did not end in ${limit} ms. Raise shutdown.drain if they need longer`
    if (record.verdict === undefined) record.setTimer(limit, () => this.kill(record, { reason: "killed", detail }))
  }

  /** Kills a worker that will not leave a job. Returns false if it has left after all. */
  killIn(worker: Worker, job: JobId, task: string): boolean {
    if (worker.killed !== undefined || !tryCondemn(this.words, worker.slot, job)) return false
    this.kills++
    this.kill(worker, { reason: "killed", detail: "its worker was killed" }, { job, task })
    return true
  }

  /** To ended or, if that takes too long, to stuck. */
  kill(worker: Worker, verdict: Loss, killed: WorkerRecord["killed"] = { job: 0, task: undefined }): void {
    const record = worker as WorkerRecord
    if (record.isGone || record.killed !== undefined) return
    record.killed = killed
    record.verdict ??= verdict
    record.link.kill()
    record.setTimer(STUCK_MILLIS, () => {
      this.lose(record, record.verdict!, "stuck")
      // One that never started has been reported as that.
      if (record.readyAt !== Infinity) this.listener.onStuck(record)
      this.listener.onChange()
    })
  }

  private positionOf(lane: Lane): Position {
    while (this.positions.length <= lane - SHARED_LANES) {
      this.positions.push({ worker: undefined, keyed: 0, failures: 0, backoff: undefined, lost: false })
    }
    return this.positions[lane - SHARED_LANES]
  }

  private spawn(lane: Lane): void {
    const position = this.positionOf(lane)
    let slot: WorkerSlot = 0
    while (this.takenSlots.has(slot)) slot++
    try {
      if (slot === WORKER_SLOTS) throw new Error("too many of the pool's threads are stuck")
      position.worker = new WorkerRecord(this.host, this.words, this.listener.initFor(slot, lane), this.eventsOf)
    } catch (cause) {
      return this.backOff(
        position,
        { reason: "unavailable", detail: `a worker could not be made (${String(cause)})`, cause },
        true
      )
    }
    const { worker } = position
    this.takenSlots.add(slot)
    this.records = [...this.records, worker]
    this.listener.onSpawned(worker)
    if (position.lost) this.restarts++
    position.lost = false
    const detail = `it was not ready after ${this.settings.startTimeout} ms. Look for an import or a Layer that hangs, or raise startTimeout`
    worker.setTimer(this.settings.startTimeout, () => this.kill(worker, { reason: "killed", detail }))
  }

  private readonly eventsOf = (worker: WorkerRecord): LinkEvents => ({
    message: (message) => {
      worker.inbox.deliver(message as OverflowMessage)
      this.listener.onMail()
    },
    broken: (loss) => this.kill(worker, loss),
    ended: (loss) => this.onEnded(worker, worker.verdict ?? loss)
  })

  private retire(worker: WorkerRecord, why: "surplus" | "recycle"): void {
    if (worker.retirement === undefined) worker.send({ type: "Retire" })
    if (worker.retirement !== "surplus") worker.retirement = why
  }

  private onEnded(worker: WorkerRecord, loss: Loss): void {
    if (worker.phase !== "stuck") this.lose(worker, loss, "ended")
    worker.phase = "ended"
    this.records = this.records.filter((other) => other !== worker)
    this.freeSlot(worker)
    this.listener.onChange()
  }

  private lose(worker: WorkerRecord, loss: Loss, phase: "stuck" | "ended"): void {
    const position = this.positionOf(worker.lane)
    const wasIdle = worker.job === 0
    this.listener.onLost(worker, loss, () => {
      worker.vacated = true
      this.freeSlot(worker)
    })
    const failedToStart =
      worker.phase === "starting" || (wasIdle && this.host.now() - worker.readyAt < PROBATION_MILLIS)
    worker.phase = phase
    worker.setTimer(Infinity)
    if (position.worker !== worker) return
    this.vacatePosition(worker)
    position.lost = true
    if (failedToStart) this.backOff(position, worker.verdict ?? loss, worker.readyAt === Infinity)
    else position.failures = 0
  }

  private freeSlot(worker: WorkerRecord): void {
    if (worker.vacated && worker.phase === "ended") this.takenSlots.delete(worker.slot)
  }

  private vacatePosition(worker: WorkerRecord): void {
    const position = this.positionOf(worker.lane)
    if (position.worker === worker) position.worker = undefined
    this.dirty = true
  }

  /** `refuses` says whether calls should fail meanwhile, rather than wait for the next attempt. */
  private backOff(position: Position, loss: Loss, refuses: boolean): void {
    const delay = Math.min(LONGEST_BACKOFF_MILLIS, FIRST_BACKOFF_MILLIS * 2 ** position.failures++)
    const cancel = this.host.timer(delay, () => {
      this.endBackoff(position)
      this.dirty = true
      this.listener.onChange()
    })
    this.backoffs++
    position.backoff = { loss: refuses ? loss : undefined, cancel }
    if (refuses) this.listener.onStartFailed(loss)
  }

  private endBackoff(position: Position): void {
    if (position.backoff === undefined) return
    position.backoff.cancel()
    position.backoff = undefined
    this.backoffs--
  }
}
