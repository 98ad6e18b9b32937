/** All that a fake worker knows of how jobs, payloads and mail travel. It uses the shipped operations. */
import type { Command, Init } from "../../src/internal/protocol/commands.ts"
import { EVENT, RESULTS, type WorkerEvent } from "../../src/internal/protocol/events.ts"
import * as JobSlot from "../../src/internal/shm/jobSlot.ts"
import { Claimer, hasJobFor, hasSharedJob } from "../../src/internal/shm/lanes.ts"
import { NEXT_TURN, stealSlotAt } from "../../src/internal/shm/layout.ts"
import { lastAnnounced } from "../../src/internal/shm/version.ts"
import { Outbox } from "../../src/internal/shm/mailbox.ts"
import { HANDED, startWanting, stopWanting } from "../../src/internal/shm/offers.ts"
import { cancelPark, prepareToPark, wakeCountOf, wakeOne } from "../../src/internal/shm/parking.ts"
import { applyRemoteWrite, FIRST_TURN, takeTurn, turnAfter } from "../../src/internal/shm/remote.ts"
import { enterJob, leaveJob, setKillMask } from "../../src/internal/shm/workerSlot.ts"
import { Memory } from "../../src/internal/wire/format.ts"
import { Reader } from "../../src/internal/wire/reader.ts"
import { CLONED, Writer } from "../../src/internal/wire/writer.ts"

/** Others may move at each `yield`. With a condition, the worker goes on only once that holds. */
export type Steps<A = void> = Generator<(() => boolean) | void, A, void>

export class Protocol {
  isPinged: boolean = false
  isEvicted: boolean = false
  private standsBy: boolean = false
  private readonly guest: any
  private readonly init: Init
  private readonly block: Memory
  private readonly words: Int32Array
  private readonly outbox: Outbox
  private readonly claimer: Claimer
  private readonly orders: Array<any>
  private packet: any = undefined
  private lastBroadcast: number = 0

  constructor(guest: any, init: Init) {
    this.guest = guest
    this.init = init
    // A fake never forks, and allocating the steal slots for each process would take most of the time.
    this.block = new Memory(guest, init.shared?.controlBlock ?? new SharedArrayBuffer(4 * stealSlotAt(0)))
    this.words = this.block.words
    if (init.shared === undefined) this.words[NEXT_TURN] = FIRST_TURN
    this.outbox = new Outbox(guest, init.shared?.mailbox, this.words)
    this.claimer = new Claimer(this.words, init.workerSlot, init.lane)
    this.orders = init.replay.map((broadcast) => ({ type: "Broadcast", ...broadcast }))
  }

  onCommand(command: Command): void {
    if (command.type === "Tidy" || command.type === "Resume" || command.type === "FindStranded") return
    if (command.type === "Ping") return void (this.isPinged = true)
    if (command.type === "Evict") return void (this.isEvicted = true)
    if (command.type === "Payload") this.packet = command.packet
    else if (command.type !== "Jobs") this.orders.push(command)
    else command.jobs.forEach((job, i) => this.orders.push({ type: "Job", turn: turnAfter(command.turn, i), ...job }))
  }

  /** What a process's helper thread does. */
  onRemoteWrite(write: any): number | undefined {
    return applyRemoteWrite(Atomics, this.words, write)
  }

