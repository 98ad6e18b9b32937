import type { ForkId, WorkerSlot } from "../base/ids.ts"
import type { Guest, PeerPost } from "../base/platform.ts"
import type { ControlBlock } from "../shm/controlBlock.ts"
import { freeStealSlot, stateOf } from "../shm/offers.ts"
import { nextForkId, openValue, ownerOf, stealSlotsOf, storeValue } from "../shm/stealSlot.ts"
import type { Packet } from "../wire/format.ts"
import { Reader } from "../wire/reader.ts"
import { Writer } from "../wire/writer.ts"

interface ForkMessage {
  readonly forkId: ForkId
  readonly packet: Packet
}

/**
 * A worker's own steal slots, and how a value gets into and out of any steal slot: in place if it is small, or else by
 * message.
 */
export class StealSlots {
  private readonly free: Array<ForkId>
  private readonly messages: Map<number, Packet> = new Map()
  private readonly controlBlock: ControlBlock
  private readonly workerSlot: WorkerSlot
  private readonly post: PeerPost
  private readonly writer: Writer
  private readonly reader: Reader

  constructor(guest: Guest, controlBlock: ControlBlock, poolId: string, workerSlot: WorkerSlot) {
    this.controlBlock = controlBlock
    this.workerSlot = workerSlot
    this.writer = new Writer(guest)
    this.reader = new Reader(guest)
    this.free = stealSlotsOf(controlBlock.words, workerSlot)
    this.post = guest.peers(poolId, workerSlot, (message) => {
      this.messages.set((message as ForkMessage).forkId, (message as ForkMessage).packet)
      this.dropStale()
    })
  }

  get available(): boolean {
    return this.free.length > 0
  }

  take(): ForkId {
    return nextForkId(this.free.pop()!)
  }

  give(forkId: ForkId): void {
    freeStealSlot(this.controlBlock.words, forkId)
    this.free.push(forkId)
  }

  /** Throws if the value cannot cross. */
  put(forkId: ForkId, to: WorkerSlot, value: unknown, fidelity: number): void {
    const { writer } = this
    writer.clear()
    writer.add(value, fidelity)
    if (storeValue(this.controlBlock, forkId, writer)) return
    this.post.send(to, { forkId, packet: writer.take().packet } satisfies ForkMessage)
  }

  /** A message is sent before its steal slot changes hands, so it is always there by now. */
  get(forkId: ForkId): unknown {
    if (!openValue(this.controlBlock, forkId, this.reader)) {
      this.post.receive()
      this.reader.openPacket(this.messages.get(forkId)!)
      this.messages.delete(forkId)
    }
    const value = this.reader.next()
    this.reader.close()
    return value
  }

  /** Forgets the forks that were sent here and then taken back. */
  dropStale(): void {
    for (const forkId of this.messages.keys()) {
      const state = stateOf(this.controlBlock.words, forkId)
      const isOutcome = ownerOf(forkId) === this.workerSlot && state < 0
      if (state !== forkId && !isOutcome) this.messages.delete(forkId)
    }
  }
}
