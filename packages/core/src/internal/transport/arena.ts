import { ARENA_BYTES, ARENA_OFFSET } from "./layout.ts"

const SMALLEST_SHIFT = 7
export const LARGEST_BLOCK = 1 << 20

const classOf = (size: number): number => Math.max(0, 32 - Math.clz32(size - 1) - SMALLEST_SHIFT)

/** Blocks of the board, in powers of two, for payloads that do not fit in their slot. Only the host allocates. */
export class Arena {
  private free: Array<Array<number>> = []
  private used: number = 0
  private lent: number = 0

  /** Returns the block's offset, or 0 if there is none. */
  take(size: number): number {
    if (size > LARGEST_BLOCK) return 0
    const sizeClass = classOf(size)
    const offset = this.free[sizeClass]?.pop() ?? this.carve(1 << (sizeClass + SMALLEST_SHIFT))
    if (offset !== 0) this.lent++
    return offset
  }

  give(offset: number, size: number): void {
    ;(this.free[classOf(size)] ??= []).push(offset)
    this.lent--
  }

  private carve(bytes: number): number {
    if (this.used + bytes > ARENA_BYTES) {
      if (this.lent > 0) return 0
      this.free = []
      this.used = 0
    }
    this.used += bytes
    return ARENA_OFFSET + this.used - bytes
  }
}
