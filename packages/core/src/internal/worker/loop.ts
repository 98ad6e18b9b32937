import * as Exit from "effect/Exit"
import { packCause } from "../codec/cause.ts"
import type { Guest } from "../platform.ts"
import { DOZED, Idler, PARKED } from "../transport/idle.ts"
import { hasSharedJob } from "../transport/lanes.ts"
import * as L from "../transport/layout.ts"
import { startDeciding, stopDeciding } from "../transport/offers.ts"
import * as P from "../transport/protocol.ts"
import { listen, wakeOne } from "../transport/sleep.ts"
import { runBroadcast } from "./broadcast.ts"
import type { Desk } from "./desk.ts"
import type { Reporter } from "./reporter.ts"
import type { Runner } from "./runner.ts"

/** A busy worker lets its timers, I/O and messages run this often. */
const SLICE_MILLIS = 1

/** Decides what a worker does next: obey the host, claim a job, help with one, or rest. */
export class Loop {
  private readonly guest: Guest
  private readonly init: P.Init
  private readonly desk: Desk
  private readonly runner: Runner
  private readonly reporter: Reporter
  private readonly retire: () => void
  /** Absent in a process, which is sent its jobs. */
  private readonly idler: Idler | undefined
  private readonly orders: Array<P.Command>
  private state: "turning" | "deferred" | "parked" | "suspended" | "retired" = "suspended"
  private sliceEnd: number = 0
  private inBurst: boolean = false
  private announced: boolean = false

  constructor(guest: Guest, init: P.Init, desk: Desk, runner: Runner, reporter: Reporter, retire: () => void) {
    this.guest = guest
    this.init = init
    this.desk = desk
    this.runner = runner
    this.reporter = reporter
    this.retire = retire
    this.idler = init.board && new Idler(desk.words, init.seat, init.lane, guest.now)
    this.orders = init.replay.map((broadcast) => ({ type: "broadcast", ...broadcast }))
  }

  start(): void {
    this.desk.onFree = () => this.wake()
    listen(this.desk.words, this.init.seat, () => (this.desk.job === undefined ? this.wake() : this.desk.peers.stir()))
    this.guest.onMessage((command) => this.obey(command as P.Command))
    this.wake()
  }

  private obey(command: P.Command): void {
    if (command.type === "payload") this.runner.receive(command.packet)
    else if (command.type === "credit") this.runner.credit(command.entry, command.credit)
    else if (command.type === "input") this.runner.input(command.entry, command.count, command.packet)
    else this.orders.push(command)
    this.wake()
  }

  private wake(): void {
    if (this.state === "parked") {
      this.sliceEnd = this.guest.now() + SLICE_MILLIS
      this.turn(this.idler!.rise(true))
    } else if (this.state === "suspended") {
      this.turn(0)
    }
  }

  /** `offered` is a fork that this thread has taken and must run first. */
  private turn(offered: number): void {
    const { desk, idler, runner } = this
    this.state = "turning"
    runner.time = this.guest.now()
    for (;;) {
      if (offered !== 0) this.help(offered)
      offered = 0
      if (desk.job !== undefined || desk.condemned) break
      if (runner.time > this.sliceEnd) return this.yieldTurn()
      if (runner.spent) return this.leave()
      if (this.orders.length > 0) {
        this.carryOut(this.orders.shift()!)
        if (this.state !== "turning") return
        continue
      }
      if (!this.announced) this.announce()
      if (idler === undefined) break
      const entry = idler.claim()
      if (entry !== 0) {
        this.run(entry)
        continue
      }
      const rested = idler.rest(runner.time, this.inBurst)
      if (rested === PARKED) return this.park()
      offered = idler.rise(false)
      runner.time = this.guest.now()
      if (rested === DOZED) desk.cells.dropStale()
    }
    this.state = "suspended"
    stopDeciding(desk.words, this.init.seat)
  }

  private announce(): void {
    this.announced = true
    startDeciding(this.desk.words, this.init.seat)
    this.reporter.say(P.READY, 0)
  }

  private run(entry: number): void {
    stopDeciding(this.desk.words, this.init.seat)
    const job = this.desk.readJob(entry)
    this.idler!.foundWork(this.runner.time)
    const isTiny = job.route.isTiny && (job.flags & L.BATCH) === 0
    this.inBurst = isTiny && (job.flags & L.BURST) !== 0
    this.passOn(isTiny)
    this.runner.begin(job)
  }

  private help(ref: number): void {
    this.idler!.foundWork(this.runner.time)
    this.passOn(false)
    this.desk.serve(ref, false)
    this.runner.time = this.guest.now()
  }

  /** The host may have woken nobody else because this worker was looking. */
  private passOn(canWait: boolean): void {
    if (this.idler !== undefined && hasSharedJob(this.desk.words)) wakeOne(this.desk.words, canWait)
  }

  private park(): void {
    this.state = "parked"
    this.desk.cells.dropStale()
  }

  /** Timers may run for long, so jobs that are queued meanwhile are not left waiting for this worker. */
  private yieldTurn(): void {
    this.state = "deferred"
    this.passOn(true)
    // One that is not yet ready, or has orders, or is about to retire, must not be given a fork.
    if (this.announced && this.orders.length === 0 && !this.runner.spent) this.idler?.stepOut()
    else stopDeciding(this.desk.words, this.init.seat)
    this.guest.defer(() => {
      this.sliceEnd = this.guest.now() + SLICE_MILLIS
      this.turn(this.idler?.rise(false) ?? 0)
    })
  }

  private leave(): void {
    this.state = "retired"
    stopDeciding(this.desk.words, this.init.seat)
    this.passOn(false)
    this.retire()
  }

  private carryOut(order: P.Command): void {
    stopDeciding(this.desk.words, this.init.seat)
    this.passOn(false)
    if (order.type === "job") {
      this.desk.words.set(order.slot, L.slotAt(order.entry))
      this.runner.begin(this.desk.readJob(order.entry), order.packet)
    } else if (order.type === "broadcast") {
      this.broadcast(order)
    } else {
      this.reporter.say(P.RETIRING, 0)
      this.leave()
    }
  }

  private broadcast(order: P.Broadcast): void {
    this.reporter.say(P.BROADCAST_STARTED, 0, order.id)
    runBroadcast(this.guest, this.init, this.desk, order, (exit) => {
      const failure = Exit.isFailure(exit)
        ? packCause(exit.cause, this.desk.routes[order.task], this.guest.isolated)
        : undefined
      this.desk.peers.windDown()
      this.reporter.flush()
      this.reporter.say(P.BROADCAST_ENDED, 0, [order.id, failure])
      this.wake()
    })
  }
}
