import type { ForkId, JobId, Lane, WorkerSlot } from "../base/ids.ts"
import type { Guest } from "../base/platform.ts"
import type { Init } from "../protocol/commands.ts"
import type { SendTelemetry } from "../protocol/telemetry.ts"
import type { HostClient } from "../services/client.ts"
import { type ControlBlock, SHARED_LANES } from "../shm/controlBlock.ts"
import * as JobSlot from "../shm/jobSlot.ts"
import * as Slot from "../shm/workerSlot.ts"
import { type Invocation, invoke, type Start, type WorkerEnv } from "../task/invocation.ts"
import type { Job } from "../task/job.ts"
import { type Manifest, manifestOf } from "../task/manifest.ts"
import type { OnOutcome, Outcome } from "../task/outcome.ts"
import type { Route } from "../task/route.ts"
import { unpack } from "../wire/copy.ts"
import { KillMask, type Mask } from "./killMask.ts"
import type { Multiplexer } from "./multiplexer.ts"
import type { EffectRuntime, WorkerPlugin } from "./plugin.ts"
import { Reporter } from "./reporter.ts"
import { type StealHost, StealScheduler } from "./stealScheduler.ts"
import { StealSlots } from "./stealSlots.ts"
import { Thief } from "./thief.ts"

const readInitialData = (guest: Guest, { data }: Init): unknown => {
  try {
    return unpack(guest, data)
  } catch (cause) {
    throw new Error(`its initialData cannot be read: ${(cause as Error).message}`, { cause })
  }
}

/**
 * One thread's parts, and what it is working on: the invocations of one job, whether it claimed that or helps with it.
 */
export class WorkerContext implements WorkerEnv, StealHost {
  readonly guest: Guest
  readonly block: ControlBlock
  readonly words: Int32Array
  readonly workerSlot: WorkerSlot
  readonly lane: Lane
  readonly now: () => number
  readonly routes: ReadonlyArray<Route>
  readonly manifest: Manifest | undefined
  readonly initialData: unknown
  readonly workerIndex: number
  readonly forceHandoffs: boolean
  readonly reporter: Reporter
  readonly killMask: KillMask
  readonly stealSlots: StealSlots
  readonly scheduler: StealScheduler
  readonly effects: EffectRuntime
  readonly invocations: Array<Invocation> = []
  /** Set as the worker starts, if its task set names host services. */
  host: HostClient | undefined = undefined
  /** The job that the thread is taken up with. */
  job: Job | undefined = undefined
  /** Present if the thread may hold more than one job. */
  multiplexer: Multiplexer | undefined = undefined
  /** Called when a job that had suspended is over. */
  onFree: () => void = () => {}
  private leftCondemned: boolean = false
  private readonly thief: Thief = new Thief(this)
  private readonly warned: Set<Route> = new Set()

  constructor(guest: Guest, init: Init, block: ControlBlock, routes: ReadonlyArray<Route>, plugin: WorkerPlugin) {
    this.guest = guest
    this.block = block
    this.words = block.words
    this.workerSlot = init.workerSlot
    this.lane = init.lane
    this.now = guest.now
    this.routes = routes
    this.manifest = init.signature === undefined ? manifestOf(routes) : undefined
    this.initialData = readInitialData(guest, init)
    this.workerIndex = init.lane - SHARED_LANES
    this.forceHandoffs = init.forceHandoffs
    this.reporter = new Reporter(guest, init, block.words)
    this.killMask = new KillMask(block.words, init.workerSlot)
    this.stealSlots = new StealSlots(guest, block, init.poolId, init.workerSlot)
    this.scheduler = new StealScheduler(this)
    const { initialData, killMask, reporter, scheduler, workerIndex } = this
    const send: SendTelemetry = (jobId, record) => reporter.report(jobId, { type: "Telemetry", record })
    const currentMask = (): Mask | undefined => (this.multiplexer ? this.multiplexer.currentMask() : killMask)
    this.effects = plugin({
      initialData,
      killMask,
      currentMask,
      workerIndex,
      scheduler,
      send,
      level: init.level,
      defer: guest.defer
    })
  }

