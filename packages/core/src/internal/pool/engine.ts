import * as Cause from "effect/Cause"
import * as Context from "effect/Context"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import type * as LogLevel from "effect/LogLevel"
import * as References from "effect/References"
import { StartFailed } from "../../Errors.ts"
import type { WorkerStats } from "../../Stats.ts"
import type { Settings, Size } from "../admission/settings.ts"
import { RUNNING, SETTLED } from "../admission/ticket.ts"
import { Engine, type PoolKind } from "../engine.ts"
import type { Host, Loss } from "../platform.ts"
import { type Route, signatureOf } from "../task.ts"
import { ALWAYS_WAKE } from "../transport/layout.ts"
import type { Header } from "../transport/mail.ts"
import { type Init, logLevels } from "../transport/protocol.ts"
import { Broadcasts } from "./broadcasts.ts"
import type { AnyExit, Call, CallEngine } from "./call.ts"
import { Crew, type Employer } from "./crew.ts"
import { Dispatcher } from "./dispatcher.ts"
import { feedProcesses } from "./feed.ts"
import { bury, failUnservable, lost } from "./losses.ts"
import { Mailroom } from "./mailroom.ts"
import { checkSize, type WorkerSettings } from "./options.ts"
import { Poller } from "./poller.ts"
import { Reaper } from "./reaper.ts"
import { snapshotOfWorkers } from "./snapshot.ts"
import type { Worker } from "./worker.ts"

/** Callers are resumed after this many small results, so that their next jobs come before the workers give up waiting. */
const MAIL_PER_PASS = 24

/** Time enough for a sleeping worker to wake. */
const FETCH_MILLIS = 0.2

/** For a job that takes less, waking the host is a noticeable share of the cost. */
const SHORT_MILLIS = 0.5

type Timing = Pick<Header, "count" | "startedAt" | "endedAt">

/** Runs accepted calls on workers. It joins admission, the board and the crew, and settles every call exactly once. */
export class PoolEngine extends Engine implements CallEngine, Employer {
  readonly kind: PoolKind
  readonly host: Host
  readonly routes: ReadonlyArray<Route>
  readonly dispatcher: Dispatcher
  readonly crew: Crew
  readonly reaper: Reaper
  readonly broadcasts: Broadcasts = new Broadcasts()
  /** Completes when the first workers are ready, or one of them has failed. */
  readonly started: Deferred.Deferred<void, StartFailed> = Deferred.makeUnsafe()
  /** The shutdown's grace is over. */
  abandoned: boolean = false
  private readonly settings: WorkerSettings
  private readonly mailroom: Mailroom = new Mailroom(this)
  private readonly poller: Poller
  private readonly id: string = `heddle-${Math.random()}`
  private starting: boolean = true
  private startFailure: StartFailed | undefined = undefined
  private expiryIsDue: boolean = false

  constructor(
    name: string,
    admission: Settings,
    settings: WorkerSettings,
    routes: ReadonlyArray<Route>,
    host: Host,
    context: Context.Context<never>
  ) {
    super(name, admission, context, host.now)
    this.kind = host.isolated ? "processes" : "threads"
    this.host = host
    this.routes = routes
    this.settings = settings
    this.dispatcher = new Dispatcher(host)
    const { words } = this.dispatcher
    this.crew = this.dispatcher.recipients = new Crew(host, words, settings, this)
    this.poller = new Poller(host, words, this)
    this.reaper = new Reaper(host, words, this.crew, {
      killed: (call) => this.reportKill(call),
      changed: () => this.proceed()
    })
  }

  get retireWithin(): number {
    return this.admission.settings.drain + this.admission.settings.grace
  }

  get expectsMail(): boolean {
    const closing = !this.admission.open && this.crew.workers.length > 0 && !this.abandoned
    return this.admission.running.size > 0 || this.broadcasts.pending.size > 0 || this.starting || closing
  }

  /** Every worker needs a processor for a broadcast, and a process's mail comes only through the event loop. */
  get mayPoll(): boolean {
    return !this.host.isolated && this.broadcasts.pending.size === 0 && this.wakeBelow === ALWAYS_WAKE
  }

