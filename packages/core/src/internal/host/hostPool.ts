import * as Cause from "effect/Cause"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Exit from "effect/Exit"
import * as References from "effect/References"
import type { Dump, Profile } from "../../Dump.ts"
import { type ProfileFailed, StartFailed } from "../errors/classes.ts"
import type { Size } from "../../Executor.ts"
import type { Settings } from "../../Pools.ts"
import type { WorkerStats } from "../../Stats.ts"
import type { CallOptions } from "../../WorkerPool.ts"
import { PERMITTED } from "../admission/ticket.ts"
import type { Host } from "../base/platform.ts"
import { HostClock } from "../lifecycle/hostClock.ts"
import { PoolCore, type PoolKind } from "../lifecycle/poolCore.ts"
import { type Resume, submitTo } from "../lifecycle/submission.ts"
import { checkSize, type WorkerSettings } from "../pool/options.ts"
import { logLevels } from "../protocol/telemetry.ts"
import { ALWAYS_WAKE, makeControlBlock } from "../shm/controlBlock.ts"
import { tasksPerWorkerFor } from "../task/hostServices.ts"
import type { Route } from "../task/route.ts"
import { Writer } from "../wire/writer.ts"
import { Broadcasts } from "./broadcasts.ts"
import { type CallMode, CallRecord } from "./call.ts"
import { CallTable } from "./callTable.ts"
import { CancelWatchdog } from "./cancelWatchdog.ts"
import { CompletionReader } from "./completionReader.ts"
import type { Dispatch } from "./dispatch.ts"
import { EventHandler } from "./eventHandler.ts"
import { ForkDemand } from "./forkDemand.ts"
import { Inspection } from "./inspection.ts"
import type { QueuedJob } from "./jobQueue.ts"
import { JobQueue } from "./jobQueue.ts"
import { KnownTasks } from "./knownTasks.ts"
import { Liveness } from "./liveness.ts"
import { Locator } from "./locator.ts"
import { failUnservable, failWorkOf, reportKill } from "./losses.ts"
import { NestedCalls } from "./nestedCalls.ts"
import { type MailReader, Poller } from "./poller.ts"
import { PushDispatch } from "./pushDispatch.ts"
import { Reruns } from "./reruns.ts"
import { SharedDispatch } from "./sharedDispatch.ts"
import { Startup } from "./startup.ts"
import { withWorkers } from "./stats.ts"
import { StreamCompensation } from "./streamCompensation.ts"
import { type SupervisorListener, WorkerSupervisor } from "./supervisor.ts"
import { Tidier } from "./tidier.ts"

/**
 * Callers are resumed after this many small results, so that their next jobs come before the workers give up waiting.
 */
const MAIL_PER_PASS = 24
/** Time enough for a sleeping worker to wake. */
const FETCH_MILLIS = 0.2
/** For a job that takes less, waking the host is a noticeable share of the cost. */
const SHORT_MILLIS = 0.5

/** A pool of threads or processes. It joins the host's parts, and keeps none of their state. */
export class HostPool extends PoolCore implements MailReader {
  readonly kind: PoolKind
  readonly host: Host
  readonly words: Int32Array
  readonly tasks: KnownTasks
  readonly dispatch: Dispatch
  readonly supervisor: WorkerSupervisor
  readonly queue: JobQueue<CallRecord>
  readonly calls: CallTable
  readonly tidier: Tidier
  readonly liveness: Liveness
  readonly locator: Locator
  readonly watchdog: CancelWatchdog
  readonly broadcasts: Broadcasts = new Broadcasts(this)
  readonly events: EventHandler = new EventHandler(this)
  readonly startup: Startup = new Startup()
  /** The shutdown's grace is over. */
  abandoned: boolean = false
  private readonly reader: CompletionReader = new CompletionReader(this)
  private readonly inspection: Inspection = new Inspection(this)
  private readonly forkDemand: ForkDemand
  private readonly compensation: StreamCompensation
  private readonly poller: Poller
  /** Running tasks have been told to stop, because the pool is closing. */
  private isForced: boolean = false
  private readonly tasksPerWorker: number | undefined
  /** Present if its tasks can call their host, and so the pool itself. */
  private nested: NestedCalls | undefined = undefined
  private expiryIsDue: boolean = false

