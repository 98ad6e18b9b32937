import { ARRAY_BUFFER, constructors, viewOf } from "./binary.ts"
import { extensionNamed } from "./extensions.ts"
import * as F from "./format.ts"
import { layoutReaderFor, type ReadsLayout } from "./knownLayouts.ts"
import { addHeapPressure, noteArrival } from "./pressure.ts"
import { knownShapes, ShapeReader } from "./shapeReader.ts"
import { corrupt, Source } from "./source.ts"
import { isStackOverflow, tooDeepForStack } from "./unsendable.ts"

export const defineField = (object: object, key: string, value: unknown, enumerable: boolean = true): void =>
  void Object.defineProperty(object, key, { value, enumerable, writable: true, configurable: true })

/** What a reader is open on when it has no packet. */
let nothing: F.Memory | undefined

/**
 * Reads back the values that a Writer wrote. Bytes that no Writer wrote give an error, in time linear in their size.
 */
export class Reader extends Source {
  private seen: Array<unknown> = []
  private seenCount: number = 0
  /** Those that the value being read has spelled out. */
  private shapes: Array<ShapeReader> = []
  private shapeCount: number = 0
  private lastLayout: ReadsLayout | undefined = undefined
  readonly runtime: F.WireRuntime

  constructor(runtime: F.WireRuntime) {
    super((nothing ??= new F.Memory(runtime, new ArrayBuffer(0))))
    this.runtime = runtime
  }

  open(memory: F.Memory, offset: number, size: number, attached?: ReadonlyArray<unknown>): void {
    this.bytes = memory.bytes
    this.view = memory.view
    this.at = offset
    this.end = offset + size
    this.attached = attached
  }

  openPacket({ attached, bytes: given }: F.Packet): void {
    // Doubles are read in place, at multiples of 8 from the start of the packet.
    const bytes = given.byteOffset % 8 === 0 ? given : new Uint8Array(given)
    this.open(new F.Memory(this.runtime, bytes.buffer), bytes.byteOffset, bytes.length, attached)
  }

  /** For a value that reads its own contents later. */
  another(): Reader {
    return new Reader(this.runtime)
  }

  /** Lets go of the packet. */
  close(): void {
    this.open(nothing!, 0, 0)
  }

  next(): unknown {
    try {
      return this.takes(F.LAID_OUT) ? this.laidOut() : this.value(0)
    } catch (thrown) {
      throw isStackOverflow(thrown) ? tooDeepForStack() : thrown
    } finally {
      if (this.seenCount > 64) this.seen = []
      else while (this.seenCount > 0) this.seen[--this.seenCount] = undefined
      if (this.shapeCount > 64) this.shapes = []
      this.seenCount = this.shapeCount = 0
    }
  }

  private laidOut(): unknown {
    const fingerprint = this.view.getFloat64(this.skip(8), true)
    if (this.lastLayout?.fingerprint !== fingerprint) this.lastLayout = layoutReaderFor(fingerprint)
    return this.lastLayout.read(this)
  }

  /** Only for use during `next`. */
  value(depth: number): unknown {
    const tag = this.bytes[this.skip(1)]
    switch (tag) {
      case F.INT:
        return this.int()
      case F.DOUBLE:
        return this.view.getFloat64(this.skip(8), true)
      case F.SHORT_TEXT:
        return this.shortText(this.bytes[this.skip(1)])
      case F.NEW_SHAPE:
        return (this.shapes[this.shapeCount++] = this.shape()).fill(this, this.remember({}), this.deeper(depth))
      case F.SAME_SHAPE:
        return (this.lookUp(this.shapes, this.shapeCount) as ShapeReader).fill(
          this,
          this.remember({}),
          this.deeper(depth)
        )
      case F.OBJECT:
        return this.fields({}, this.deeper(depth))
      case F.ARRAY:
        return this.array(this.deeper(depth))
      case F.TRUE:
        return true
      case F.FALSE:
        return false
      case F.NULL:
        return null
      case F.UNDEFINED:
        return undefined
      case F.LATIN1:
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
      case F.DICTIONARY:
        return this.valuesOf(this.keys(), this.remember({}), this.deeper(depth))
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
        return (this.seen[number] = extension.fromParts(this.items([], this.list(depth)), this))
      }
      case F.AGAIN:
        return this.lookUp(this.seen, this.seenCount)
      case F.ATTACHED:
        return this.lookUp(this.attached ?? [])
      case F.ATTACHED_OBJECT:
        return this.remember(noteArrival(this.lookUp(this.attached ?? [])))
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

  /** An array that is pushed to begins with room for 17 items, and most have only a few. */
  private array(depth: number): Array<unknown> {
    const length = this.int()
    const array = this.remember(new Array<unknown>(length > 0 && length < F.LONG_ARRAY ? length : 0))
    for (let i = 0; i < length; i++) array[i] = this.value(depth)
    return array
  }

  private items(into: Array<unknown>, depth: number): Array<unknown> {
    for (let left = this.int(); left > 0; left--) into.push(this.value(depth))
    return into
  }

  private shape(): ShapeReader {
    const view = this.view
    const hash = this.int()
    const count = this.int()
    const start = this.skip(4 * count)
    const known = knownShapes.get(hash)
    if (known !== undefined && known.isAt(view, start, count)) return known
    return ShapeReader.learn(hash, view, start, count)
  }

  /** Gives `object` a value for each key. Only for use during `next`. */
  valuesOf(keys: ReadonlyArray<string>, object: Record<string, unknown>, depth: number): object {
    for (let i = 0; i < keys.length; i++) {
      if (this.takes(F.END)) continue
      if (keys[i] !== "__proto__") object[keys[i]] = this.value(depth)
      else defineField(object, keys[i], this.value(depth))
    }
    return object
  }

  private fields(object: Record<string, unknown>, depth: number): object {
    this.remember(object)
    while (!this.takes(F.END)) {
      const key = this.key()
      const value = this.value(depth)
      if (key !== "__proto__") object[key] = value
      else defineField(object, key, value)
    }
    return object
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
    const bytes = new Uint8Array(this.bytes.buffer, this.skip(byteLength), byteLength)
    addHeapPressure(byteLength)
    const copy = new Uint8Array(bytes)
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
