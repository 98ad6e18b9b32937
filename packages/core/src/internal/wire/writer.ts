import * as B from "./binary.ts"
import { type Class, classify } from "./classify.ts"
import * as F from "./format.ts"
import { noteDeparture } from "./pressure.ts"
import { Seen } from "./seen.ts"
import { MAX_SHAPE_KEYS, newNumbering, shapeOf } from "./shapeWriter.ts"
import { Sink } from "./sink.ts"
import * as U from "./unsendable.ts"

/** The value came out of a schema that rebuilt or described every part of it. */
export const DESCRIBED = 0
/**
 * Any value that arrives with all its fields and methods. An instance that has only fields arrives as a plain object.
 */
export const CLONED = 1
/** The same, but such an instance is refused too. */
export const UNCHANGED = 2

const HUGE_ARRAY = 128
/** Up to this size, copying a buffer through shared memory is quicker than the message that would move it. */
const COPIED_TRANSFER_BYTES = 1 << 15
const ERROR_KEYS = ["stack", "message", ...F.HIDDEN_ERROR_KEYS]
const { hasOwnProperty, propertyIsEnumerable } = Object.prototype

type Fields = Readonly<Record<string, unknown>>

/** Names the item at an index of a list, for the path in an error. */
type Label = (items: ReadonlyArray<unknown>, index: number) => string

/** Writes a value in a way of its own, or throws. */
export type Write = (writer: Writer, value: unknown) => void

const byIndex: Label = (_, index) => `[${index}]`
const byKey: Label = (entries, index) => (index % 2 === 0 ? "[a key]" : U.stepOf(entries[index - 1]))
const unlabelled: Label = () => ""

const entriesOf = (object: object, keys: ReadonlyArray<string>): Array<unknown> =>
  keys.flatMap((key) => [key, (object as Record<string, unknown>)[key]])

/** Captures a sequence of values into a private buffer. Each arrives as what it was, or is refused with its path. */
export class Writer extends Sink {
  private fidelity: number = CLONED
  private readonly seen: Seen = new Seen()
  /** How many shapes the value being written has spelled out, and the mark that those carry. */
  private shapes: number = 0
  private numbering: number = 0
  /** The private buffers and views of the value being written. */
  private binaries: Array<B.Binary> | undefined = undefined
  /** Set when the value is written for the second time, because some of those overlap. */
  private placements: Map<B.Binary, B.Placement> | undefined = undefined
  /** What the value's schema allows to be moved out of it, and those of them that have been met. */
  private movable: ReadonlySet<unknown> | undefined = undefined
  private moved: Set<Transferable> | undefined = undefined
  /** The extensions whose parts are being written. A part cannot refer to them, as they are built from their parts. */
  private readonly unbuilt: Array<object> = []

  /** Appends one value. If it cannot cross, this throws `Unsendable` and the values before it are intact. */
  add(value: unknown, fidelity: number, movable?: ReadonlyArray<Transferable>, write?: Write): void {
    if (typeof value === "number" && write === undefined) return this.number(value)
    const size = this.size
    const attached = this.attached?.length ?? 0
    const transferred = this.transfer?.length ?? 0
    this.fidelity = fidelity
    this.movable = movable && new Set(movable)
    try {
      this.whole(value, write)
      if (this.binaries !== undefined && this.binaries.length > 1) {
        this.placements = B.placeOverlapping(this.binaries, this.movable)
        if (this.placements.size > 0) {
          this.rewind(size, attached, transferred)
          this.whole(value, write)
        }
      }
      if (this.moved !== undefined) this.detach([...this.moved], attached)
    } catch (thrown) {
      this.rewind(size, attached, transferred)
      throw U.Unsendable.from(thrown)
    } finally {
      this.seen.clear()
      this.binaries = this.placements = this.movable = this.moved = undefined
    }
  }

  private whole(value: unknown, write: Write | undefined): void {
    this.shapes = 0
    this.numbering = newNumbering()
    if (write === undefined) this.value(value, 0)
    else write(this, value)
  }

