import type { Memory, Packet } from "../codec/format.ts"
import { Reader } from "../codec/reader.ts"
import { Writer } from "../codec/writer.ts"
import type { Guest, PeerPost } from "../platform.ts"
import { store } from "../transport/atomics.ts"
import * as L from "../transport/layout.ts"
import { stateOf } from "../transport/offers.ts"

const BY_MESSAGE = -1

interface Parcel {
  readonly ref: number
  readonly packet: Packet
}

/** A worker's own cells, and how a value gets into and out of any cell: in place if it is small, or else by message. */
export class Cells {
  private readonly free: Array<number>
  private readonly parcels: Map<number, Packet> = new Map()
  private readonly board: Memory
  private readonly seat: number
  private readonly post: PeerPost
  private readonly writer: Writer
  private readonly reader: Reader

  constructor(guest: Guest, board: Memory, poolId: string, seat: number) {
    this.board = board
    this.seat = seat
    this.writer = new Writer(guest)
    this.reader = new Reader(guest)
    this.free = Array.from({ length: L.CELLS_PER_SEAT }, (_, i) => {
      const cell = (seat + 1) * L.CELLS_PER_SEAT - 1 - i
      return board.words[L.cellAt(cell) + L.CELL_REF] || cell
    })
    this.post = guest.peers(poolId, seat, (parcel) => {
      this.parcels.set((parcel as Parcel).ref, (parcel as Parcel).packet)
      this.dropStale()
    })
  }

  get available(): boolean {
    return this.free.length > 0
  }

  take(): number {
    return L.nextRef(this.free.pop()!)
  }

  give(ref: number): void {
    store(this.board.words, L.cellAt(ref) + L.CELL_STATE, 0)
    this.free.push(ref)
  }

  /** Throws if the value cannot cross. */
  put(ref: number, to: number, value: unknown, fidelity: number): void {
    const { writer } = this
    const cell = L.cellAt(ref)
    writer.clear()
    writer.add(value, fidelity)
    const inPlace = writer.attached === undefined && writer.size <= L.CELL_INLINE_BYTES
    this.board.words[cell + L.CELL_SIZE] = inPlace ? writer.size : BY_MESSAGE
    if (inPlace) return writer.copyTo(this.board, (cell + L.CELL_INLINE) * 4)
    this.post.send(to, { ref, packet: writer.take().packet } satisfies Parcel)
  }

  /** A message is sent before its cell changes hands, so it is always there by now. */
  get(ref: number): unknown {
    const cell = L.cellAt(ref)
    const size = this.board.words[cell + L.CELL_SIZE]
    if (size === BY_MESSAGE) {
      this.post.receive()
      this.reader.openPacket(this.parcels.get(ref)!)
      this.parcels.delete(ref)
    } else {
      this.reader.open(this.board, (cell + L.CELL_INLINE) * 4, size)
    }
    const value = this.reader.next()
    this.reader.close()
    return value
  }

  /** Forgets the forks that were sent here and then taken back. */
  dropStale(): void {
    for (const ref of this.parcels.keys()) {
      const state = stateOf(this.board.words, ref)
      const isOutcome = L.ownerOf(ref) === this.seat && state < 0
      if (state !== ref && !isOutcome) this.parcels.delete(ref)
    }
  }
}
