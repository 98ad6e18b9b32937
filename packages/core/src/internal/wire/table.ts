/**
 * A hash table in one shared buffer, which nothing writes to once it is built. The buffer has three parts:
 *
 * - records: each a key and then its value, as a Writer writes them;
 * - slots: a power of two of them, probed linearly. Each is a hash and its record's offset plus one, or 0 if empty;
 * - order: the offset of each key's record, in the order in which the keys were first given.
 */
import { copyOfBytes, isShared, makeShared } from "./binary.ts"
import * as F from "./format.ts"
import type { Reader } from "./reader.ts"
import { endOfKey, hashOf } from "./tableKeys.ts"

export interface TableLayout {
  readonly recordBytes: number
  readonly slotCount: number
  readonly size: number
  /** Random, so that no list of keys collides in every table. */
  readonly seed: number
}

interface InspectOptions {
  readonly depth?: number | null
  readonly maxArrayLength?: number | null
}

type Inspect = (value: unknown, options: InspectOptions) => string

export const slotsIn = (buffer: ArrayBufferLike, recordBytes: number, slotCount: number): Int32Array =>
  new Int32Array(buffer, recordBytes, 2 * slotCount)

export const orderIn = (buffer: ArrayBufferLike, recordBytes: number, slotCount: number): Int32Array =>
  new Int32Array(buffer, recordBytes + 8 * slotCount)

const shared = (buffer: ArrayBufferLike): ArrayBufferLike => {
  if (isShared(buffer)) return buffer
  const copy = makeShared(buffer.byteLength)
  new Uint8Array(copy).set(new Uint8Array(buffer))
  return copy
}

/** True also for a table that another copy of Heddle made. */
export const isTable = (value: unknown): value is Table<any, any> =>
  typeof value === "object" && value !== null && Object.getPrototypeOf(value)?.["~heddle/SharedTable"] === true

export class Table<K, V> {
  readonly size: number
  /** It is visible so that comparing by fields, as Effect's `Equal` does, tells two tables apart. */
  private readonly seed: number
  // The rest is hidden from logs and comparisons, which would go through every byte.
  readonly #layout: TableLayout
  readonly #memory: F.Memory
  readonly #slots: Int32Array
  readonly #attached: ReadonlyArray<unknown>
  readonly #reader: Reader

  constructor(buffer: ArrayBufferLike, layout: TableLayout, attached: ReadonlyArray<unknown>, reader: Reader) {
    this.size = layout.size
    this.seed = layout.seed
    this.#layout = layout
    this.#memory = new F.Memory(reader.runtime, buffer)
    this.#slots = slotsIn(buffer, layout.recordBytes, layout.slotCount)
    this.#attached = attached
    this.#reader = reader
    Object.freeze(this)
  }

  get "~heddle/SharedTable"(): unknown {
    return true
  }

  static toParts(table: Table<unknown, unknown>, isolated?: boolean): ReadonlyArray<unknown> {
    const { bytes } = table.#memory
    return [isolated ? copyOfBytes(bytes) : bytes.buffer, table.#layout, table.#attached]
  }

  static fromParts([buffer, layout, attached]: Array<any>, reader: Reader): Table<unknown, unknown> {
    return new Table(shared(buffer), layout, attached, reader)
  }

  /** What its values hold that has no form as bytes, such as other tables and shared memory. */
  static attachedTo(table: Table<unknown, unknown>): ReadonlyArray<unknown> {
    return table.#attached
  }

  get(key: K): V | undefined {
    const at = this.#find(key)
    if (at < 0) return undefined
    const { bytes, view } = this.#memory
    const tag = bytes[at]
    if (tag === F.INT) return view.getInt32(at + 1, true) as V
    if (tag === F.DOUBLE) return view.getFloat64(at + 1, true) as V
    const reader = this.#readerAt(at)
    return (tag === F.SHORT_TEXT ? reader.text() : reader.next()) as V
  }

  has(key: K): boolean {
    return this.#find(key) >= 0
  }

  *keys(): IterableIterator<K> {
    for (const at of this.#order()) yield this.#readerAt(at).next() as K
  }

  *values(): IterableIterator<V> {
    for (const [, value] of this) yield value
  }

  *entries(): IterableIterator<[K, V]> {
    for (const at of this.#order()) {
      const reader = this.#readerAt(at)
      yield [reader.next() as K, reader.next() as V]
    }
  }

  [Symbol.iterator](): IterableIterator<[K, V]> {
    return this.entries()
  }

  toJSON(): unknown {
    return { _id: "SharedTable", size: this.size }
  }

  toString(): string {
    return JSON.stringify(this)
  }

  /** As Node prints a Map, without decoding the entries that it would leave out. */
  [Symbol.for("nodejs.util.inspect.custom")](depth: number | null, options: InspectOptions, inspect: Inspect): string {
    if (depth !== null && depth < 0) return "[SharedTable]"
    const most = options.maxArrayLength ?? Infinity
    const first = new Map<K, V>()
    for (const [key, value] of this) if (first.set(key, value).size > most) break
    const more = this.size - most
    return inspect(first, { ...options, depth })
      .replace(/^Map\(\d+\)/, `SharedTable(${this.size})`)
      .replace(/1 more item(?=\s*}$)/, (one) => (more > 1 ? `${more} more items` : one))
  }

  /** Where the key's value is, or -1. */
  #find(key: unknown): number {
    if (typeof key !== "string" && typeof key !== "number") return -1
    const slots = this.#slots
    const mask = slots.length - 1
    const hash = hashOf(key, this.seed)
    for (let slot = (hash << 1) & mask; slots[slot + 1] > 0; slot = (slot + 2) & mask) {
      if (slots[slot] !== hash) continue
      const end = endOfKey(this.#memory, slots[slot + 1] - 1, key)
      if (end >= 0) return end
    }
    return -1
  }

  #order(): Int32Array {
    const { recordBytes, size, slotCount } = this.#layout
    return orderIn(this.#memory.bytes.buffer, recordBytes, slotCount).subarray(0, size)
  }

  #readerAt(at: number): Reader {
    this.#reader.open(this.#memory, at, this.#layout.recordBytes - at, this.#attached)
    return this.#reader
  }
}
