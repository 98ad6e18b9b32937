/**
 * Keeps a worker from taking jobs faster than it could compute them. One that waits first looks free until its wait is
 * over, and by then it would have left the queue, where tenants, priorities and shedding decide.
 *
 * Each job books the time that its task usually computes for after a wait, and bookings run out in real time: a leaky
 * bucket. So a worker comes to hold about 1 + waiting ÷ computing jobs, and none of them can keep it shut by waiting.
 */
import type { JobId } from "../base/ids.ts"
import { MovingAverage } from "../base/movingAverage.ts"
import type { Route } from "../task/route.ts"

/** Less than this is not worth a timer, and no sign that a job computes or that a thread has been idle. */
const GRAIN_MILLIS = 1
/** So much may be booked besides the latest job, which the worker needs in order to have one ready when another ends. */
const SLACK_MILLIS = 5
/** No job books more, in case it is unlike the earlier ones of its task. */
const MAX_MILLIS = 1000
/** The nth job that a worker holds books 1/n of this, if none of its task has ended yet. Tasks may only wait. */
const GUESS_MILLIS = 32
/** Jobs that start together go on together, and leave the worker with nothing to compute while the next ones wait. */
const STAGGER_MILLIS = 3
const STAGGER_SHARE = 1 / 4

/** A thread that has been idle for this many of a job's usual waits can no longer go by what its task did before. */
const STALE_WAITS = 2

/** What the jobs of one task have lately done. */
interface Usual {
  readonly burst: MovingAverage
  readonly wait: MovingAverage
}

interface Booking {
  readonly route: Route
  readonly begunAt: number
  millis: number
  /** The thread's idle time at which `millis` is no longer believed. A guess, or a trifle, never is stale. */
  staleAt: number
  /** How long the job has computed since the thread was last idle, and the most that this has been. */
  burst: number
  longestBurst: number
  /** The thread's idle time when the job last ran. */
  idleMillis: number
  /** When it last ran. */
  leftAt: number
  waited: number
}

export class Pacer {
  private readonly now: () => number
  private readonly bookings: Map<JobId, Booking> = new Map()
  private readonly usuals: Map<Route, Usual> = new Map()
  private bookedUntil: number = 0
  private latestMillis: number = 0
  private latestAt: number = 0
  private running: Booking | undefined = undefined
  private switchedAt: number = 0
  private idleMillis: number = 0

  constructor(now: () => number) {
    this.now = now
  }

  /** How long the worker must wait before it takes a job beside those that it holds. */
  delayAt(time: number): number {
    const { bookedUntil, latestAt, latestMillis } = this
    const stagger = Math.min(STAGGER_MILLIS, latestMillis * STAGGER_SHARE)
    const delay = Math.max(bookedUntil - latestMillis - SLACK_MILLIS, latestAt + stagger) - time
    if (delay < GRAIN_MILLIS) return 0
    let untilStale = Infinity
    for (const { route, staleAt } of this.bookings.values()) {
      const left = staleAt - this.idleAt(time)
      if (left < GRAIN_MILLIS) return (this.startAfresh(route, time), 0)
      if (left < untilStale) untilStale = left
    }
    return Math.min(delay, untilStale)
  }

  onBegin(jobId: JobId, route: Route, time: number): void {
    const usual = this.usuals.get(route)
    const millis = usual?.burst.millis ?? GUESS_MILLIS / (this.bookings.size + 1)
    const staleAt = this.staleAtFor(usual, time)
    this.bookedUntil = (this.bookings.size === 0 ? time : Math.max(time, this.bookedUntil)) + millis
    this.latestMillis = millis
    this.latestAt = time
    this.bookings.set(jobId, {
      route,
      begunAt: time,
      millis,
      staleAt,
      burst: 0,
      longestBurst: 0,
      idleMillis: 0,
      leftAt: time,
      waited: 0
    })
  }

  /** The job has begun its first wait. */
  onUnmount(jobId: JobId): void {
    this.bookings.get(jobId)!.leftAt = this.now()
  }

  /** How long the job has left the thread to others, in the waits that are over. */
  waitedBy(jobId: JobId): number {
    return this.bookings.get(jobId)?.waited ?? 0
  }

  /** This job goes on after a wait. With 0, none does. */
  onSwitch(jobId: JobId): void {
    const { running } = this
    if (running === undefined && jobId === 0) return
    const time = this.now()
    if (running === undefined) this.idleMillis += time - this.switchedAt
    else {
      running.longestBurst = Math.max(running.longestBurst, (running.burst += time - this.switchedAt))
      running.idleMillis = this.idleMillis
      running.leftAt = time
    }
    this.switchedAt = time
    const next = (this.running = jobId === 0 ? undefined : this.bookings.get(jobId))
    if (next === undefined) return
    next.waited += time - next.leftAt
    if (this.idleMillis - next.idleMillis >= GRAIN_MILLIS) next.burst = 0
  }

  /** Call it once the job is no longer running. Returns whether it had computed for long after a wait. */
  onEnd(jobId: JobId): boolean {
    const booking = this.bookings.get(jobId)
    if (booking === undefined) return false
    this.bookings.delete(jobId)
    const known = this.usuals.get(booking.route)
    const usual = known ?? { burst: new MovingAverage(), wait: new MovingAverage() }
    usual.burst.record(Math.min(booking.longestBurst, MAX_MILLIS))
    usual.wait.record(Math.max(0, this.switchedAt - booking.begunAt - booking.longestBurst))
    this.bookedUntil -= Math.max(0, booking.millis - booking.longestBurst)
    if (known === undefined) this.learn(booking.route, usual)
    return booking.longestBurst >= GRAIN_MILLIS
  }

  /** Replaces the guesses too. Otherwise a worker that has taken too many would take another for each that ends. */
  private learn(route: Route, usual: Usual): void {
    this.usuals.set(route, usual)
    for (const booking of this.bookings.values()) {
      if (booking.route !== route) continue
      this.bookedUntil += usual.burst.millis - booking.millis
      booking.millis = usual.burst.millis
      booking.staleAt = this.staleAtFor(usual, this.switchedAt)
    }
  }

  private staleAtFor(usual: Usual | undefined, time: number): number {
    if (usual === undefined || usual.burst.millis < GRAIN_MILLIS) return Infinity
    return this.idleAt(time) + STALE_WAITS * usual.wait.millis + SLACK_MILLIS
  }

  private idleAt(time: number): number {
    return this.idleMillis + (this.running === undefined ? time - this.switchedAt : 0)
  }

  /** The task's jobs may be waiting for those that have yet to be taken. */
  private startAfresh(route: Route, time: number): void {
    this.usuals.delete(route)
    for (const booking of this.bookings.values()) Object.assign(booking, { millis: 0, staleAt: Infinity })
    this.bookedUntil = time
    this.latestMillis = 0
  }
}
