/**
 * Decides, for executors and worker pools alike, whether a task runs, waits or is refused. It is synchronous and has no
 * Effect or I/O in it: a driver reports what happened, and learns what to do through the methods of its tickets.
 */
import type { RejectReason } from "../../Errors.ts"
import type { Counts, Stats } from "../../Stats.ts"
import { Latency } from "./latency.ts"
import { Queue } from "./queue.ts"
import type { Settings } from "./settings.ts"
import { Line } from "../line.ts"
import { QUEUED, RUNNING, SETTLED, type Ticket, WAITING } from "./ticket.ts"
import { Workers } from "./workers.ts"

export type Outcome = "completed" | "failed" | "cancelled" | "timedOut" | "expired"

/** The pool counts as overloaded for this long after a task that had to queue missed its deadline. */
const OVERLOAD_MEMORY_MILLIS = 1000
/** Under overload a task needs this many typical run times in hand, because run times vary and replies take time. */
const RUN_TIMES_IN_HAND = 3

export class Admission {
  settings: Settings
  open: boolean = true
  readonly workers: Workers
  readonly queue: Queue = new Queue()
  readonly running: Line<Ticket> = new Line()
  readonly waiters: Line<Ticket> = new Line()
  private readonly latency: Latency = new Latency()
  private readonly now: () => number
  /** Running tasks with an unsettled submission to this same pool. */
  private parents: number = 0
  private lastMissAt: number = -Infinity
  private submitted: number = 0
  private callerRan: number = 0
  private readonly ended: Record<Outcome, number> = { completed: 0, failed: 0, cancelled: 0, timedOut: 0, expired: 0 }
  private readonly rejectedBy: Record<keyof Counts["rejectedBy"], number> = {
    full: 0,
    closed: 0,
    evicted: 0,
    nested: 0
  }

  constructor(settings: Settings, now: () => number) {
    this.settings = settings
    this.now = now
    this.workers = new Workers(settings, now)
  }

  get drained(): boolean {
    return !this.open && this.running.size === 0
  }

  get full(): boolean {
    return this.queue.size >= this.settings.queue && this.running.size >= this.settings.max
  }

  submit(ticket: Ticket): void {
    this.submitted++
    if (ticket.parent !== undefined && ticket.parent.children++ === 0) this.parents++
    if (!this.open) return this.refuse(ticket, "closed")
    ticket.weight = this.latency.nextWeight()
    if (ticket.weight > 0) ticket.submittedAt = this.now()
    if (ticket.deadline !== undefined) {
      ticket.budget = ticket.deadline.remaining()
      if (ticket.budget <= 0) return this.refuse(ticket, "expired")
    }
    this.workers.expire()
    if (!this.place(ticket)) this.overflow(ticket)
  }

  /** The task has ended, or has been withdrawn. */
  settle(ticket: Ticket, outcome: Outcome): void {
    const wasRunning = ticket.state === RUNNING
    this.ended[outcome]++
    if (outcome === "timedOut" || outcome === "expired") this.noteMiss()
    this.leave(ticket)
    if (wasRunning) this.passWorkerOn()
    if (this.waiters.size > 0) this.admitWaiters()
  }

  /** What to count an interrupted task as. */
  interruption(ticket: Ticket, started: boolean): Outcome {
    if (ticket.deadline === undefined || ticket.deadline.remaining() > 0) return "cancelled"
    return started ? "timedOut" : "expired"
  }

  /** Records the timings of a ticket whose `weight` is not 0. */
  time(ticket: Ticket, outcome: Outcome, startedAt: number, endedAt: number, items = 1): void {
    const runTime = (endedAt - startedAt) / items
    this.latency.record(endedAt, startedAt - ticket.submittedAt, runTime, ticket.weight * items)
    // A task that was cut short says nothing about how long one takes.
    if (outcome === "completed") ticket.pace.record(runTime)
  }

