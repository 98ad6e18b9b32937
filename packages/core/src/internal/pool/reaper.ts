/** The last step of cancellation: watches the jobs that have been told to stop, and kills a worker that will not. */
import type { Host } from "../platform.ts"
import { compareExchange, load } from "../transport/atomics.ts"
import * as L from "../transport/layout.ts"
import { stopJob } from "../transport/offers.ts"
import type { Call } from "./call.ts"
import type { Crew } from "./crew.ts"
import type { Worker } from "./worker.ts"

const TICK_MILLIS = 10
/** A late tick means that the machine or the host was busy, which is not the task's fault. */
const LONGEST_TICK_MILLIS = 50

export class Reaper {
  kills: number = 0
  /** Each call with what to do once no worker is in it, for those whose own worker is no longer there to say so. */
  private readonly watched: Map<Call, Array<() => void>> = new Map()
  private lastTick: number = 0
  private ticking: boolean = false
  private readonly host: Host
  private readonly words: Int32Array
  private readonly crew: Crew
  private readonly events: { readonly killed: (call: Call) => void; readonly changed: () => void }

  constructor(host: Host, words: Int32Array, crew: Crew, events: Reaper["events"]) {
    this.host = host
    this.words = words
    this.crew = crew
    this.events = events
  }

  /** Tells every worker in `call` to stop. `whenEmpty` runs once they all have. */
  stop(call: Call, whenEmpty?: () => void): void {
    stopJob(this.words, call.entry)
    const waiting = this.watched.get(call) ?? []
    this.watched.set(call, whenEmpty ? [...waiting, whenEmpty] : waiting)
    this.watch(call, 0)
    if (this.ticking) return
    this.ticking = true
    this.lastTick = this.host.now()
    this.host.timer(TICK_MILLIS, this.tick)
  }

  /** The call has ended. */
  forget(call: Call): void {
    const waiting = this.watched.get(call)
    this.watched.delete(call)
    for (const task of waiting ?? []) task()
  }

  private readonly tick = (): void => {
    const now = this.host.now()
    const elapsed = Math.min(now - this.lastTick, LONGEST_TICK_MILLIS)
    this.lastTick = now
    for (const call of this.watched.keys()) this.watch(call, elapsed)
    this.ticking = this.watched.size > 0
    if (this.ticking) this.host.timer(TICK_MILLIS, this.tick)
    this.events.changed()
  }

  private watch(call: Call, elapsed: number): void {
    const workers = this.crew.workers.filter((worker) => worker.job === call.entry)
    for (const worker of workers) this.press(worker, call, elapsed)
    if (workers.length === 0 && call.orphaned) this.forget(call)
  }

  private press(worker: Worker, call: Call, elapsed: number): void {
    const seat = L.seatAt(worker.seat)
    const { entry, route } = call
    const order = {
      entry,
      live: L.slotAt(entry) + L.LIVE,
      attention: seat + L.ATTENTION,
      bell: seat + L.BELL,
      shield: seat + L.SHIELD
    }
    worker.link.stopJob?.(order)
    if (worker.overdueIn !== entry) worker.overdue = 0
    else if (load(this.words, seat + L.SHIELD) === 0) worker.overdue += elapsed
    worker.overdueIn = entry
    // Races with the end of the job, so that a worker that has gone on to another is spared.
    if (worker.overdue < route.killAfter || compareExchange(this.words, seat + L.JOB, entry, L.CONDEMNED) !== entry)
      return
    worker.killedIn = entry
    worker.killedFor = route.name
    this.kills++
    this.crew.kill(worker, { reason: "killed", detail: "its worker was killed" })
    this.events.killed(call)
  }
}
