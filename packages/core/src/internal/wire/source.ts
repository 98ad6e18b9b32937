import type { TextBytes } from "../base/platform.ts"
import * as F from "./format.ts"

const KEY_CACHE = 1024
/** Keys recur, and a string that has been a key before is far cheaper to use as one again. */
const knownKeys: Array<string> = new Array<string>(KEY_CACHE).fill("")

/** Short text is made from these in one call, which costs less than concatenating it or calling the runtime. */
const codesOfLength: ReadonlyArray<Array<number>> = Array.from({ length: F.MAX_SHORT_TEXT + 1 }, (_, length) =>
  new Array<number>(length).fill(0)
)

export const corrupt = (what: string): Error => new RangeError(`Corrupt packet: ${what}`)

/** A packet as it is being read: the place in it, and the layout of primitives. It mirrors `Sink`. */
export class Source {
  protected bytes: TextBytes
  protected view: DataView
  protected at: number = 0
  protected end: number = 0
  protected attached: ReadonlyArray<unknown> | undefined = undefined

  constructor(memory: F.Memory) {
    this.bytes = memory.bytes
    this.view = memory.view
  }

  byte(): number {
    return this.bytes[this.skip(1)]
  }

  number(): number {
    const tag = this.byte()
    if (tag === F.INT) return this.int()
    if (tag !== F.DOUBLE) throw corrupt("a number was expected")
    return this.view.getFloat64(this.skip(8), true)
  }

  /** Whether `tag` comes next. If so, it is consumed. */
  takes(tag: number): boolean {
    if (this.at >= this.end || this.bytes[this.at] !== tag) return false
    this.at++
    return true
  }

  /** The length of a list, each of whose items takes a byte or more. */
  count(): number {
    const count = this.int()
    if (count < 0 || count > this.end - this.at) throw corrupt("it ends too early")
    return count
  }

  /** A list of numbers or of strings that was written in one piece. */
  packed(tag: typeof F.NUMBERS | typeof F.TEXTS): Array<unknown> {
    if (this.byte() !== tag) throw corrupt("a list was expected")
    return tag === F.NUMBERS ? this.numbers() : this.texts()
  }

  /** The keys of a dictionary, as a list of strings. */
  keys(): Array<string> {
    if (!this.takes(F.ARRAY)) return this.packed(F.TEXTS) as Array<string>
    const list = new Array<string>(this.count())
    for (let i = 0; i < list.length; i++) list[i] = this.key()
    return list
  }

  /** Returns where the next `count` bytes are. */
  protected skip(count: number): number {
    const at = this.at
    if (count < 0 || count > this.end - at) throw corrupt("it ends too early")
    this.at = at + count
    return at
  }

  protected int(): number {
    return this.view.getInt32(this.skip(4), true)
  }

  protected lookUp(values: ReadonlyArray<unknown>, count: number = values.length): unknown {
    const index = this.int()
    if (index < 0 || index >= count) throw corrupt("it refers to a value that is not there")
    return values[index]
  }

  protected numbers(): Array<number> {
    const length = this.int()
    this.skip(F.aligned(this.at) - this.at)
    const doubles = new Float64Array(this.bytes.buffer, this.skip(length * 8), length)
    // Begun with a fraction, or V8 would make it for integers and then again for doubles.
    const numbers = [0.5]
    numbers.length = length
    for (let i = 0; i < length; i++) numbers[i] = doubles[i]
    return numbers
  }

  protected texts(): Array<string> {
    const texts: Array<string> = []
    for (const length = this.int(); texts.length < length;) {
      const count = this.int()
      const lengths = this.skip(count * 4)
      const group = this.text()
      for (let i = 0, from = 0; i < count; i++) {
        texts.push(group.slice(from, (from += this.view.getInt32(lengths + i * 4, true))))
      }
    }
    return texts
  }

  text(): string {
    const tag = this.bytes[this.skip(1)]
    return tag === F.SHORT_TEXT ? this.shortText(this.bytes[this.skip(1)]) : this.longText(tag)
  }

  protected longText(tag: number): string {
    if (tag === F.ATTACHED) return this.lookUp(this.attached ?? []) as string
    if (tag !== F.LATIN1 && tag !== F.UTF16) throw corrupt("text was expected")
    return this.bytes.toString(tag === F.LATIN1 ? "latin1" : "utf16le", this.skip(this.int()), this.at)
  }

  /** Text that is to be a key. */
  protected key(): string {
    const tag = this.bytes[this.skip(1)]
    return tag === F.SHORT_TEXT ? this.shortKey(this.bytes[this.skip(1)]) : this.longText(tag)
  }

  private shortKey(length: number): string {
    const bytes = this.bytes
    const at = this.skip(length)
    let hash = length
    for (let i = 0; i < length; i++) hash = (Math.imul(hash, 31) + bytes[at + i]) | 0
    const known = knownKeys[hash & (KEY_CACHE - 1)]
    let same = known.length === length
    for (let i = 0; same && i < length; i++) same = known.charCodeAt(i) === bytes[at + i]
    if (same) return known
    return (knownKeys[hash & (KEY_CACHE - 1)] = bytes.toString("latin1", at, at + length))
  }

  protected shortText(length: number): string {
    const b = this.bytes
    const at = this.skip(length)
    if (length === 1) return String.fromCharCode(b[at])
    if (length === 2) return String.fromCharCode(b[at], b[at + 1])
    if (length > F.MAX_SHORT_TEXT) throw corrupt("text is malformed")
    const codes = codesOfLength[length]
    for (let i = 0; i < length; i++) codes[i] = b[at + i]
    return String.fromCharCode.apply(null, codes)
  }
}