  /** With a queue of short jobs, the workers lose nothing if the host reads their results several at a time. */
  get wakeBelow(): number {
    const { queue, running } = this.admission
    if (queue.size <= 3 * running.size || this.host.isolated) return ALWAYS_WAKE
    const { batch, route } = running.first as Call
    return !route.isTiny && route.pace.millis < SHORT_MILLIS && batch === undefined ? 2 * running.size : ALWAYS_WAKE
  }

  submit(call: Call): void {
    const { admission } = this
    if (admission.full) this.mailroom.read()
    if (call.deadline !== undefined && admission.queue.size > 0) admission.shed()
    admission.submit(call)
    if (call.captured !== undefined && call.state === RUNNING && !this.host.isolated) this.awaitFetch(call)
    this.proceed()
  }

  /** The caller has been interrupted. The Effect ends when no thread works on the call any more. */
  cancel(call: Call): Effect.Effect<void> {
    // All in one step: a fiber may yield between two, and the task may end meanwhile.
    return Effect.callback((resume) => {
      if (call.state === SETTLED) return resume(Effect.asVoid(call.failure) as Effect.Effect<void>)
      if (call.withdraw()) {
        this.admission.settle(call, this.admission.interruption(call, false))
        this.proceed()
        return resume(Effect.void)
      }
      call.resume = () => resume(Effect.void)
      this.stop(call)
    })
  }

  /** No worker has the call any more. With no `exit`, it was stopped. */
  finish(call: Call, exit: AnyExit | undefined, timing?: Timing): void {
    if (call.state === SETTLED) return
    const { admission } = this
    const settled = call.stopping ? undefined : call.loss ? lost(call.route, call.loss) : exit
    const outcome =
      settled === undefined ? admission.interruption(call, true) : settled._tag === "Success" ? "completed" : "failed"
    const items = outcome === "completed" ? timing!.count : 1
    if (call.weight > 0 && timing !== undefined) admission.time(call, outcome, timing.startedAt, timing.endedAt, items)
    if (items > 1) admission.countBatched(items - 1)
    this.dispatcher.release(call)
    call.deliver(settled ?? Exit.failCause(Cause.interrupt()))
    admission.settle(call, outcome)
    if (call.stopping || call.loss) this.reaper.forget(call)
  }

  /** A worker found that the call's deadline had passed, and did not start it. */
  expire(call: Call): void {
    this.dispatcher.release(call)
    call.refuse("expired")
    this.admission.settle(call, "expired")
    this.reaper.forget(call)
  }

  proceed(): void {
    const { admission, broadcasts, crew } = this
    const forCalls = admission.open ? admission.workers.count : admission.drained ? 0 : Math.max(1, crew.wanted)
    const wanted = forCalls || Math.min(1, broadcasts.pending.size)
    if (wanted !== crew.wanted || crew.unsettled) crew.staff(wanted)
    if (crew.hasOutage && failUnservable(this)) return this.proceed()
    this.dispatcher.refill()
    if (this.host.isolated) feedProcesses(this)
    if (admission.workers.canExpire && !this.expiryIsDue && !this.starting) this.planExpiry()
    if (this.starting) this.noteStart()
    this.agenda.run()
    if (admission.drained && crew.workers.length === 0 && broadcasts.pending.size === 0) this.terminated.open()
    this.poller.update()
  }

  hasMail(): boolean {
    return this.mailroom.hasMail()
  }

  handleMail(): void {
    this.mailroom.read(MAIL_PER_PASS)
    this.proceed()
  }

  interruptRunning(): void {
    for (const call of this.dispatcher.onBoard()) this.stop(call)
  }

  unfinished(): Array<string> {
    const calls = this.dispatcher.onBoard().map((call) => `task "${call.route.name}"`)
    const stuck = this.crew.workers
      .filter((worker) => worker.phase === "stuck")
      .map((worker) => `task "${worker.killedFor}" in a native call`)
    const slow = calls.length > 0 ? [] : this.crew.workers.filter((worker) => !worker.isGone)
    return [...calls, ...stuck, ...slow.map((worker) => `a worker that is ${worker.phase}`)]
  }