  /** The host has decided to kill this thread, so it must not begin anything. */
  get condemned(): boolean {
    // It may have been condemned for a fork that was taken back, whose job it never entered or left.
    return this.leftCondemned || Slot.isCondemned(this.words, this.workerSlot)
  }

  routeOf(jobId: JobId): Route {
    return this.routes[JobSlot.taskOf(this.words, jobId)]
  }

  /** Copies what the job's slot says into `job`. */
  load<J extends Job>(job: J): J {
    const flags = JobSlot.flagsOf(this.words, job.id)
    job.serial = JobSlot.serialOf(this.words, job.id)
    job.level = JobSlot.levelOf(this.words, job.id)
    job.wantsProgress = (flags & JobSlot.WANTS_PROGRESS) !== 0
    if (flags & JobSlot.HAS_DEADLINE) job.deadline = JobSlot.deadlineOf(this.block, job.id)
    return job
  }

  enter(job: Job): void {
    this.job = job
    Slot.enterJob(this.words, this.workerSlot, job.id)
    this.killMask.leaveTask()
    this.guest.markOwner(job.id)
  }

  leave(): void {
    this.job = undefined
    this.effects.onJobEnd()
    this.killMask.reset()
    if (!Slot.leaveJob(this.words, this.workerSlot)) this.leftCondemned = true
  }

  /** Sets the job aside, if its task has suspended and the thread may take another. */
  unmount(invocation: Invocation): void {
    const { job } = invocation
    if (this.multiplexer === undefined || job !== this.job || job.route.forks) return
    this.multiplexer.waiting.set(job.id, invocation)
    this.multiplexer.pacer.onUnmount(job.id)
    this.invocations.length = 0
    this.leave()
  }

  /** The job with this id, if the thread is in it or has set it aside. */
  find(jobId: JobId): Job | undefined {
    return this.job?.id === jobId ? this.job : this.multiplexer?.waiting.get(jobId)?.job
  }

  /** Runs a task's function. Gives its outcome if it ends at once; otherwise `done` gets that later. */
  run<Input>(invocation: Invocation, start: Start<Input>, input: Input, done: OnOutcome): Outcome | undefined {
    const { job } = invocation
    if (job === this.job) this.invocations.push(invocation)
    else this.multiplexer!.waiting.set(job.id, invocation)
    if (this.multiplexer !== undefined) this.guest.markOwner(job.id)
    this.killMask.enterTask(invocation.route.hasFinally)
    const outcome = this.guest.isolate(() => {
      const started = invoke(invocation, start, input)
      if (started._tag === "Success" || started._tag === "Failure") return started
      this.killMask.enterTask(true)
      const resume: OnOutcome = (later) => done(this.ended(invocation, later))
      invocation.resume = resume
      if (started._tag === "Effect") return this.effects.run(invocation, started.effect, resume)
      return void started.promise.then(resume)
    })
    return outcome && this.ended(invocation, outcome)
  }

  /** Sends what has been held back, so that it reaches the host before the result that follows. */
  flush(job: Job | undefined): void {
    this.effects.flush()
    this.reporter.flush(job)
  }

  serve(forkId: ForkId, blocked: boolean): void {
    this.thief.serve(forkId, blocked)
  }

  isInterruptible(): boolean {
    return this.effects.isInterruptible()
  }

  progress(job: Job, amount: number, total: number | undefined): void {
    // A job that has ended has nobody to tell.
    if (job.wantsProgress && job === this.find(job.id)) this.reporter.progress(job, amount, total)
  }

  warn({ job, route }: Invocation, message: string): void {
    if (this.warned.has(route)) return
    this.warned.add(route)
    this.reporter.log(job.id, "Warn", route.defect(message).message)
  }

  private ended(invocation: Invocation, outcome: Outcome): Outcome {
    this.guest.exitIfKilled?.()
    this.host?.onEnd(invocation)
    const { invocations } = this
    if (invocations[invocations.length - 1] === invocation) invocations.pop()
    else if (invocation.job === this.job) invocations.splice(invocations.indexOf(invocation), 1)
    if (invocations.length === 0) this.killMask.leaveTask()
    return outcome
  }
}
