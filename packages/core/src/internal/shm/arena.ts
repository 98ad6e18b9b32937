/**
 * Host only: room for payloads. A small one goes in its job's slot, and another in a block whose size is a power of
 * two. The pages of the control block can never be given back, so it has few blocks. A burst spills into an annex,
 * which is a buffer of its own.
 */
import type { JobId } from "../base/ids.ts"
import { Memory, type WireRuntime } from "../wire/format.ts"
import type { ControlBlock } from "./controlBlock.ts"
import { payloadOffsetOf, payloadSizeOf } from "./jobSlot.ts"
import * as L from "./layout.ts"

const SMALLEST_SHIFT = 7
export const LARGEST_BLOCK = 1 << 20

const classOf = (size: number): number => Math.max(0, 32 - Math.clz32(size - 1) - SMALLEST_SHIFT)

/** The blocks of one range of bytes, which does not begin at 0. */
class Blocks {
  allocated: number = 0
  private free: Array<Array<number>> = []
  private next: number
  private readonly start: number
  private readonly end: number

  constructor(start: number, end: number) {
    this.next = this.start = start
    this.end = end
  }

  /** Returns 0 if there is no room. */
  take(size: number): number {
    const sizeClass = classOf(size)
    const offset = this.free[sizeClass]?.pop() ?? this.carve(1 << (sizeClass + SMALLEST_SHIFT))
    if (offset !== 0) this.allocated++
    return offset
  }

  give(offset: number, size: number): void {
    ;(this.free[classOf(size)] ??= []).push(offset)
    this.allocated--
  }

  private carve(bytes: number): number {
    if (this.next + bytes > this.end) {
      if (this.allocated > 0) return 0
      this.free = []
      this.next = this.start
    }
    this.next += bytes
    return this.next - bytes
  }
}

export class Arena {
  private readonly runtime: WireRuntime
  private readonly block: ControlBlock
  private readonly blocks: Blocks = new Blocks(L.ARENA_OFFSET, L.CONTROL_BLOCK_BYTES)
  private annex: { readonly memory: Memory; readonly blocks: Blocks } | undefined = undefined
  private annexes: number = 0

  constructor(runtime: WireRuntime, block: ControlBlock) {
    this.runtime = runtime
    this.block = block
  }

  /** Returns where in `memoryOf` the job's payloads are to be copied, in bytes, or 0 if there is no room. */
  allocate(jobId: JobId, size: number): number {
    const { words } = this.block
    const at = L.jobSlotAt(jobId)
    words[at + L.SIZE] = size
    if (size <= L.JOB_INLINE_BYTES) return (words[at + L.OFFSET] = (at + L.JOB_INLINE) * 4)
    if (size > LARGEST_BLOCK) return 0
    const own = this.blocks.take(size)
    if (own !== 0) return (words[at + L.OFFSET] = own)
    const spilt = (this.annex ?? this.openAnnex()).blocks.take(size)
    if (spilt !== 0) words[at + L.OFFSET] = L.inAnnex(this.annexes, spilt)
    return spilt
  }

  memoryOf(jobId: JobId): Memory {
    return payloadOffsetOf(this.block.words, jobId) < 0 ? this.annex!.memory : this.block
  }

  /** The payloads of a job in the annex. A message that carries this view gives a worker the whole annex. */
  viewInAnnex(jobId: JobId): Uint8Array {
    const { words } = this.block
    const offset = L.offsetInAnnex(payloadOffsetOf(words, jobId))
    return new Uint8Array(this.annex!.memory.bytes.buffer, offset, payloadSizeOf(words, jobId))
  }

  release(jobId: JobId): void {
    const { words } = this.block
    const offset = payloadOffsetOf(words, jobId)
    if (offset >= L.ARENA_OFFSET) this.blocks.give(offset, payloadSizeOf(words, jobId))
    else if (offset < 0) this.annex!.blocks.give(L.offsetInAnnex(offset), payloadSizeOf(words, jobId))
  }

  /** Leaves the annex to the garbage collector, if nothing is in it. */
  dropAnnex(): void {
    if (this.annex?.blocks.allocated === 0) this.annex = undefined
  }

  private openAnnex(): NonNullable<Arena["annex"]> {
    this.annexes++
    const memory = new Memory(this.runtime, new SharedArrayBuffer(L.ANNEX_BYTES))
    return (this.annex = { memory, blocks: new Blocks(1 << SMALLEST_SHIFT, L.ANNEX_BYTES) })
  }
}