  constructor(
    name: string,
    admission: Settings,
    settings: WorkerSettings,
    routes: ReadonlyArray<Route> | undefined,
    host: Host,
    context: Context.Context<never>
  ) {
    super(name, admission, context, new HostClock(host), host.now)
    const block = makeControlBlock(host)
    const words = (this.words = block.words)
    const dispatch = (this.dispatch = host.isolated ? new PushDispatch(words, this) : new SharedDispatch(host, block))
    this.kind = dispatch.kind
    this.host = host
    this.locator = new Locator(host)
    this.tasksPerWorker = settings.tasksPerWorker
    this.tasks = new KnownTasks(name, routes)
    this.poller = new Poller(host, words, this)
    this.supervisor = new WorkerSupervisor(host, words, settings, this.supervisorListener(settings))
    this.tidier = new Tidier(host, this)
    this.queue = new JobQueue(block, dispatch.arena, this.supervisor.positions, host.now, this.tidier)
    if (dispatch instanceof SharedDispatch) this.queue.courier = (job) => dispatch.handOver(this, job)
    this.watchdog = new CancelWatchdog(
      host,
      words,
      this.supervisor,
      dispatch,
      {
        patience: () => this.patience(),
        onDeserted: (jobId) => this.calls.onDeserted(jobId),
        onOverdue: (jobId) => this.calls.release(jobId),
        onEnding: (route, millis, where) => reportKill(this, route, millis, where),
        onTick: () => this.proceed()
      },
      this
    )
    const reruns = new Reruns(host, words, this.queue)
    const makeWriter = (): Writer => new Writer(host, dispatch.attachAbove)
    this.calls = new CallTable(this, words, this.queue, this.watchdog, reruns, makeWriter)
    this.calls.throttling.jobsWanted = this.dispatch.jobsWanted?.bind(dispatch)
    this.liveness = new Liveness(this)
    this.forkDemand = new ForkDemand(this)
    this.compensation = new StreamCompensation(this)
  }

  /** Whether a worker may hold several jobs. */
  get isMultiplexed(): boolean {
    return this.admission.permits.tasksEach > 1
  }

  get expectsMail(): boolean {
    const { admission, broadcasts, startup, supervisor } = this
    const closing = !admission.open && supervisor.workers.length > 0 && !this.abandoned
    return admission.isBusy || broadcasts.pendingCount > 0 || startup.isPending || closing || this.watchdog.isWatching
  }

  /** Every worker needs a processor for a broadcast. */
  get mayPoll(): boolean {
    return this.dispatch.canPoll && this.broadcasts.pendingCount === 0 && this.wakeBelow === ALWAYS_WAKE
  }

  /** With a queue of short jobs, the workers lose nothing if the host reads their results several at a time. */
  get wakeBelow(): number {
    const { holders, queue } = this.admission
    if (holders.size === 0 || queue.size <= 3 * holders.size || !this.dispatch.canPoll) return ALWAYS_WAKE
    const { batch, route } = holders.first as CallRecord
    return !route.isTiny && route.runTime.millis < SHORT_MILLIS && batch === undefined ? 2 * holders.size : ALWAYS_WAKE
  }

  call(route: Route, payload: unknown, options: CallOptions | undefined, mode?: CallMode): Effect.Effect<any, any> {
    return Effect.callback((resume) =>
      submitTo(
        this,
        new CallRecord(this, this.calls, route, payload, options, mode, Fiber.getCurrent()!, resume as Resume)
      )
    )
  }

