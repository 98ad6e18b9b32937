/**
 * Everything that a worker tells the host, in the order in which it was said. Mail goes through a ring in shared memory
 * when it fits, and by message when it does not; its sequence numbers put the two back together.
 */
import type { JobId } from "../base/ids.ts"
import type { Guest, Runtime } from "../base/platform.ts"
import { aligned, Memory, type Packet, sizeOf } from "../wire/format.ts"
import { Reader } from "../wire/reader.ts"
import type { Writer } from "../wire/writer.ts"
import { exchange, load, store } from "./atomics.ts"
import { sharedJobs } from "./lanes.ts"
import { ALWAYS_WAKE, COUNTER_ORIGIN, HOST_PARKED } from "./layout.ts"

const RING_BYTES = 1 << 21
const LARGEST_RECORD = RING_BYTES >> 2
/** The host gives room back in steps of this size, rather than write a word that the worker reads for every record. */
const RELEASE_BYTES = 1 << 16
/** Word indexes of the two counters, which count bytes and wrap. */
const READ = RING_BYTES >> 2
const WRITTEN = READ + 16
export const MAILBOX_BYTES = RING_BYTES + 128

export const makeMailbox = (): SharedArrayBuffer => new SharedArrayBuffer(MAILBOX_BYTES)

/** A record is five words, a spare one, two doubles and its values. A size of `WRAP` sends the reader to the start. */
const HEADER_BYTES = 40
const WRAP = -1

export interface Header {
  sequence: number
  kind: number
  jobId: JobId
  /** How many values follow. */
  count: number
  startedAt: number
  endedAt: number
}

/** Mail that did not fit, or `null` to wake the host. */
export type OverflowMessage = (Header & { readonly packet: Packet }) | null

export class Outbox {
  private sequence: number = 0
  private written: number = 0
  private read: number = 0
  private readonly ring: Memory | undefined
  private readonly controlBlock: Int32Array
  private readonly guest: Guest

  constructor(guest: Guest, mailbox: SharedArrayBuffer | undefined, controlBlock: Int32Array) {
    this.guest = guest
    this.controlBlock = controlBlock
    if (mailbox === undefined) return
    this.ring = new Memory(guest, mailbox)
    this.written = this.read = this.sequence = this.ring.words[WRITTEN]
  }

  /** Sends what `writer` holds and clears it. If that cannot cross this throws, and nothing has been sent.
   * Mail that `canWait` does not wake a host that has asked to sleep while jobs are queued. */
  send(kind: number, jobId: JobId, writer: Writer, count: number, startedAt = 0, endedAt = 0, canWait = false): void {
    if (!this.write(kind, jobId, writer, count, startedAt, endedAt)) return
    const wakeBelow = load(this.controlBlock, HOST_PARKED)
    if (wakeBelow !== 0) this.wakeHost(canWait, wakeBelow)
  }

  /** As `send`, but mail that goes through the ring wakes nobody. Returns whether it did go that way. */
  write(kind: number, jobId: JobId, writer: Writer, count: number, startedAt = 0, endedAt = 0): boolean {
    const size = HEADER_BYTES + aligned(writer.size)
    const offset = writer.attached === undefined ? this.makeRoom(size) : -1
    if (offset < 0) {
      const { packet, transfer } = writer.take()
      this.guest.post({ sequence: this.sequence, kind, jobId, count, startedAt, endedAt, packet }, transfer)
    } else {
      const { view, words } = this.ring!
      const at = offset >> 2
      words[at] = size
      words[at + 1] = this.sequence
      words[at + 2] = kind
      words[at + 3] = jobId
      words[at + 4] = count
      view.setFloat64(offset + 24, startedAt, true)
      view.setFloat64(offset + 32, endedAt, true)
      writer.copyTo(this.ring!, offset + HEADER_BYTES)
      writer.clear()
      // Pairs with the loads in `Inbox`: either the host's last look sees this, or the load in `send` sees it asleep.
      store(words, WRITTEN, (this.written = (this.written + size) | 0))
    }
    this.sequence = (this.sequence + 1) | 0
    return offset >= 0
  }

  private wakeHost(canWait: boolean, wakeBelow: number): void {
    if (wakeBelow !== ALWAYS_WAKE && canWait && sharedJobs(this.controlBlock) >= wakeBelow) return
    if (exchange(this.controlBlock, HOST_PARKED, 0) !== 0) this.guest.post(null)
  }

