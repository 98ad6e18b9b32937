import type { Runtime, TextBytes } from "../platform.ts"
import * as F from "./format.ts"
import { refuseInstance, vet } from "./vet.ts"

/** The value came out of a schema that rebuilt or described every part of it. */
export const DESCRIBED = 0
/** Any value. It arrives as structured clone would deliver it. */
export const CLONED = 1
/** Any value that structured clone leaves as it is. A class instance, which would lose its methods, is refused. */
export const UNCHANGED = 2

const FIRST_BYTES = 4096
const KEPT_BYTES = 1 << 21
const MOST_BYTES = 1 << 30
/** Longer strings and typed arrays are attached, which spares a copy if the packet is to go by message. */
const ATTACH_ABOVE = 1 << 18
const LONG_ARRAY = 16
const HUGE_ARRAY = 512
/** Strings are read back as slices of their group, so one that is kept holds on to this many characters at most. */
const TEXT_GROUP = 1 << 13
const FEW_OBJECTS = 128
const needsClone = Symbol("needs structured clone")
const isNoNumber = (value: unknown): boolean => typeof value !== "number"
const hasOwn = Object.prototype.hasOwnProperty

/** Captures a sequence of values into a private buffer. */
export class Writer {
  size: number = 0
  attached: Array<unknown> | undefined = undefined
  private transfer: Array<Transferable> | undefined = undefined
  private memory!: F.Memory
  private bytes!: TextBytes
  private view!: DataView
  private capacity: number = 0
  private fidelity: number = CLONED
  private readonly seen: Array<object | undefined> = []
  private seenCount: number = 0
  private seenIndex: Map<object, number> | undefined = undefined
  private buffers: Set<ArrayBufferLike> | undefined = undefined
  private readonly runtime: Runtime

  private readonly attachAbove: number

  constructor(runtime: Runtime, attachAbove: number = ATTACH_ABOVE) {
    this.attachAbove = attachAbove
    this.runtime = runtime
    this.allocate(FIRST_BYTES)
  }

  clear(): void {
    this.size = 0
    this.attached = this.transfer = undefined
    if (this.capacity > KEPT_BYTES) this.allocate(FIRST_BYTES)
  }

  /** Appends one value. If it cannot cross, this throws and the values before it are intact. */
  add(value: unknown, fidelity: number, transfer?: ReadonlyArray<Transferable>): void {
    if (transfer !== undefined) return this.attachClone(value, fidelity, transfer)
    if (typeof value === "number") return this.number(value)
    const size = this.size
    const attached = this.attached?.length ?? 0
    const transferred = this.transfer?.length ?? 0
    this.fidelity = fidelity
    try {
      this.value(value, 0)
    } catch (error) {
      this.size = size
      this.attached = attached === 0 ? undefined : this.attached!.slice(0, attached)
      this.transfer?.splice(transferred)
      if (error !== needsClone) throw error
      this.attachClone(value, fidelity, [])
    } finally {
      for (let i = Math.min(this.seenCount, FEW_OBJECTS); i > 0;) this.seen[--i] = undefined
      this.seenCount = 0
      this.seenIndex = this.buffers = undefined
    }
  }

  /** `offset` is a multiple of 8. */
  copyTo(target: F.Memory, offset: number): void {
    if (this.size > 256) return target.bytes.set(new Uint8Array(this.bytes.buffer, 0, F.aligned(this.size)), offset)
    const from = this.memory.words
    const to = target.words
    for (let i = 0, at = offset >> 2, words = (this.size + 3) >> 2; i < words; i++) to[at + i] = from[i]
  }

  /** Moves what has been written into a packet of its own. */
  take(): F.Captured {
    const written = new Uint8Array(this.bytes.buffer, 0, this.size)
    const bytes = this.capacity > KEPT_BYTES ? written : written.slice()
    const transfer = this.transfer ?? []
    if (bytes.length > FIRST_BYTES) transfer.push(bytes.buffer as ArrayBuffer)
    const packet = { bytes, attached: this.attached }
    this.clear()
    return { packet, transfer }
  }

  private allocate(capacity: number): void {
    this.memory = new F.Memory(this.runtime, new ArrayBuffer(capacity))
    this.bytes = this.memory.bytes
    this.view = this.memory.view
    this.capacity = capacity
  }