  /** A worker is ready. With `TaskSet.at`, that is the first that the host hears of its task set. */
  learn(hasHost: boolean): void {
    this.admission.permits.tasksEach = tasksPerWorkerFor(this.tasksPerWorker, hasHost)
    if (hasHost) this.nested ??= new NestedCalls(this)
  }

  override submit(call: CallRecord): void {
    const { admission } = this
    if (this.nested?.adopt(call) === false) return (admission.reject(call, "nested"), this.proceed())
    if (admission.permits.idle === 0 && !admission.permits.canShare && admission.queue.size >= admission.settings.queue)
      this.makeRoom()
    else if (admission.full) this.reader.read()
    if (call.deadline !== undefined && admission.queue.size > 0) admission.shed()
    admission.submit(call)
    if (call.job?.captured !== undefined && call.state === PERMITTED && this.dispatch.canPoll) this.awaitFetch(call.job)
    this.proceed()
  }

  proceed(): void {
    const { admission, broadcasts, startup, supervisor } = this
    const { positions } = supervisor
    broadcasts.update()
    const forCalls = admission.open ? admission.permits.count : admission.drained ? 0 : Math.max(1, positions.target)
    positions.reconcile(forCalls || Math.min(1, broadcasts.pendingCount), this.compensation.spares)
    if (positions.hasOutage && failUnservable(this)) return this.proceed()
    this.calls.throttling.update()
    this.calls.throttling.refill()
    if (admission.throttle.isOn && admission.queue.size + admission.waiters.size > 0) this.freeIdlePermits()
    this.calls.dispatchPostponed()
    if (this.compensation.update()) return this.proceed()
    this.queue.refill()
    this.dispatch.pump()
    if (startup.isPending) startup.update(supervisor, this)
    this.forkDemand.update()
    if (admission.permits.canExpire && !this.expiryIsDue && !startup.isPending) this.planExpiry()
    this.runQueue.run()
    if (admission.drained && supervisor.workers.length === 0 && broadcasts.pendingCount === 0) this.terminated.open()
    this.poller.update()
    this.tidier.update()
    this.liveness.update()
    if (!admission.open) this.watchdog.onClosing()
  }

  /** How long a worker that is held up may stay so. When closing by force, most of the grace is left for its finalizers. */
  patience(): number {
    const { drain, grace } = this.admission.settings
    return this.isForced ? Math.min(drain, grace / 4) : drain
  }

  tidy(bytes: number): void {
    this.dispatch.arena?.dropAnnex()
    this.calls.dropWriter()
    for (const worker of this.supervisor.workers) if (worker.isInService) worker.send({ type: "Tidy", bytes })
  }

  hasMail(): boolean {
    return this.reader.hasMail()
  }

  handleMail(): void {
    this.reader.read(MAIL_PER_PASS)
    this.proceed()
  }

  override recallUnstarted(done: () => void): void {
    if (this.dispatch.recallAll === undefined) done()
    else this.dispatch.recallAll(done)
  }

  interruptRunning(): void {
    this.isForced = true
    this.calls.stopAll()
  }

  unfinished(): Array<string> {
    const { workers } = this.supervisor
    const calls = this.calls.published().map((call) => `task "${call.route.name}"`)
    const stuck = workers
      .filter(({ phase }) => phase === "stuck")
      .map(({ killed }) => `${killed?.task ? `task "${killed.task}"` : "a worker"} in ${this.host.unkillable.where}`)
    const slow = calls.length > 0 ? [] : workers.filter((worker) => !worker.isGone)
    const others = slow.map(({ phase, slot }) => `worker ${slot} (${phase === "ready" ? "busy with no task" : phase})`)
    return [...calls, ...stuck, ...others]
  }

  override abandon(): void {
    this.reader.read()
    this.abandoned = true
    for (const worker of this.supervisor.workers) {
      this.supervisor.kill(worker, { reason: "killed", detail: "the pool was closed" })
      this.broadcasts.excuse(worker)
    }
    this.broadcasts.failUnassigned(() => Exit.interrupt())
    this.calls.abandonAll()
    this.proceed()
  }

