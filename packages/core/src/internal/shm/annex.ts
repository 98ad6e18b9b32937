/** A worker's hold on the arena's annex. It gets that with the first payload that it asks for there. */
import { Memory, type Packet, type WireRuntime } from "../wire/format.ts"
import type { Reader } from "../wire/reader.ts"
import { annexOf, offsetInAnnex } from "./layout.ts"

export class KnownAnnex {
  private memory: Memory | undefined = undefined
  private number: number = 0

  /** `place` is a job's offset. Returns false if that is not in the annex that this thread has. */
  open(reader: Reader, place: number, size: number): boolean {
    if (place >= 0 || this.memory === undefined || annexOf(place) !== this.number) return false
    reader.open(this.memory, offsetInAnnex(place), size)
    return true
  }

  /** `packet` is what the host has sent for a job with this offset. */
  learn(runtime: WireRuntime, place: number, packet: Packet): void {
    if (place >= 0) return
    this.memory = new Memory(runtime, packet.bytes.buffer)
    this.number = annexOf(place)
  }

  forget(): void {
    this.memory = undefined
  }
}