  /** Counts the tasks that shared a ticket with another and completed. */
  countBatched(items: number): void {
    this.submitted += items
    this.ended.completed += items
  }

  /** Drops the queued tasks that would start too late. For drivers whose workers take tasks without asking. */
  shed(): void {
    for (const lane of this.queue.lanes) {
      for (let ticket = lane.first; ticket !== undefined && this.isTooLate(ticket);) {
        const next = ticket.next
        if (ticket.withdraw()) this.refuse(ticket, "expired")
        ticket = next
      }
    }
    this.admitWaiters()
  }

  resize(settings: Settings): void {
    this.workers.expire()
    this.settings = settings
    this.workers.configure(settings)
    const wanted = settings.grow === "beforeQueueing" ? settings.max : settings.core
    while (this.workers.count < wanted) {
      const next = this.dequeue()
      if (next === undefined) break
      this.workers.addIdle()
      this.occupy(next)
    }
    this.admitWaiters()
  }

  /** Returns how many workers were added. */
  prestart(count: number = this.settings.core): number {
    this.workers.expire()
    const missing = this.open ? Math.max(0, count - this.workers.count) : 0
    for (let i = 0; i < missing; i++) this.workers.addIdle()
    return missing
  }

  shutdown(): void {
    this.open = false
    this.workers.dismissIdle()
    for (const waiter of this.waiters.toArray()) this.refuse(waiter, "closed")
  }

  /** Refuses every accepted task that has not started, and returns how many there were. */
  clear(): number {
    const queued = this.queue.toArray().filter((ticket) => ticket.withdraw())
    for (const ticket of queued) this.refuse(ticket, "closed")
    const assigned = this.running.toArray().filter((ticket) => ticket.withdraw())
    for (const ticket of assigned) {
      this.refuse(ticket, "closed")
      this.passWorkerOn()
    }
    return queued.length + assigned.length
  }

  counts(): Counts {
    this.workers.expire()
    const { closed, evicted, full, nested } = this.rejectedBy
    return {
      state: this.open ? "running" : this.drained ? "terminated" : "shuttingDown",
      workers: this.workers.count,
      largest: this.workers.largest,
      submitted: this.submitted,
      running: this.running.size,
      queued: this.queue.size,
      waiting: this.waiters.size,
      ...this.ended,
      rejected: full + closed + evicted + nested,
      callerRan: this.callerRan,
      rejectedBy: { full, closed, evicted, nested }
    }
  }

  stats(): Stats {
    const now = this.now()
    return {
      ...this.counts(),
      atMaxMillis: this.workers.atMaxMillis(),
      queueWait: this.latency.percentiles(now, "queueWait"),
      runTime: this.latency.percentiles(now, "runTime")
    }
  }

  /** The JDK's order: a core worker, an idle worker, the queue, an extra worker. Returns false if there is no room. */
  private place(ticket: Ticket): boolean {
    const { settings, workers } = this
    const canQueue = this.queue.size < settings.queue
    const grow =
      workers.count < settings.core ||
      (workers.idle === 0 &&
        workers.count < settings.max &&
        (!canQueue || settings.grow === "beforeQueueing" || this.parents === workers.count))
    const starts = grow || workers.idle > 0
    if (!starts && !canQueue) return false
    if (!starts && !ticket.detached && this.wouldDeadlock(ticket)) {
      this.refuse(ticket, "nested")
    } else if (this.accept(ticket)) {
      if (grow) workers.addIdle()
      if (starts) this.occupy(ticket)
      else this.enqueue(ticket)
    }
    return true
  }

  private overflow(ticket: Ticket): void {
    const policy = ticket.patient ? "wait" : this.settings.whenFull
    if (policy === "reject") return this.refuse(ticket, "full")
    if (policy === "callerRuns") {
      this.callerRan++
      this.leave(ticket)
      return ticket.runOnCaller()
    }
    if ((policy === "wait" || !ticket.detached) && this.wouldDeadlock(ticket)) return this.refuse(ticket, "nested")
    if (policy === "wait") {
      ticket.state = WAITING
      return this.waiters.push(ticket)
    }
    if (!this.accept(ticket)) return
    const oldest = this.queue.withdrawOldest()
    if (oldest !== undefined) this.refuse(oldest, "evicted")
    this.enqueue(ticket)
  }