  /** Returns where a record of this size can go, or -1. */
  private makeRoom(size: number): number {
    if (this.ring === undefined || size > LARGEST_RECORD) return -1
    const offset = this.written & (RING_BYTES - 1)
    const skipped = offset + size > RING_BYTES ? RING_BYTES - offset : 0
    const maxUnread = RING_BYTES - size - skipped
    if (((this.written - this.read) | 0) > maxUnread) {
      this.read = load(this.ring.words, READ)
      if (((this.written - this.read) | 0) > maxUnread) return -1
    }
    if (skipped === 0) return offset
    this.ring.words[offset >> 2] = WRAP
    this.written = (this.written + skipped) | 0
    return 0
  }
}

/** The host's side. After `next` returns true, the header fields and `values` are those of the next mail. */
export class Inbox implements Header {
  sequence: number = -1
  kind: number = 0
  jobId: JobId = 0
  count: number = 0
  startedAt: number = 0
  endedAt: number = 0
  /** About how many small records it costs as much to read as. */
  weight: number = 0
  /** In bytes, with its attachments. */
  size: number = 0
  readonly values: Reader
  private readonly ring: Memory | undefined
  private read: number = 0
  private written: number = 0
  private released: number = 0
  private overflow: Array<OverflowMessage> = []
  private overflowRead: number = 0
  /** A message has been lost. What follows it is never read, because it may depend on what the message said. */
  private severed: boolean = false
  private readonly receive: () => boolean

  /** `receive` must pass a message that is still on its way to `deliver`, or return false if it has been lost. */
  constructor(runtime: Runtime, mailbox: SharedArrayBuffer | undefined, receive: () => boolean) {
    this.values = new Reader(runtime)
    this.receive = receive
    if (mailbox === undefined) return
    this.ring = new Memory(runtime, mailbox)
    this.read = this.written = this.released = this.ring.words[READ] = this.ring.words[WRITTEN] = COUNTER_ORIGIN & ~7
    this.sequence = (this.read - 1) | 0
  }

  deliver(message: OverflowMessage): void {
    if (message !== null) this.overflow.push(message)
  }

  /** Looks for new mail. `next` gives only what had been written by then, so a pass over it always ends. */
  hasMail(): boolean {
    if (this.ring !== undefined) this.written = load(this.ring.words, WRITTEN)
    return (this.read !== this.written || this.overflow.length > 0) && !this.severed
  }

  next(): boolean {
    const expected = (this.sequence + 1) | 0
    if (((this.read - this.released) | 0) > RELEASE_BYTES) store(this.ring!.words, READ, (this.released = this.read))
    while (!this.severed) {
      if (this.read !== this.written && this.openRecord(expected)) return true
      const message = this.overflow[this.overflowRead]
      if (message?.sequence === expected) return this.openOverflow(message)
      if (message !== undefined) this.hasMail()
      else if (this.read !== this.written) this.severed = !this.receive()
      else break
    }
    this.values.close()
    return false
  }

  private openRecord(expected: number): boolean {
    const { view, words } = this.ring!
    let offset = this.read & (RING_BYTES - 1)
    if (words[offset >> 2] === WRAP) {
      this.read = (this.read + RING_BYTES - offset) | 0
      offset = 0
    }
    const at = offset >> 2
    if (words[at + 1] !== expected) return false
    const size = (this.size = words[at])
    this.weight = 1 + (size >> 9)
    this.sequence = expected
    this.kind = words[at + 2]
    this.jobId = words[at + 3]
    this.count = words[at + 4]
    this.startedAt = view.getFloat64(offset + 24, true)
    this.endedAt = view.getFloat64(offset + 32, true)
    this.values.open(this.ring!, offset + HEADER_BYTES, size - HEADER_BYTES)
    this.read = (this.read + size) | 0
    return true
  }

  private openOverflow({ packet, ...header }: NonNullable<OverflowMessage>): boolean {
    Object.assign(this, header)
    this.weight = 1 + ((packet.attached === undefined ? packet.bytes.length : LARGEST_RECORD) >> 9)
    this.size = sizeOf(packet)
    this.values.openPacket(packet)
    this.overflow[this.overflowRead++] = null
    if (this.overflowRead === this.overflow.length) {
      this.overflow = []
      this.overflowRead = 0
    }
    return true
  }
}