  /** Returns where the next `count` bytes go. */
  private reserve(count: number): number {
    const at = this.size
    if (at + count > this.capacity) this.grow(at + count)
    this.size = at + count
    return at
  }

  private grow(needed: number): void {
    if (needed > MOST_BYTES) throw needsClone
    const written = this.bytes.subarray(0, this.size)
    this.allocate(Math.min(MOST_BYTES, F.aligned(Math.max(needed, this.capacity * 2))))
    this.bytes.set(written)
  }

  private tag(tag: number): void {
    const at = this.reserve(1)
    this.bytes[at] = tag
  }

  private int(tag: number, value: number): void {
    const at = this.reserve(5)
    this.bytes[at] = tag
    this.view.setInt32(at + 1, value, true)
  }

  private double(tag: number, value: number): void {
    const at = this.reserve(9)
    this.bytes[at] = tag
    this.view.setFloat64(at + 1, value, true)
  }

  private number(value: number): void {
    if ((value | 0) === value && (value !== 0 || 1 / value > 0)) this.int(F.INT, value)
    else this.double(F.DOUBLE, value)
  }

  private value(value: unknown, depth: number): void {
    if (typeof value === "number") this.number(value)
    else if (typeof value === "string") this.text(value)
    else if (typeof value === "boolean") this.tag(value ? F.TRUE : F.FALSE)
    else if (value === undefined) this.tag(F.UNDEFINED)
    else if (value === null) this.tag(F.NULL)
    else if (typeof value === "object") this.object(value, depth + 1)
    else if (typeof value !== "bigint" || BigInt.asIntN(1024, value) !== value) throw needsClone
    else {
      this.tag(F.BIGINT)
      this.text(value.toString())
    }
  }

  private text(text: string): void {
    const length = text.length
    if (length <= F.SHORT_TEXT_MOST) {
      const at = this.reserve(2 + length)
      const bytes = this.bytes
      let bits = 0
      for (let i = 0; i < length; i++) bits |= bytes[at + 2 + i] = text.charCodeAt(i)
      bytes[at] = F.SHORT_TEXT
      bytes[at + 1] = length
      if (bits < 256) return
      this.size = at
    }
    if (length > this.attachAbove) return this.attach(F.ATTACHED, text)
    const at = this.reserve(5 + length * 3)
    const wellFormed = text.isWellFormed()
    const written = this.bytes.write(text, at + 5, wellFormed ? "utf8" : "utf16le")
    this.bytes[at] = wellFormed ? F.UTF8 : F.UTF16
    this.view.setInt32(at + 1, written, true)
    this.size = at + 5 + written
  }

  private object(value: object, depth: number): void {
    // A schema has gone through each occurrence of an object by itself already.
    const before = this.fidelity === DESCRIBED ? -1 : this.remember(value)
    if (before >= 0) return this.int(F.AGAIN, before)
    if (depth > F.DEPTH_MOST) throw needsClone
    const prototype: unknown = Object.getPrototypeOf(value)
    if (prototype === Object.prototype) {
      this.tag(F.OBJECT)
      for (const key in value) {
        if (!hasOwn.call(value, key)) continue
        this.text(key)
        this.value((value as Record<string, unknown>)[key], depth)
      }
      this.tag(F.END)
    } else if (prototype === Array.prototype && Array.isArray(value)) {
      this.array(value, depth)
    } else {
      this.builtIn(value, prototype, depth)
    }
  }

  private array(array: ReadonlyArray<unknown>, depth: number): void {
    const length = array.length
    if (this.fidelity !== DESCRIBED && this.hasNamedValues(array)) throw needsClone
    if (length >= LONG_ARRAY && (this.numbers(array) || this.texts(array))) return
    this.int(F.ARRAY, length)
    for (let i = 0; i < length; i++) {
      const item = array[i]
      if (item === undefined && !(i in array)) throw needsClone
      this.value(item, depth)
    }
  }

  private hasNamedValues(array: ReadonlyArray<unknown>): boolean {
    // With holes ruled out later, any further value is a named property.
    if (array.length < HUGE_ARRAY) return Object.values(array).length !== array.length
    return this.runtime.hasNamedValues(array)
  }

