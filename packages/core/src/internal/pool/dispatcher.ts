import { Memory } from "../codec/format.ts"
import { Writer } from "../codec/writer.ts"
import { Line, type Linked } from "../line.ts"
import type { Host } from "../platform.ts"
import { Arena, LARGEST_BLOCK } from "../transport/arena.ts"
import { publish, roomIn, withdraw } from "../transport/lanes.ts"
import * as L from "../transport/layout.ts"
import { wakeOne } from "../transport/sleep.ts"

import type { Call } from "./call.ts"

/** A payload that fits in a block spares its worker the wait for a message. */
const ATTACH_ABOVE = LARGEST_BLOCK - 4096

export interface Backlogged extends Linked<Backlogged> {
  readonly call: Call
}

/** The workers, as far as placing a job depends on them. */
export interface Recipients {
  /** The lane of the worker that serves this key. */
  laneFor(key: string | number): number
  wakeOwnerOf(lane: number): void
  /** A job that `laneFor` was asked about has left its lane for good. */
  leave(lane: number): void
}

/** Puts accepted calls on the board, and holds those that it has no room for. */
export class Dispatcher {
  readonly buffer: SharedArrayBuffer = new SharedArrayBuffer(L.BOARD_BYTES)
  readonly board: Memory
  readonly words: Int32Array
  recipients!: Recipients
  private readonly host: Host
  private readonly calls: Array<Call | undefined> = []
  /** The last entry of each free slot. The slot freed last is used next, while it is still in the cache. */
  private readonly free: Array<number> = []
  /** The room that each lane is known to have. Reading its head for every job would take that word from the workers. */
  private readonly room: Int32Array = new Int32Array(L.SHARED_LANES + L.MOST_WORKERS)
  private readonly arena: Arena = new Arena()
  private readonly backlogs: Map<number, Line<Backlogged>> = new Map()
  private writer: Writer | undefined = undefined
  private serial: number = L.COUNTER_ORIGIN

  constructor(host: Host) {
    this.host = host
    this.board = new Memory(host, this.buffer)
    this.words = this.board.words
    this.words[L.HOST_ASLEEP] = L.ALWAYS_WAKE
    for (let lane = 0; lane < L.SHARED_LANES; lane++)
      this.words[L.laneHead(lane)] = this.words[L.laneTail(lane)] = L.COUNTER_ORIGIN
  }

  /** A getter in a payload may itself call the pool, so the one writer is lent out. */
  borrowWriter(): Writer {
    const writer = this.writer ?? new Writer(this.host, this.host.isolated ? undefined : ATTACH_ABOVE)
    this.writer = undefined
    return writer
  }

  returnWriter(writer: Writer): void {
    writer.clear()
    this.writer = writer
  }

  callOf(entry: number): Call | undefined {
    const call = this.calls[L.slotOf(entry)]
    return call !== undefined && call.entry === entry ? call : undefined
  }

  onBoard(): Array<Call> {
    return this.calls.filter((call) => call !== undefined)
  }

  /** `writer` holds the call's payload. */
  post(call: Call, writer: Writer): void {
    const key = call.options?.key
    const lane = (call.boardLane = key === undefined ? call.lane : this.recipients.laneFor(key))
    if ((this.backlogs.size === 0 || !this.backlogs.has(lane)) && this.hasRoom(lane)) return this.place(call, writer)
    call.captured = writer.take()
    call.backlogged = { call, previous: undefined, next: undefined }
    const backlog = this.backlogs.get(lane) ?? new Line<Backlogged>()
    this.backlogs.set(lane, backlog)
    backlog.push(call.backlogged)
  }

  /** Returns false if a worker has claimed the call. */
  withdraw(call: Call): boolean {
    if (call.backlogged !== undefined) this.unlog(call)
    else if (!withdraw(this.words, call.entry)) return false
    this.release(call)
    return true
  }

  /** Nothing on any thread works on the call any more. */
  release(call: Call): void {
    call.captured = undefined
    if (call.boardLane >= L.SHARED_LANES) this.recipients.leave(call.boardLane)
    if (call.entry === 0) return
    const slot = L.slotAt(call.entry)
    if (call.block !== 0) this.arena.give(call.block, this.words[slot + L.SIZE])
    this.calls[L.slotOf(call.entry)] = undefined
    this.free.push(call.entry)
    call.entry = 0
  }

  /** Moves backlogged calls to the board, taking the lanes in turn so that none can have all the slots. */
  refill(): void {
    if (this.backlogs.size === 0) return
    for (let placed = true; placed;) {
      placed = false
      for (const [lane, backlog] of this.backlogs.size === 1 ? this.backlogs : [...this.backlogs]) {
        if (!this.hasRoom(lane)) continue
        const { call } = backlog.first!
        if (this.backlogs.size > 1 && this.backlogs.delete(lane)) this.backlogs.set(lane, backlog)
        this.unlog(call)
        this.place(call, undefined)
        placed = true
      }
    }
  }

  private hasRoom(lane: number): boolean {
    if (this.free.length === 0 && this.calls.length === L.SLOTS - 1) return false
    return (this.room[lane] ||= roomIn(this.words, lane)) > 0
  }

  private unlog(call: Call): void {
    const backlog = this.backlogs.get(call.boardLane)!
    backlog.remove(call.backlogged!)
    call.backlogged = undefined
    if (backlog.size === 0) this.backlogs.delete(call.boardLane)
  }

  /** The payload is in `writer`, or else captured in the call. */
  private place(call: Call, writer: Writer | undefined): void {
    const { words } = this
    const entry = (call.entry = L.nextEntry(this.free.pop() ?? this.calls.length + 2 ** 31 - 8 * L.SLOTS))
    const slot = L.slotAt(entry)
    this.calls[L.slotOf(entry)] = call
    words[slot + L.LIVE] = entry
    words[slot + L.TASK] = call.route.index
    words[slot + L.FLAGS] = call.flags
    words[slot + L.COUNT] = call.count
    words[slot + L.LEVEL] = call.level
    words[slot + L.SERIAL] = this.serial = (this.serial + 1) | 0
    if (call.deadline !== undefined) {
      this.board.view.setFloat64((slot + L.DEADLINE) * 4, this.host.now() + call.deadline.remaining(), true)
    }
    this.placePayload(call, slot, writer)
    this.room[call.boardLane]--
    publish(words, call.boardLane, entry)
    if (call.boardLane >= L.SHARED_LANES) this.recipients.wakeOwnerOf(call.boardLane)
    else wakeOne(words, call.count === 1 && call.route.isTiny)
  }

  private placePayload(call: Call, slot: number, writer: Writer | undefined): void {
    const size = writer === undefined ? call.captured!.packet.bytes.length : writer.size
    const attached = writer === undefined ? call.captured!.packet.attached : writer.attached
    let offset = 0
    if (attached === undefined && !this.host.isolated) {
      offset = size <= L.SLOT_INLINE_BYTES ? (slot + L.SLOT_INLINE) * 4 : (call.block = this.arena.take(size))
    }
    this.words[slot + L.OFFSET] = offset
    this.words[slot + L.SIZE] = size
    if (offset === 0) {
      call.captured ??= writer!.take()
    } else if (writer !== undefined) {
      writer.copyTo(this.board, offset)
    } else {
      this.board.bytes.set(call.captured!.packet.bytes, offset)
      call.captured = undefined
    }
  }
}