  override abandon(): void {
    this.mailroom.read()
    this.abandoned = true
    for (const worker of this.crew.workers) {
      this.crew.kill(worker, { reason: "killed", detail: "the pool was closed" })
      this.broadcasts.excuse(worker)
    }
    this.broadcasts.failUnassigned(() => Exit.interrupt())
    for (const call of this.dispatcher.onBoard()) this.finish(call, undefined)
    this.proceed()
  }

  override resized(size: Size): Settings {
    return checkSize(super.resized(size))
  }

  override stats(): WorkerStats {
    return { ...super.stats(), ...snapshotOfWorkers(this) }
  }

  initFor(seat: number, lane: number): Omit<Init, "mailbox"> {
    const { data, forceHandoffs, mostHeap, mostTasks } = this.settings
    return {
      pool: this.name,
      poolId: this.id,
      signature: signatureOf(this.routes),
      board: this.host.isolated ? undefined : this.dispatcher.buffer,
      level: logLevels.indexOf(Context.get(this.context, References.MinimumLogLevel)),
      ...this.broadcasts.forNewWorker(),
      seat,
      lane,
      data,
      forceHandoffs,
      mostHeap,
      mostTasks
    }
  }

  hired(worker: Worker): void {
    this.broadcasts.enlist(worker)
  }

  mail(): void {
    this.poller.wake()
  }

  changed(): void {
    this.proceed()
  }

  bury(worker: Worker, loss: Loss, vacated: () => void): void {
    this.mailroom.read()
    bury(this, worker, loss, vacated)
  }

  startFailed({ cause, detail }: Loss): void {
    const error = new StartFailed({ executor: this.name, url: this.settings.url, problem: detail, cause })
    if (this.starting) this.startFailure ??= error
    else if (this.admission.open)
      this.log("Error", "a worker failed to start, and will be tried again", Cause.fail(error))
  }

  stuck({ killedFor, readyAt }: Worker): void {
    // A worker that never started has been reported as that.
    if (readyAt === Infinity) return
    const where = killedFor === undefined ? "" : ` in task "${killedFor}"`
    const message = this.host.isolated
      ? `a process that was killed${where} has not ended, and has been replaced`
      : `a thread is stuck in a native call${where} and has been replaced. Use isolation: "process" for such tasks`
    this.log("Warn", message)
  }

  log(level: LogLevel.Severity, message: string, cause: Cause.Cause<unknown> = Cause.empty): void {
    Effect.runForkWith(this.context)(Effect.logWithLevel(level)(`Pool "${this.name}": ${message}`, cause))
  }

  /** A free worker is about to ask for the payload, and would otherwise wait for whatever the host does next. */
  private awaitFetch(call: Call): void {
    const until = this.now() + FETCH_MILLIS
    while (call.captured !== undefined && this.now() < until) this.mailroom.read(1)
  }

  private stop(call: Call): void {
    call.stopping = true
    this.reaper.stop(call)
  }

  private reportKill({ route }: Call): void {
    this.log(
      "Warn",
      `task "${route.name}" was still running ${route.killAfter} ms after it was cancelled, so its worker is being ` +
        "replaced. Call cx.checkpoint() in its long loops, or pass cx.signal to what it awaits"
    )
  }

  private noteStart(): void {
    const { workers } = this.crew
    if (this.startFailure === undefined && this.admission.open && workers.some((worker) => worker.phase === "starting"))
      return
    this.starting = false
    for (const worker of workers)
      if (worker.phase === "starting") this.crew.kill(worker, { reason: "killed", detail: "the pool did not start" })
    const exit = this.startFailure === undefined ? Exit.void : Exit.fail(this.startFailure)
    this.agenda.add({ advance: () => Deferred.doneUnsafe(this.started, exit) })
    this.planExpiry()
  }

  private planExpiry(): void {
    if (!this.admission.workers.canExpire) return
    this.expiryIsDue = true
    this.host.timer(Math.min(1000, Math.max(1, this.admission.settings.keepAlive / 4)), () => {
      this.expiryIsDue = false
      this.admission.workers.expire()
      this.proceed()
    })
  }
}
