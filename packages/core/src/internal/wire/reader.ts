import type { TextBytes } from "../base/platform.ts"
import { ARRAY_BUFFER, constructors, viewOf } from "./binary.ts"
import { extensionNamed } from "./extensions.ts"
import * as F from "./format.ts"
import { isStackOverflow, tooDeepForStack } from "./unsendable.ts"

const KEY_CACHE = 1024
/** Keys recur, and a string that has been a key before is far cheaper to use as one again. */
const keys: Array<string> = new Array<string>(KEY_CACHE).fill("")

const corrupt = (what: string): Error => new RangeError(`Corrupt packet: ${what}`)

export const defineField = (object: object, key: string, value: unknown, enumerable: boolean = true): void =>
  void Object.defineProperty(object, key, { value, enumerable, writable: true, configurable: true })

/**
 * Reads back the values that a Writer wrote. Bytes that no Writer wrote give an error, in time linear in their size.
 */
export class Reader {
  private bytes: TextBytes
  private view: DataView
  private at: number = 0
  private end: number = 0
  private attached: ReadonlyArray<unknown> | undefined = undefined
  private seen: Array<unknown> = []
  private seenCount: number = 0
  private readonly runtime: F.WireRuntime
  private readonly nothing: F.Memory

  constructor(runtime: F.WireRuntime) {
    this.runtime = runtime
    this.nothing = new F.Memory(runtime, new ArrayBuffer(0))
    this.bytes = this.nothing.bytes
    this.view = this.nothing.view
  }

  open(memory: F.Memory, offset: number, size: number): void {
    this.bytes = memory.bytes
    this.view = memory.view
    this.at = offset
    this.end = offset + size
    this.attached = undefined
  }

  openPacket({ attached, bytes: given }: F.Packet): void {
    // Doubles are read in place, at multiples of 8 from the start of the packet.
    const bytes = given.byteOffset % 8 === 0 ? given : new Uint8Array(given)
    this.open(new F.Memory(this.runtime, bytes.buffer), bytes.byteOffset, bytes.length)
    this.attached = attached
  }

  /** Lets go of the packet. */
  close(): void {
    this.open(this.nothing, 0, 0)
  }

  next(): unknown {
    try {
      return this.value(0)
    } catch (thrown) {
      throw isStackOverflow(thrown) ? tooDeepForStack() : thrown
    } finally {
      if (this.seenCount > 64) this.seen = []
      else while (this.seenCount > 0) this.seen[--this.seenCount] = undefined
      this.seenCount = 0
    }
  }

  /** Returns where the next `count` bytes are. */
  private skip(count: number): number {
    const at = this.at
    if (count < 0 || count > this.end - at) throw corrupt("it ends too early")
    this.at = at + count
    return at
  }

  private int(): number {
    return this.view.getInt32(this.skip(4), true)
  }

  private value(depth: number): unknown {
    const tag = this.bytes[this.skip(1)]
    switch (tag) {
      case F.INT:
        return this.int()
      case F.DOUBLE:
        return this.view.getFloat64(this.skip(8), true)
      case F.SHORT_TEXT:
        return this.shortText(this.bytes[this.skip(1)])
      case F.OBJECT:
        return this.fields({}, this.deeper(depth))
      case F.ARRAY:
        return this.items(this.remember([]), this.deeper(depth))
      case F.TRUE:
        return true
      case F.FALSE:
        return false
      case F.NULL:
        return null
      case F.UNDEFINED:
        return undefined
      case F.UTF8:
      case F.UTF16:
        return this.longText(tag)
      default:
        return this.uncommon(tag, depth)
    }
  }

  private uncommon(tag: number, depth: number): unknown {
    switch (tag) {
      case F.BIGINT:
        return this.bigint()
      case F.DATE:
        return this.remember(new Date(this.view.getFloat64(this.skip(8), true)))
      case F.MAP: {
        const map = this.remember(new Map<unknown, unknown>())
        const items = this.items([], this.list(depth))
        for (let i = 0; i < items.length; i += 2) map.set(items[i], items[i + 1])
        return map
      }
      case F.SET: {
        const set = this.remember(new Set<unknown>())
        for (const item of this.items([], this.list(depth))) set.add(item)
        return set
      }
      case F.NUMBERS:
        return this.remember(this.numbers())
      case F.TEXTS:
        return this.remember(this.texts())
      case F.BYTES:
        return this.remember(this.blob())
      case F.VIEW:
        return this.viewOnBuffer()
      case F.BARE_OBJECT:
        return this.fields(Object.create(null), this.deeper(depth))
      case F.SPARSE_ARRAY: {
        const array = this.remember(new Array<unknown>(this.length()))
        return withEntries(array, this.items([], this.list(depth)), 0)
      }
      case F.ERROR: {
        const hidden = this.int()
        const error = this.remember(this.error())
        return withEntries(error, this.items([], this.list(depth)), hidden)
      }
      case F.EXTENSION: {
        const number = this.reserveNumber()
        const extension = extensionNamed(this.text())
        return (this.seen[number] = extension.fromParts(this.items([], this.list(depth))))
      }
      case F.AGAIN:
        return this.lookUp(this.seen, this.seenCount)
      case F.ATTACHED:
        return this.lookUp(this.attached ?? [])
      case F.ATTACHED_OBJECT:
        return this.remember(this.lookUp(this.attached ?? []))
      default:
        throw corrupt(`unknown tag ${tag}`)
    }
  }

  private deeper(depth: number): number {
    if (depth >= F.MAX_DEPTH) throw corrupt("it is nested too deeply")
    return depth + 1
  }

  /** Steps into the list of an object's parts. */
  private list(depth: number): number {
    if (this.bytes[this.skip(1)] !== F.ARRAY) throw corrupt("a list was expected")
    return this.deeper(depth)
  }

