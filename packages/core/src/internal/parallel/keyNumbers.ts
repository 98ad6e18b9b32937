/**
 * Numbers the keys of a `groupBy` in the order in which a thread meets them. A Map calls into the runtime to hash each
 * new string, and follows a pointer for each entry that it passes, so short strings and small integers have tables of their own.
 */
import { hashOf } from "../wire/tableKeys.ts"

/** V8 hashes a longer string faster, and remembers the hash. */
const LONGEST_HASHED = 24
const SMALL_MASK = 1023

export class KeyNumbers {
  /** By number. */
  readonly keys: Array<unknown> = []
  /** A power of two of slots, at most half full and probed linearly. Each is a hash and a number plus one, or 0 if empty. */
  private slots: Int32Array = new Int32Array(16)
  /** For each small integer, its number plus one. */
  private readonly small: Int32Array = new Int32Array(SMALL_MASK + 1)
  private readonly others: Map<unknown, number> = new Map()
  /** Keeps an input from being made to collide. */
  private readonly seed: number = (Math.random() * 2 ** 30) | 0

  of(key: unknown): number {
    if (typeof key === "string") return key.length <= LONGEST_HASHED ? this.ofShort(key) : this.ofOther(key)
    if (typeof key === "number" && (key & SMALL_MASK) === key) return (this.small[key] ||= this.keys.push(key)) - 1
    return this.ofOther(key)
  }

  private ofShort(key: string): number {
    const { keys, slots } = this
    const hash = hashOf(key, this.seed)
    const mask = slots.length - 2
    let slot = (hash << 1) & mask
    for (; slots[slot + 1] > 0; slot = (slot + 2) & mask)
      if (slots[slot] === hash && keys[slots[slot + 1] - 1] === key) return slots[slot + 1] - 1
    slots[slot] = hash
    slots[slot + 1] = keys.push(key)
    if (4 * keys.length > slots.length) this.grow()
    return keys.length - 1
  }

  private ofOther(key: unknown): number {
    const known = this.others.get(key)
    if (known !== undefined) return known
    if (typeof key === "object" && key !== null) throw new TypeError("groupBy needs keys that are not objects")
    this.others.set(key, this.keys.length)
    return this.keys.push(key) - 1
  }

  private grow(): void {
    const old = this.slots
    const slots = (this.slots = new Int32Array(2 * old.length))
    const mask = slots.length - 2
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue
      let slot = (old[from] << 1) & mask
      while (slots[slot + 1] > 0) slot = (slot + 2) & mask
      slots[slot] = old[from]
      slots[slot + 1] = old[from + 1]
    }
  }
}