  override resized(size: Size): Settings {
    const settings = checkSize(super.resized(size))
    this.calls.keys.onResize()
    return settings
  }

  dump(): Effect.Effect<Dump> {
    return this.inspection.dump()
  }

  override profile(millis: number): Effect.Effect<Profile, ProfileFailed> {
    return this.inspection.profile(millis)
  }

  override stats(): WorkerStats {
    return withWorkers(super.stats(), this)
  }

  private supervisorListener({
    data,
    forceHandoffs,
    maxHeap,
    maxTasks,
    tasksPerWorker,
    url
  }: WorkerSettings): SupervisorListener {
    const level = logLevels.indexOf(Context.get(this.context, References.MinimumLogLevel))
    const identity = { pool: this.name, poolId: `heddle-${Math.random()}`, hostHasTasks: this.tasks.areImported }
    const common = { ...identity, level, data, forceHandoffs, maxHeap, maxTasks, tasksPerWorker }
    return {
      settings: () => this.admission.settings,
      initFor: (workerSlot, lane) => ({
        ...common,
        signature: this.tasks.signature,
        ...this.broadcasts.forNewWorker(),
        shared: this.dispatch.share(),
        workerSlot,
        lane
      }),
      onSpawned: (worker) => this.broadcasts.enlist(worker),
      onMail: () => this.poller.wake(),
      onLost: (worker, loss, onVacated) => {
        this.reader.read()
        this.events.onWorkerLost(worker)
        this.dispatch.onLost?.(worker)
        failWorkOf(this, worker, loss, onVacated)
        // It may have died after taking on the duty to wake the host.
        this.poller.wake()
      },
      onStartFailed: ({ cause, detail }) => {
        const error = new StartFailed({ executor: this.name, url, problem: detail, cause })
        if (this.startup.isPending) this.startup.fail(error)
        else if (this.admission.open)
          this.log("Error", "a worker failed to start, and will be tried again", Cause.fail(error))
      },
      onExhausted: (count) =>
        this.log(
          "Warn",
          `${count} workers are in code that will not stop, so no more are started until some have left it. Call ` +
            `cx.checkpoint() in long loops, and pass cx.signal to what a task awaits. Only a process can be ended in a native call`
        ),
      onFinalizersSkipped: (whose, { isStranded, task }) =>
        this.log(
          "Error",
          `a worker is being ended${task ? ` in task "${task}"` : ""} before ` +
            (whose === "Layer"
              ? "its Layer's finalizers have run"
              : "any finalizers or finally blocks of its tasks have run") +
            (isStranded ? "" : ". Make the task stop sooner, or raise shutdown.drain or its killAfter")
        ),
      onStuck: ({ killed }) =>
        this.log("Warn", this.dispatch.describeStuck(killed?.task ? ` in task "${killed.task}"` : "")),
      onChange: () => this.proceed()
    }
  }

  /** Frees the permits of calls that have ended, and of keyed calls whose workers are busy with others. */
  private makeRoom(): void {
    this.reader.read()
    this.freeIdlePermits()
  }

  private freeIdlePermits(): void {
    if (this.calls.keys.areUsed && !this.isMultiplexed) this.calls.throttling.freeIdlePermits(this.supervisor.positions)
  }

  /** A free worker is about to ask for the payload, and would otherwise wait for whatever the host does next. */
  private awaitFetch(job: QueuedJob<CallRecord>): void {
    const until = this.now() + FETCH_MILLIS
    while (job.captured !== undefined && this.now() < until) this.reader.read(1)
  }

  private planExpiry(): void {
    this.expiryIsDue = true
    this.host.timer(Math.min(1000, Math.max(1, this.admission.settings.keepAlive / 4)), () => {
      this.expiryIsDue = false
      this.admission.permits.expire()
      this.proceed()
    })
  }
}