  private rewind(size: number, attached: number, transferred: number): void {
    this.truncate(size)
    this.attached = attached === 0 ? undefined : this.attached!.slice(0, attached)
    this.transfer?.splice(transferred)
    this.moved = undefined
    this.unbuilt.length = 0
    this.seen.clear()
  }

  /** Takes them from their owner. That comes last, so that a value that is refused keeps them. */
  private detach(originals: Array<Transferable>, firstAttachment: number): void {
    this.endLoans()
    const twins = this.runtime.detach(originals)
    const twinOf = new Map<unknown, unknown>(originals.map((original, i) => [original, twins[i]]))
    const copied = new Set(twins)
    const attached = this.attached ?? []
    for (let i = firstAttachment; i < attached.length; i++) {
      attached[i] = twinOf.get(attached[i]) ?? attached[i]
      if (copied.delete(attached[i] as Transferable)) (this.transfer ??= []).push(attached[i] as Transferable)
    }
    // This frees their memory now, with no collection.
    for (const buffer of copied) (buffer as ArrayBuffer).transfer(0)
  }

  /** Only for use during `add`. */
  value(value: unknown, depth: number): void {
    if (typeof value === "number") this.number(value)
    else if (typeof value === "string") this.text(value)
    else if (typeof value === "boolean") this.byte(value ? F.TRUE : F.FALSE)
    else if (value === undefined) this.byte(F.UNDEFINED)
    else if (value === null) this.byte(F.NULL)
    else if (typeof value === "object") this.object(value, depth + 1)
    else if (typeof value !== "bigint") throw U.notData(value)
    else {
      this.byte(F.BIGINT)
      this.text(value.toString(16))
    }
  }

  private object(value: object, depth: number): void {
    // A schema has gone through each occurrence of an object by itself already.
    const before = this.fidelity === DESCRIBED ? -1 : this.seen.find(value)
    if (before >= 0) return this.again(value, before)
    if (depth > F.MAX_DEPTH) throw new U.Unsendable("the value", `is over ${F.MAX_DEPTH} levels deep. Flatten it`)
    const prototype: object | null = Object.getPrototypeOf(value)
    if (prototype === Object.prototype) return this.record(value as Fields, depth)
    if (prototype === Array.prototype && Array.isArray(value)) return this.array(value, depth)
    if (prototype === null) return this.fields(F.BARE_OBJECT, value, depth)
    const type = classify(value, prototype)
    if (!type.exact && this.fidelity === UNCHANGED) throw U.wouldLoseClass(value)
    if (type.kind === "Object") return this.record(value as Fields, depth)
    if (type.kind === "Array") return this.array(value as Array<unknown>, depth)
    // The parts are written from here, so that no kind of object needs more of the stack than a plain one.
    const parts = this.header(value, type)
    if (parts === undefined) return
    if (type.kind !== "extension") return this.items(parts, depth, type.kind === "Set" ? byIndex : byKey)
    this.unbuilt.push(value)
    this.items(parts, depth, unlabelled)
    this.unbuilt.pop()
  }

  private again(value: object, index: number): void {
    if (this.unbuilt.length > 0 && this.unbuilt.includes(value)) {
      throw new U.Unsendable(U.nameOf(value), "contains itself. Begin the cycle at a plain object or array")
    }
    this.int(F.AGAIN, index)
  }