  /** Waits for a job's id, or for an order to broadcast or retire. It calls `onIdle` before it sleeps. */
  *next(onIdle: () => void): Steps<number | Command> {
    const { init, orders, words } = this
    for (;;) {
      if (this.isPinged) this.send(0, { type: "Pong" })
      this.isPinged = false
      if (this.isEvicted) return { type: "Retire" }
      const order = orders.shift()
      if (order?.type === "StandBy") {
        this.standsBy = order.standsBy
        this.wakeAnother()
        continue
      }
      if (order?.type === "Handed") return ((this.packet = order.packet), order.jobId)
      if (order?.type === "Job") {
        JobSlot.installJobSlot(words, order.jobId, order.slot)
        if (!takeTurn(words, order.turn)) continue
        this.packet = order.packet
        return order.jobId
      }
      if (order === undefined) onIdle()
      if (order === undefined && this.standsBy) {
        yield () => this.hasCommand
        continue
      }
      if (order === undefined && lastAnnounced(words, init.workerSlot) > this.lastBroadcast) {
        yield () => this.hasCommand
        continue
      }
      if (order?.type === "Broadcast") this.lastBroadcast = order.id
      const work = order ?? (init.shared ? this.claimer.claim() : 0)
      if (work !== 0) return (this.wakeAnother(), work)
      yield
      const wakeCount = wakeCountOf(words, init.workerSlot)
      if (!prepareToPark(words, init.workerSlot, () => hasJobFor(words, init.lane))) continue
      startWanting(words, init.workerSlot, 0)
      yield () => this.hasCommand || wakeCountOf(words, init.workerSlot) !== wakeCount
      cancelPark(words, init.workerSlot)
      if (stopWanting(words, init.workerSlot) !== HANDED) continue
      this.wakeAnother()
      yield () => orders.length > 0
    }
  }

  private get hasCommand(): boolean {
    return this.orders.length > 0 || this.isPinged || this.isEvicted
  }

  wakeAnother(): void {
    if (hasSharedJob(this.words)) wakeOne(this.words, false)
  }

  enter(jobId: number): { mayCutShort: boolean; deadline: number } {
    const flags = JobSlot.flagsOf(this.words, jobId)
    enterJob(this.words, this.init.workerSlot, jobId)
    const deadline = flags & JobSlot.REAL_DEADLINE ? JobSlot.deadlineOf(this.block, jobId) : Infinity
    return { mayCutShort: (flags & JobSlot.BATCH) !== 0, deadline }
  }

  /** Returns false if the worker must begin nothing else. */
  leave(): boolean {
    this.packet = undefined
    return leaveJob(this.words, this.init.workerSlot)
  }

  *payloads(jobId: number, onFetch: () => void): Steps<Array<any>> {
    const reader = new Reader(this.guest)
    const offset = JobSlot.payloadOffsetOf(this.words, jobId)
    if (this.packet === undefined && offset <= 0) {
      onFetch()
      this.send(jobId, { type: "PayloadWanted" })
      yield () => this.packet !== undefined
    }
    if (this.packet !== undefined) reader.openPacket(this.packet)
    else reader.open(this.block, offset, JobSlot.payloadSizeOf(this.words, jobId))
    if (JobSlot.flagsOf(this.words, jobId) & JobSlot.HAS_TENANT) reader.next()
    return Array.from({ length: JobSlot.countOf(this.words, jobId) }, () => reader.next())
  }

  isLive(jobId: number): boolean {
    return JobSlot.isLive(this.words, jobId)
  }

  /** It changes when the job's slot is used again. */
  serialOf(jobId: number): number {
    return JobSlot.serialOf(this.words, jobId)
  }

  settles(jobId: number): boolean {
    return (JobSlot.flagsOf(this.words, jobId) & JobSlot.SETTLES) !== 0
  }

  setBegun(jobId: number, count: number): void {
    this.words[JobSlot.begunAt(jobId)] = count
  }

  setKillMask(bits: number): void {
    setKillMask(this.words, this.init.workerSlot, bits)
  }

  send(jobId: number, event: WorkerEvent, startedAt?: number): void {
    this.outbox.send(EVENT, jobId, this.write([event]), 1, startedAt, startedAt && this.guest.now())
  }

  sendResults(jobId: number, results: ReadonlyArray<unknown>, count: number, startedAt: number): void {
    this.outbox.send(RESULTS, jobId, this.write(results), count, startedAt, this.guest.now(), true)
  }

  private write(values: ReadonlyArray<unknown>): Writer {
    const writer = new Writer(this.guest)
    for (const value of values) writer.add(value, CLONED)
    return writer
  }
}