  /** Returns false, having written nothing, if the array has anything else in it. So does `texts`. */
  private numbers(array: ReadonlyArray<unknown>): boolean {
    // A loop of our own would see every kind of array, and V8 would then box each element of one that holds doubles.
    if (typeof array[0] !== "number" || array.findIndex(isNoNumber) >= 0) return false
    this.int(F.NUMBERS, array.length)
    this.reserve(F.aligned(this.size) - this.size)
    const at = this.reserve(array.length * 8)
    new Float64Array(this.bytes.buffer, at, array.length).set(array as ReadonlyArray<number>)
    return true
  }

  private texts(array: ReadonlyArray<unknown>): boolean {
    const length = array.length
    for (let i = 0; i < length; i++) if (typeof array[i] !== "string") return false
    const texts = array as ReadonlyArray<string>
    this.int(F.TEXTS, length)
    for (let from = 0, to = 0; from < length; from = to) {
      let characters = texts[to++].length
      while (to < length && (characters += texts[to].length) <= TEXT_GROUP) to++
      const at = this.reserve(4 * (1 + to - from))
      this.view.setInt32(at, to - from, true)
      for (let i = from; i < to; i++) this.view.setInt32(at + 4 * (1 + i - from), texts[i].length, true)
      this.text(texts.slice(from, to).join(""))
    }
    return true
  }

  private builtIn(value: object, prototype: unknown, depth: number): void {
    if (prototype === Date.prototype) return this.double(F.DATE, (value as Date).getTime())
    if (prototype === Map.prototype || prototype === Set.prototype) {
      const isMap = prototype === Map.prototype
      const items = isMap ? [...(value as Map<unknown, unknown>)].flat() : [...(value as Set<unknown>)]
      this.int(isMap ? F.MAP : F.SET, items.length)
      for (const item of items) this.value(item, depth)
      return
    }
    if (this.fidelity === UNCHANGED) refuseInstance(value)
    const kind = F.typedArrays.findIndex((type) => value instanceof type)
    if (kind < 0) throw needsClone
    this.typedArray(value as F.TypedArray, kind)
  }

  /** Only the viewed part of a private buffer crosses, unless a second view shows that the buffer itself matters. */
  private typedArray(array: F.TypedArray, kind: number): void {
    const { buffer, byteLength, byteOffset } = array
    if (!(buffer instanceof ArrayBuffer)) return this.attach(F.ATTACHED_OBJECT, array)
    if (buffer.detached || (this.buffers ??= new Set()).has(buffer)) throw needsClone
    this.buffers.add(buffer)
    if (byteLength > this.attachAbove) {
      const copy = new (F.typedArrays[kind] as new (source: unknown) => F.TypedArray)(array)
      ;(this.transfer ??= []).push(copy.buffer as ArrayBuffer)
      return this.attach(F.ATTACHED_OBJECT, copy)
    }
    this.int(F.TYPED_ARRAY, byteLength)
    this.tag(kind)
    this.reserve(F.aligned(this.size) - this.size)
    const at = this.reserve(byteLength)
    this.bytes.set(kind === 0 ? (array as Uint8Array) : new Uint8Array(buffer, byteOffset, byteLength), at)
  }

  /** Returns the index of an object that was seen before, or -1. */
  private remember(value: object): number {
    const { seen, seenCount: count } = this
    if (count < FEW_OBJECTS) {
      for (let i = 0; i < count; i++) if (seen[i] === value) return i
      seen[count] = value
    } else {
      const index = (this.seenIndex ??= new Map(seen.map((object, i) => [object!, i]))).get(value)
      if (index !== undefined) return index
      // A Map holds at most 2^24 keys.
      if (count === 1 << 24) throw needsClone
      this.seenIndex.set(value, count)
    }
    this.seenCount++
    return -1
  }

  private attach(tag: number, value: unknown): void {
    this.int(tag, (this.attached ??= []).push(value) - 1)
  }

  private attachClone(value: unknown, fidelity: number, moved: ReadonlyArray<Transferable>): void {
    vet(value, fidelity === UNCHANGED)
    const transfer = [...new Set(moved)]
    const clone = structuredClone({ value, transfer }, { transfer })
    ;(this.transfer ??= []).push(...clone.transfer)
    this.attach(F.ATTACHED, clone.value)
  }
}
