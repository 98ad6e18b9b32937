import type { JobId } from "../base/ids.ts"
import * as L from "./layout.ts"

const SMALLEST_SHIFT = 7
export const LARGEST_BLOCK = 1 << 20

const classOf = (size: number): number => Math.max(0, 32 - Math.clz32(size - 1) - SMALLEST_SHIFT)

/**
 * Host only: room for payloads. A small one goes in its job's slot, and another in a block whose size is a power of
 * two.
 */
export class Arena {
  private readonly words: Int32Array
  private free: Array<Array<number>> = []
  private used: number = 0
  private allocated: number = 0

  constructor(words: Int32Array) {
    this.words = words
  }

  /** Returns where the job's payloads are to be copied, in bytes, or 0 if there is no room. */
  allocate(jobId: JobId, size: number): number {
    const at = L.jobSlotAt(jobId)
    this.words[at + L.SIZE] = size
    return (this.words[at + L.OFFSET] = size <= L.JOB_INLINE_BYTES ? (at + L.JOB_INLINE) * 4 : this.take(size))
  }

  release(jobId: JobId): void {
    const at = L.jobSlotAt(jobId)
    const offset = this.words[at + L.OFFSET]
    if (offset < L.ARENA_OFFSET) return
    ;(this.free[classOf(this.words[at + L.SIZE])] ??= []).push(offset)
    this.allocated--
  }

  private take(size: number): number {
    if (size > LARGEST_BLOCK) return 0
    const sizeClass = classOf(size)
    const offset = this.free[sizeClass]?.pop() ?? this.carve(1 << (sizeClass + SMALLEST_SHIFT))
    if (offset !== 0) this.allocated++
    return offset
  }

  private carve(bytes: number): number {
    if (this.used + bytes > L.ARENA_BYTES) {
      if (this.allocated > 0) return 0
      this.free = []
      this.used = 0
    }
    this.used += bytes
    return L.ARENA_OFFSET + this.used - bytes
  }
}