  private wouldDeadlock(ticket: Ticket): boolean {
    return ticket.parent?.state === RUNNING && this.parents === this.running.size
  }

  private accept(ticket: Ticket): boolean {
    if (ticket.state === WAITING) this.waiters.remove(ticket)
    ticket.state = SETTLED
    const fit = ticket.accept()
    if (!fit) this.ended.failed++
    if (!fit || ticket.detached) this.releaseParent(ticket)
    return fit
  }

  private enqueue(ticket: Ticket): void {
    ticket.state = QUEUED
    this.queue.push(ticket)
  }

  private occupy(ticket: Ticket): void {
    this.workers.occupy()
    this.run(ticket)
  }

  private run(ticket: Ticket): void {
    ticket.state = RUNNING
    this.running.push(ticket)
    ticket.start()
  }

  /** A worker above `max` ends, unless all the others wait for what is queued. */
  private passWorkerOn(): void {
    const surplus = this.workers.count > this.settings.max && this.parents < this.running.size
    const next = surplus ? undefined : this.dequeue()
    if (next !== undefined) this.run(next)
    else
      this.workers.release(this.open && !surplus && (this.workers.count <= this.settings.max || this.waiters.size > 0))
  }

  private dequeue(): Ticket | undefined {
    while (this.queue.size > 0) {
      const ticket = this.queue.pick()
      if (ticket.deadline !== undefined && this.isTooLate(ticket) && ticket.withdraw()) {
        this.refuse(ticket, "expired")
      } else {
        this.queue.remove(ticket)
        return ticket
      }
    }
    return undefined
  }

  private admitWaiters(): void {
    for (let waiter = this.waiters.first; waiter !== undefined; waiter = this.waiters.first) {
      if (waiter.deadline?.remaining() === 0) this.refuse(waiter, "expired")
      else if (!this.place(waiter)) return
    }
  }

  /**
   * Under overload the head of the queue is always about to expire, so starting it finishes nothing. A task is given up
   * early only if deadlines are being missed, it has spent half its time waiting, and a newer one can use its place.
   */
  private isTooLate(ticket: Ticket): boolean {
    const remaining = ticket.deadline?.remaining() ?? Infinity
    if (remaining <= 0) return true
    const needed = Math.min(ticket.pace.millis * RUN_TIMES_IN_HAND, ticket.budget / 2)
    if (!(remaining < needed) || this.now() - this.lastMissAt > OVERLOAD_MEMORY_MILLIS) return false
    return (this.queue.lanes[ticket.lane].last!.deadline?.remaining() ?? Infinity) >= needed
  }

  private noteMiss(): void {
    if (this.queue.size > 0) this.lastMissAt = this.now()
  }

  private refuse(ticket: Ticket, reason: RejectReason): void {
    if (reason === "expired") {
      this.ended.expired++
      this.noteMiss()
    } else {
      this.rejectedBy[reason]++
    }
    this.leave(ticket)
    ticket.refuse(reason)
  }

  private leave(ticket: Ticket): void {
    if (ticket.state === RUNNING) {
      this.running.remove(ticket)
      if (ticket.children > 0) this.parents--
    } else if (ticket.state === QUEUED) {
      this.queue.remove(ticket)
    } else if (ticket.state === WAITING) {
      this.waiters.remove(ticket)
    }
    ticket.state = SETTLED
    this.releaseParent(ticket)
  }

  private releaseParent(ticket: Ticket): void {
    const parent = ticket.parent
    if (parent === undefined) return
    ticket.parent = undefined
    if (--parent.children === 0 && parent.state === RUNNING) this.parents--
  }
}
