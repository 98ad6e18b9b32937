import * as Cause from "effect/Cause"
import * as Context from "effect/Context"
import * as Exit from "effect/Exit"
import { packCause } from "../codec/cause.ts"
import type { Memory } from "../codec/format.ts"
import { CLONED, UNCHANGED } from "../codec/writer.ts"
import { Cells } from "../forkjoin/cells.ts"
import { Exchange, type Surroundings } from "../forkjoin/exchange.ts"
import { judgeStolen, lostWrite, startStolen } from "../forkjoin/guard.ts"
import type { Guest } from "../platform.ts"
import { cannotCross, InitialData, type Route } from "../task.ts"
import { exchange, store } from "../transport/atomics.ts"
import * as L from "../transport/layout.ts"
import * as Offers from "../transport/offers.ts"
import type { Init } from "../transport/protocol.ts"
import { Activity, Job, type Station } from "./activity.ts"
import type { Reporter } from "./reporter.ts"
import { type Done, TaskRuntime } from "./runtime.ts"
import { Shield } from "./shield.ts"

/** What one thread is working on: the activities of one job at a time, whether it claimed the job or helps with it. */
export class Desk implements Station, Surroundings {
  readonly board: Memory
  readonly words: Int32Array
  readonly seat: number
  readonly lane: number
  readonly now: () => number
  readonly routes: ReadonlyArray<Route>
  readonly initialData: unknown
  readonly forceHandoffs: boolean
  readonly cells: Cells
  readonly peers: Exchange
  readonly activities: Array<Activity> = []
  /** The job that the thread is taken up with. */
  job: Job | undefined = undefined
  /** The host has decided to kill this thread, so it must not begin anything. */
  condemned: boolean = false
  /** Called when a job that had suspended is over. */
  onFree: () => void = () => {}
  private lastHelped: WeakRef<Job> | undefined = undefined
  private readonly warned: Set<Route> = new Set()
  private readonly guest: Guest
  private readonly reporter: Reporter
  private readonly shielding: Shield
  private readonly runtime: TaskRuntime

  constructor(
    guest: Guest,
    init: Init,
    board: Memory,
    routes: ReadonlyArray<Route>,
    reporter: Reporter,
    services: Context.Context<never>
  ) {
    this.guest = guest
    this.board = board
    this.words = board.words
    this.seat = init.seat
    this.lane = init.lane
    this.now = guest.now
    this.routes = routes
    this.initialData = Context.get(services, InitialData)
    this.forceHandoffs = init.forceHandoffs
    this.reporter = reporter
    this.cells = new Cells(guest, board, init.poolId, init.seat)
    this.peers = new Exchange(this)
    this.shielding = new Shield(this.words, L.seatAt(init.seat) + L.SHIELD)
    this.runtime = new TaskRuntime(services, this.peers, this.shielding)
  }

  readJob(entry: number): Job {
    const slot = L.slotAt(entry)
    const job = new Job(entry, this.routes[this.words[slot + L.TASK]])
    job.serial = this.words[slot + L.SERIAL]
    job.flags = this.words[slot + L.FLAGS]
    job.level = this.words[slot + L.LEVEL]
    if (job.flags & L.HAS_DEADLINE) job.deadline = this.board.view.getFloat64((slot + L.DEADLINE) * 4, true)
    return job
  }

  take(job: Job): void {
    this.job = job
    // Pairs with `stopJob`: either the host sees this and raises attention, or the next `isLive` here is false.
    store(this.words, L.seatAt(this.seat) + L.JOB, job.entry)
    this.guest.markOwner(job.entry)
  }

  release(): void {
    this.job = undefined
    this.shielding.reset()
    // Races with the host's decision to kill, so that it never kills a thread that has gone on to another job.
    if (exchange(this.words, L.seatAt(this.seat) + L.JOB, 0) === L.CONDEMNED) this.condemned = true
  }

  /** As `TaskRuntime.perform`, with the activity listed for as long as it runs. */
  perform(
    activity: Activity,
    start: (input: any, cx: Activity) => unknown,
    input: unknown,
    done: Done
  ): Exit.Exit<unknown, unknown> | undefined {
    this.activities.push(activity)
    const resume: Done = (later) => done(this.ended(activity, later))
    const exit = this.guest.isolate(() => this.runtime.perform(activity, start, input, resume))
    return exit && this.ended(activity, exit)
  }