  private record(object: Fields, depth: number): void {
    const keys = Object.keys(object)
    const shape = shapeOf(keys)
    if (shape === undefined && keys.length <= MAX_SHAPE_KEYS) return this.fields(F.OBJECT, object, depth)
    this.refuseSymbolKeys(object)
    if (shape === undefined) {
      this.byte(F.DICTIONARY)
      this.texts(keys)
    } else if (shape.numbering === this.numbering) {
      this.int(F.SAME_SHAPE, shape.number)
    } else {
      shape.numbering = this.numbering
      shape.number = this.shapes++
      this.words(F.NEW_SHAPE, shape.words)
    }
    let i = 0
    try {
      // V8 reads a small object's fields by position in this kind of loop, and looks each one up in any other.
      if (shape !== undefined) {
        for (const key in object) {
          if (key !== keys[i]) break
          this.value(object[key], depth)
          i++
        }
      }
      for (; i < keys.length; i++) {
        const field = object[keys[i]]
        // A key that a getter has deleted gives undefined or an inherited member, so these two need no second lookup.
        const isThere = typeof field === "number" || typeof field === "string" || hasOwnProperty.call(object, keys[i])
        if (isThere) this.value(field, depth)
        else this.byte(F.END)
      }
    } catch (thrown) {
      throw U.Unsendable.from(thrown).within(U.stepOf(keys[i]))
    }
  }

  private fields(tag: number, object: object, depth: number): void {
    this.refuseSymbolKeys(object)
    this.byte(tag)
    let key = ""
    try {
      for (key in object) {
        if (!hasOwnProperty.call(object, key)) continue
        this.text(key)
        this.value((object as Record<string, unknown>)[key], depth)
      }
    } catch (thrown) {
      throw U.Unsendable.from(thrown).within(U.stepOf(key))
    }
    this.byte(F.END)
  }

  private refuseSymbolKeys(object: object): void {
    if (this.fidelity === DESCRIBED) return
    const symbols = Object.getOwnPropertySymbols(object)
    for (let i = 0; i < symbols.length; i++) {
      if (propertyIsEnumerable.call(object, symbols[i])) throw U.wouldLoseKey(symbols[i])
    }
  }

  private array(array: ReadonlyArray<unknown>, depth: number): void {
    const length = array.length
    if (this.fidelity === DESCRIBED || this.isDense(array)) {
      if (length >= F.LONG_ARRAY && (this.numbers(array) || this.texts(array))) return
      this.int(F.ARRAY, length)
      let i = 0
      try {
        for (; i < length; i++) this.value(array[i], depth)
      } catch (thrown) {
        throw U.Unsendable.from(thrown).within(`[${i}]`)
      }
    } else {
      this.double(F.SPARSE_ARRAY, length)
      this.items(entriesOf(array, Object.keys(array)), depth, byKey)
    }
  }

  /** Whether it has no holes and no named properties. */
  private isDense(array: ReadonlyArray<unknown>): boolean {
    const length = array.length
    if (array.includes(undefined)) for (let i = 0; i < length; i++) if (!(i in array)) return false
    return length < HUGE_ARRAY ? Object.keys(array).length === length : !this.runtime.hasNamedValues(array)
  }

  private items(items: ReadonlyArray<unknown>, depth: number, label: Label): void {
    this.int(F.ARRAY, items.length)
    let i = 0
    try {
      for (; i < items.length; i++) this.value(items[i], depth)
    } catch (thrown) {
      throw U.Unsendable.from(thrown).within(label(items, i))
    }
  }

  /** Writes what comes before an object's parts, and gives those if it has any. */
  private header(value: object, type: Class): ReadonlyArray<unknown> | undefined {
    switch (type.kind) {
      case "binary":
        if ("length" in value && this.runtime.hasNamedValues(value as B.TypedArray))
          throw U.wouldLoseKey(Reflect.ownKeys(value).at(-1)!)
        return void this.binary(value as B.Binary, type.type)
      case "SharedArrayBuffer":
        if (this.runtime.isolated) throw U.boundToProcess("shared memory", "a copy")
        return void this.attach(F.ATTACHED_OBJECT, value)
      case "extension":
        this.byte(F.EXTENSION)
        this.text(type.extension.name)
        return type.extension.toParts(value, this.runtime.isolated)
      case "error": {
        const hidden = ERROR_KEYS.filter((key) => key in value && !propertyIsEnumerable.call(value, key))
        this.int(F.ERROR, hidden.length)
        this.byte(type.type)
        return entriesOf(value, [...hidden, ...Object.keys(value)])
      }
      case "opaque":
        return void this.platformObject(value)
    }
    for (const key in value) throw U.wouldLoseKey(key)
    if (type.kind === "Date") return void this.double(F.DATE, (value as Date).getTime())
    this.byte(type.kind === "Map" ? F.MAP : F.SET)
    if (type.kind === "Set") return [...(value as Set<unknown>)]
    const entries: Array<unknown> = []
    for (const [key, item] of value as Map<unknown, unknown>) entries.push(key, item)
    return entries
  }