  /** For an object that is numbered before its parts, and built after them. */
  private reserveNumber(): number {
    this.remember(undefined)
    return this.seenCount - 1
  }

  private remember<A>(value: A): A {
    return (this.seen[this.seenCount++] = value)
  }

  private lookUp(values: ReadonlyArray<unknown>, count: number = values.length): unknown {
    const index = this.int()
    if (index < 0 || index >= count) throw corrupt("it refers to a value that is not there")
    return values[index]
  }

  private items(into: Array<unknown>, depth: number): Array<unknown> {
    for (let left = this.int(); left > 0; left--) into.push(this.value(depth))
    return into
  }

  private numbers(): Array<number> {
    const length = this.int()
    this.skip(F.aligned(this.at) - this.at)
    const doubles = new Float64Array(this.bytes.buffer, this.skip(length * 8), length)
    // Begun with a fraction, or V8 would make it for integers and then again for doubles.
    const numbers = [0.5]
    numbers.length = length
    for (let i = 0; i < length; i++) numbers[i] = doubles[i]
    return numbers
  }

  private texts(): Array<string> {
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

  private fields(object: Record<string, unknown>, depth: number): object {
    this.remember(object)
    for (let tag = this.bytes[this.skip(1)]; tag !== F.END; tag = this.bytes[this.skip(1)]) {
      const key = tag === F.SHORT_TEXT ? this.key(this.bytes[this.skip(1)]) : this.longText(tag)
      const value = this.value(depth)
      if (key !== "__proto__") object[key] = value
      else defineField(object, key, value)
    }
    return object
  }

  private text(): string {
    const tag = this.bytes[this.skip(1)]
    return tag === F.SHORT_TEXT ? this.shortText(this.bytes[this.skip(1)]) : this.longText(tag)
  }

  private longText(tag: number): string {
    if (tag === F.ATTACHED) return this.lookUp(this.attached ?? []) as string
    if (tag !== F.UTF8 && tag !== F.UTF16) throw corrupt("text was expected")
    return this.bytes.toString(tag === F.UTF8 ? "utf8" : "utf16le", this.skip(this.int()), this.at)
  }

  private key(length: number): string {
    const bytes = this.bytes
    const at = this.skip(length)
    let hash = length
    for (let i = 0; i < length; i++) hash = (Math.imul(hash, 31) + bytes[at + i]) | 0
    const known = keys[hash & (KEY_CACHE - 1)]
    let same = known.length === length
    for (let i = 0; same && i < length; i++) same = known.charCodeAt(i) === bytes[at + i]
    if (same) return known
    return (keys[hash & (KEY_CACHE - 1)] = Object.keys({ [bytes.toString("latin1", at, at + length)]: 0 })[0])
  }

  private shortText(length: number): string {
    const b = this.bytes
    const at = this.skip(length)
    if (length > 12) return b.toString("latin1", at, at + length)
    // Up to 12 characters V8 concatenates by copying, which is cheaper than a native call.
    let text = ""
    let i = at
    for (; i + 4 <= this.at; i += 4) text += String.fromCharCode(b[i], b[i + 1], b[i + 2], b[i + 3])
    for (; i < this.at; i++) text += String.fromCharCode(b[i])
    return text
  }

  private bigint(): bigint {
    const digits = this.text()
    return digits[0] === "-" ? -BigInt(`0x${digits.slice(1)}`) : BigInt(`0x${digits}`)
  }

  private length(): number {
    const length = this.view.getFloat64(this.skip(8), true)
    if (length >>> 0 !== length) throw corrupt("an array is malformed")
    return length
  }

  private error(): Error {
    const type = F.errorTypes[this.bytes[this.skip(1)]]
    if (type === undefined) throw corrupt("an error is malformed")
    return type === AggregateError ? new type([]) : new type()
  }

  private blob(): object {
    const byteLength = this.int()
    const type = this.bytes[this.skip(1)]
    this.skip(F.aligned(this.at) - this.at)
    const copy = new Uint8Array(new Uint8Array(this.bytes.buffer, this.skip(byteLength), byteLength))
    if (constructors[type] === Uint8Array) return copy
    return type === ARRAY_BUFFER ? copy.buffer : checkedView(type, copy.buffer, 0, byteLength)
  }

  private viewOnBuffer(): object {
    const number = this.reserveNumber()
    const type = this.int()
    // None of these has parts, so they are read as if at the greatest depth.
    const offset = this.value(F.MAX_DEPTH) as number
    const byteLength = this.value(F.MAX_DEPTH) as number
    return (this.seen[number] = checkedView(type, this.value(F.MAX_DEPTH) as ArrayBufferLike, offset, byteLength))
  }
}

const checkedView = (type: number, buffer: ArrayBufferLike, offset: number, byteLength: number): object => {
  const size = type === ARRAY_BUFFER || !constructors[type] ? NaN : (constructors[type].BYTES_PER_ELEMENT ?? 1)
  const fits = offset % size === 0 && byteLength % size === 0 && offset + byteLength <= buffer?.byteLength
  if (!fits) throw corrupt("a typed array is malformed")
  return viewOf(type, buffer, offset, byteLength)
}

/** The first `hidden` of the keys are not enumerable. */
const withEntries = (object: object, entries: ReadonlyArray<unknown>, hidden: number): object => {
  for (let i = 0; i < entries.length; i += 2) {
    const key = entries[i] as string
    // An error's `name` is hidden on its prototype, and usually needs no twin.
    if (i < 2 * hidden && (object as Record<string, unknown>)[key] === entries[i + 1] && key in object) continue
    defineField(object, key, entries[i + 1], i >= 2 * hidden)
  }
  return object
}
