import type * as Tracer from "effect/Tracer"
import type { Host, Link, Loss } from "../platform.ts"
import { load, store } from "../transport/atomics.ts"
import { Idler } from "../transport/idle.ts"
import * as L from "../transport/layout.ts"
import { Inbox, type Letter } from "../transport/mail.ts"
import { isLive } from "../transport/offers.ts"
import type { Command, Init } from "../transport/protocol.ts"
import { giveReceipt } from "../transport/quota.ts"
import { Receipts } from "./receipts.ts"

/** `stuck` is killed but not yet ended; the pool has already gone on without it. */
export type Phase = "starting" | "ready" | "retiring" | "stuck" | "ended"

/** A timer that fell due while the host was busy fires before the news that would have cancelled it is read. */
const NEWS_MILLIS = 20

export interface WorkerEvents {
  readonly mail: () => void
  readonly broken: (worker: Worker, loss: Loss) => void
  readonly ended: (worker: Worker, loss: Loss) => void
}

/** The host's record of one thread or process. */
export class Worker {
  readonly seat: number
  /** Its place in the pool, which its successors inherit along with its keys. */
  readonly position: number
  readonly inbox: Inbox
  readonly link: Link
  readonly receipts: Receipts
  /** Claims jobs on behalf of a process. */
  readonly proxy: Idler | undefined
  readonly spans: Map<string, Tracer.Span> = new Map()
  phase: Phase = "starting"
  readyAt: number = Infinity
  askedToRetire: boolean = false
  /** It was asked to retire because the pool had shrunk. */
  surplus: boolean = false
  killed: boolean = false
  /** Nothing on the board refers to its seat any more. */
  vacated: boolean = false
  /** Why it is ending, if the host knows better than its exit code. */
  verdict: Loss | undefined = undefined
  /** The job that it was killed in, and the name of its task. */
  killedIn: number = 0
  killedFor: string | undefined = undefined
  /** The broadcast that it is running; 0 for none. */
  broadcasting: number = 0
  /** How long it has gone on with the cancelled job `overdueIn`, not counting time under its shield. */
  overdue: number = 0
  overdueIn: number = 0
  private cancelTimer: (() => void) | undefined = undefined
  private readonly host: Host
  private readonly words: Int32Array

  constructor(host: Host, words: Int32Array, init: Omit<Init, "mailbox">, events: WorkerEvents) {
    this.host = host
    this.words = words
    this.seat = init.seat
    this.position = init.lane - L.SHARED_LANES
    this.inbox = new Inbox(host, !host.isolated, () => this.link.receive())
    this.receipts = new Receipts(host, this)
    this.proxy = host.isolated ? new Idler(words, init.seat, init.lane, host.now) : undefined
    store(words, L.SEATS_USED, Math.max(words[L.SEATS_USED], init.seat + 1))
    store(words, L.seatAt(init.seat) + L.BELL, L.COUNTER_ORIGIN)
    this.job = 0
    this.link = host.spawn({ ...init, mailbox: this.inbox.mailbox } satisfies Init, {
      message: (letter) => {
        this.inbox.deliver(letter as Letter)
        events.mail()
      },
      broken: (loss) => events.broken(this, loss),
      ended: (loss) => events.ended(this, this.verdict ?? loss),
      shielded: (shielded) => store(words, L.seatAt(init.seat) + L.SHIELD, shielded ? 1 : 0)
    })
  }

  /** The entry of the job that it works on; 0 for none. */
  get job(): number {
    const job = load(this.words, L.seatAt(this.seat) + L.JOB)
    return job === L.CONDEMNED ? this.killedIn : job
  }

  set job(entry: number) {
    store(this.words, L.seatAt(this.seat) + L.SHIELD, 0)
    store(this.words, L.seatAt(this.seat) + L.JOB, entry)
  }

  get isStopping(): boolean {
    const { job } = this
    return job !== 0 && !isLive(this.words, job)
  }

  get isGone(): boolean {
    return this.phase === "stuck" || this.phase === "ended"
  }

  send(command: Command, transfer?: ReadonlyArray<Transferable>): void {
    this.link.post(command, transfer)
  }

  giveReceipt(weight: number): void {
    const seat = L.seatAt(this.seat)
    if (this.link.sendReceipt === undefined) giveReceipt(this.words, this.seat, weight)
    else this.link.sendReceipt({ at: seat + L.RECEIPTED, weight, bell: seat + L.BELL })
  }

  /** A worker has one timer, for whatever its phase is waiting for. */
  after(millis: number, task?: () => void): void {
    this.cancelTimer?.()
    this.cancelTimer = undefined
    if (task === undefined || millis === Infinity) return
    const { host } = this
    const cancel = (this.cancelTimer = host.timer(millis, () =>
      host.defer(() => {
        if (this.cancelTimer === cancel) this.cancelTimer = host.timer(NEWS_MILLIS, task)
      })
    ))
  }
}
