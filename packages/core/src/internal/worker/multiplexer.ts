/** The jobs that a worker has set aside because they are waiting, as the JDK unmounts a virtual thread. */
import type { JobId } from "../base/ids.ts"
import { isLive } from "../shm/jobSlot.ts"
import { noteRegion, noteRunning } from "../shm/multiplexing.ts"
import { raise } from "../shm/safepoint.ts"
import type { Invocation } from "../task/invocation.ts"
import type { Job } from "../task/job.ts"
import type { WorkerContext } from "./context.ts"
import type { Mask } from "./killMask.ts"
import { Pacer } from "./pacer.ts"

/** A shorter wait is not worth a piece of mail. */
const REPORTED_WAIT_MILLIS = 5

/** Publishes whether one job is in an uninterruptible region. */
class JobMask implements Mask {
  /** 0 once the job has ended, when its slot may be another's. */
  jobId: JobId
  private holds: number = 0
  private readonly words: Int32Array

  constructor(words: Int32Array, jobId: JobId) {
    this.words = words
    this.jobId = jobId
  }

  hold(): void {
    if (this.holds++ === 0 && this.jobId !== 0) noteRegion(this.words, this.jobId, true)
  }

  release(): void {
    if (--this.holds === 0 && this.jobId !== 0) noteRegion(this.words, this.jobId, false)
  }
}

export class Multiplexer {
  readonly limit: number
  /** The latest invocation of each. */
  readonly waiting: Map<JobId, Invocation> = new Map()
  /** Called each time that one of them goes on. It must run no task's code. */
  onResume: () => void = () => {}
  /** Called when one of them ends that had computed for long. It must run no task's code. */
  onComputed: () => void = () => {}
  readonly pacer: Pacer
  /** Keeps the host's replies from them until what has been deferred so far has run. */
  readonly holdReplies: () => void
  /** The job whose code is running, or 0. */
  private running: JobId = 0
  private heartbeat: number = 0
  private readonly masks: Map<JobId, JobMask> = new Map()
  private readonly context: WorkerContext

  constructor(context: WorkerContext, limit: number, holdReplies: () => void) {
    this.holdReplies = holdReplies
    this.context = context
    this.limit = limit
    this.pacer = new Pacer(context.now)
    context.guest.watchOwners((owner) => this.switchTo(owner ?? 0))
  }

  /** What an uninterruptible region of the running code holds. A job that forks has its threads to itself. */
  currentMask(): Mask | undefined {
    const { context, masks, running } = this
    if (running === 0) return undefined
    if (running === context.job?.id && context.job.route.forks) return context.killMask
    let mask = masks.get(running)
    if (mask === undefined) masks.set(running, (mask = new JobMask(context.words, running)))
    return mask
  }

  /** Call it before the host can learn that the job has ended. */
  forget({ id }: Job): void {
    this.waiting.delete(id)
    const mask = this.masks.get(id)
    if (this.masks.delete(id)) mask!.jobId = 0
    if (this.running === id) this.switchTo(0)
    const millis = this.pacer.waitedBy(id)
    if (millis >= REPORTED_WAIT_MILLIS) this.context.reporter.note({ type: "Waited", jobId: id, millis })
    if (this.pacer.onEnd(id) && this.waiting.size > 0) this.onComputed()
  }

  /** The thread has been unparked, and its event loop has turned. */
  onWake(): void {
    noteRunning(this.context.words, this.context.workerSlot, this.running, ++this.heartbeat)
    for (const invocation of this.waiting.values()) this.stopIfCancelled(invocation)
  }

  /** Only the running job is stopped here, because another's finalizers would run in the middle of it. */
  onSafepoint(): void {
    const invocation = this.waiting.get(this.running)
    if (invocation !== undefined) this.stopIfCancelled(invocation)
  }

  private stopIfCancelled(invocation: Invocation): void {
    if (!isLive(this.context.words, invocation.job.id)) invocation.stop()
  }

  private switchTo(owner: JobId): void {
    const { context } = this
    if (owner === this.running) return
    const invocation = this.waiting.get(owner)
    this.running = invocation !== undefined || owner === context.job?.id ? owner : 0
    noteRunning(context.words, context.workerSlot, this.running, this.heartbeat)
    this.pacer.onSwitch(invocation === undefined ? 0 : owner)
    if (invocation === undefined) return
    context.killMask.enterTask(true)
    // Another job may have lowered the flag that was raised for this one.
    if (!invocation.halted && !isLive(context.words, owner)) raise(context.scheduler.safepointFlag)
    this.onResume()
  }
}