  /** Only the viewed part of a private buffer crosses. */
  private binary(binary: B.Binary, type: number): void {
    const buffer = B.bufferOf(binary)
    const { byteLength } = binary
    const isView = type !== B.ARRAY_BUFFER
    if (B.isShared(buffer))
      return isView ? this.viewOn(buffer, type, B.offsetOf(binary), byteLength) : this.attach(F.ATTACHED_OBJECT, buffer)
    if ((buffer as ArrayBuffer).detached) {
      throw new U.Unsendable("a buffer", "has been transferred already, and is empty. Send a copy to keep using it")
    }
    const moves = this.movable?.has(buffer) === true && byteLength === buffer.byteLength
    if (moves && isView) return this.viewOn(buffer, type, 0, byteLength)
    ;(this.binaries ??= []).push(binary)
    if (moves) return this.moveBuffer(buffer as ArrayBuffer)
    const placement = isView ? this.placements?.get(binary) : undefined
    if (placement !== undefined) return this.viewOn(placement.buffer, type, placement.offset, byteLength)
    if (!isView && (buffer as ArrayBuffer).resizable) return this.platformObject(buffer)
    if (byteLength <= this.attachAbove) return this.blob(type, B.bytesOf(binary))
    const isSpare = byteLength === buffer.byteLength && B.abandoned.delete(buffer)
    const copy = isSpare ? (buffer as ArrayBuffer) : B.copyOfBytes(binary)
    this.copiedBytes += byteLength
    ;(this.transfer ??= []).push(copy)
    if (isView) this.viewHeader(type, 0, byteLength)
    // The reader numbers it, as it does every object.
    if (isView) this.seen.find(copy)
    this.attach(F.ATTACHED_OBJECT, copy)
  }

  private viewOn(buffer: ArrayBufferLike, type: number, offset: number, byteLength: number): void {
    this.viewHeader(type, offset, byteLength)
    this.object(buffer, 0)
  }

  private viewHeader(type: number, offset: number, byteLength: number): void {
    this.int(F.VIEW, type)
    this.number(offset)
    this.number(byteLength)
  }

  /** Its owner loses it either way. */
  private moveBuffer(buffer: ArrayBuffer): void {
    noteDeparture(buffer)
    if (buffer.byteLength > COPIED_TRANSFER_BYTES || buffer.resizable) return this.move(buffer)
    ;(this.moved ??= new Set()).add(buffer)
    this.blob(B.ARRAY_BUFFER, B.bytesOf(buffer))
  }

  private move(transferable: Transferable): void {
    ;(this.moved ??= new Set()).add(transferable)
    this.attach(F.ATTACHED_OBJECT, transferable)
  }

  /** A Blob, a key, a port: what only the platform can carry. Any other instance would lose its methods. */
  private platformObject(value: object): void {
    const isMovable = this.movable?.has(value) === true
    let clone: object | undefined
    try {
      clone = isMovable ? value : structuredClone(value)
    } catch (problem) {
      if (String(problem).includes("transfer")) {
        throw new U.Unsendable(U.nameOf(value), "can only be transferred. Declare it with Transferable.schema")
      }
    }
    if (clone === undefined || Object.getPrototypeOf(clone) !== Object.getPrototypeOf(value))
      throw U.wouldLoseClass(value)
    if (this.runtime.isolated) throw U.boundToProcess(U.nameOf(value), "the bytes that it is made from")
    if (isMovable) this.move(value as Transferable)
    else this.attach(F.ATTACHED_OBJECT, clone)
  }
}