  serve(ref: number, blocked: boolean): void {
    const cell = L.cellAt(ref)
    const entry = this.words[cell + L.CELL_JOB]
    const route = this.routes[this.words[cell + L.CELL_TASK]]
    const began = this.now()
    if (this.job === undefined) this.take(this.jobToHelp(entry))
    const activity = new Activity(this, this.job!, route, ref)
    const close = (state: number): void => {
      this.words[cell + L.CELL_RAN] = Math.min(1e9, (this.now() - began) * 1000)
      this.reporter.flush()
      if (blocked || this.activities.length === 0) this.peers.windDown()
      Offers.closeCell(this.words, ref, state)
      if (this.activities.length === 0) this.release()
    }
    if (!Offers.isLive(this.words, entry)) return close(Offers.ABORTED)
    // Anything else may suspend, and the thread cannot return to its event loop from inside a join.
    if (blocked && !activity.failsFast) return close(Offers.DECLINED)
    this.words[L.seatAt(this.seat) + L.STEALS]++

    let isPart = false
    const start = (): unknown => {
      const [part, work] = this.cells.get(ref) as [boolean, unknown]
      isPart = part
      return startStolen(activity, part, work)
    }
    const exit = this.perform(activity, start, undefined, (later) => {
      close(this.reply(activity, later, isPart))
      if (this.job === undefined) this.onFree()
    })
    if (exit !== undefined) close(this.reply(activity, exit, isPart))
  }

  shield(change: 1 | -1): void {
    this.shielding.wait(change)
  }

  progress(job: Job, amount: number, total: number | undefined): void {
    this.reporter.progress(job, amount, total)
  }

  warn({ job, route }: Activity, problem: string, remedy = "Use plain data, or declare a schema for it"): void {
    if (this.warned.has(route)) return
    this.warned.add(route)
    this.reporter.log(job.entry, "Warn", route.defect(`${problem}, so the job stays on one thread. ${remedy}`).message)
  }

  private ended(activity: Activity, exit: Exit.Exit<unknown, unknown>): Exit.Exit<unknown, unknown> {
    if (this.activities.at(-1) === activity) this.activities.pop()
    else this.activities.splice(this.activities.indexOf(activity), 1)
    return exit
  }

  private jobToHelp(entry: number): Job {
    const last = this.lastHelped?.deref()
    if (last?.entry === entry && last.serial === this.words[L.slotAt(entry) + L.SERIAL]) return last
    const job = this.readJob(entry)
    this.lastHelped = job.route.definition.kind === "pipeline" ? new WeakRef(job) : undefined
    return job
  }

  /** Puts a stolen fork's outcome in its cell, and returns the cell's new state. */
  private reply(activity: Activity, exit: Exit.Exit<unknown, unknown>, isPart: boolean): number {
    const { failsFast, job, ref, route } = activity
    let cause: Cause.Cause<unknown>
    const verdict = Exit.isSuccess(exit) && judgeStolen(activity, exit.value)
    if (Exit.isFailure(exit)) {
      cause = exit.cause
    } else if (verdict === "fail") {
      cause = Cause.die(lostWrite(route))
    } else if (verdict === "rerun") {
      this.warn(activity, "a fork writes to its payload", "Work on a copy, or in shared memory")
      return Offers.RETURNED
    } else {
      try {
        const value = isPart ? exit.value : route.success.encodeFork(exit.value)
        this.cells.put(ref, L.ownerOf(ref), value, failsFast ? UNCHANGED : CLONED)
        return Offers.VALUE
      } catch (problem) {
        cause = Cause.die(cannotCross(route, "result", problem))
        // A pure fork can simply be run again by its owner.
        if (failsFast) this.warn(activity, `a fork's value cannot be sent to another thread (${String(problem)})`)
        if (failsFast) return Offers.RETURNED
      }
    }
    if (activity.halted && activity.failure === undefined) return Offers.ABORTED
    this.cells.put(ref, L.ownerOf(ref), packCause(cause, route), CLONED)
    if (failsFast && job.route === route && !Offers.isCancelled(this.words, ref)) Offers.stopJob(this.words, job.entry)
    return Offers.FAILED
  }
}
