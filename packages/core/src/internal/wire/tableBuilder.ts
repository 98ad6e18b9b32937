/** Lays out the buffer that `table.ts` describes. */
import { makeShared } from "./binary.ts"
import { standardRuntime } from "./copy.ts"
import * as F from "./format.ts"
import { Reader } from "./reader.ts"
import { isTable, orderIn, slotsIn, Table } from "./table.ts"
import { endOfKey, hashOf } from "./tableKeys.ts"
import { stepOf, Unsendable } from "./unsendable.ts"
import { CLONED, Writer } from "./writer.ts"

/** Records are kept in pages until their total is known. One buffer that doubled would leave as much again behind. */
const PAGE_BYTES = 1 << 19
/** An offset is a 32-bit integer. */
const MAX_RECORD_BYTES = 2 ** 31 - 16
const MAX_LOAD = 0.7

interface Page {
  readonly offset: number
  readonly bytes: Uint8Array
  /** The hash and the offset of each of its records. */
  readonly index: Int32Array
}

interface Records {
  readonly pages: ReadonlyArray<Page>
  readonly count: number
  readonly byteLength: number
  readonly attached: ReadonlyArray<unknown>
}

/** A table in a table is attached whole, so that it crosses as any table does, even out of a process. */
class RecordWriter extends Writer {
  override value(value: unknown, depth: number): void {
    if (isTable(value)) this.attach(F.ATTACHED, value)
    else super.value(value, depth)
  }
}

const kindOf = (value: unknown): string => (value === null ? "null" : typeof value)

const refusal = (problem: string, options?: ErrorOptions): TypeError =>
  new TypeError(`SharedTable.from ${problem}`, options)

/** Gives the key. */
const writeRecord = (writer: Writer, entry: unknown, position: number): string | number => {
  if (!Array.isArray(entry))
    throw refusal(`needs [key, value] pairs, and entry ${position} is of type ${kindOf(entry)}`)
  const key: unknown = entry[0]
  const value: unknown = entry[1]
  if (typeof key === "string") writer.text(key)
  // As in a Map, -0 is 0.
  else if (typeof key === "number") writer.number(key + 0)
  else throw refusal(`needs strings or numbers as keys, and that of entry ${position} is of type ${kindOf(key)}`)
  try {
    if (typeof value === "string") writer.text(value)
    else writer.add(value, CLONED)
  } catch (cause) {
    throw refusal(`cannot hold a value: ${Unsendable.from(cause).within(stepOf(key)).message}`, { cause })
  }
  return key
}

const writeRecords = (entries: Iterable<unknown>, runtime: F.WireRuntime, seed: number): Records => {
  const writer = new RecordWriter(runtime, Infinity)
  const pages: Array<Page> = []
  const index: Array<number> = []
  let indexed = 0
  let count = 0
  let offset = 0
  const endPage = (): void => {
    const { attached, bytes } = writer.take().packet
    // Attachments are numbered through the whole table.
    writer.attached = attached as Array<unknown> | undefined
    if (offset + bytes.length > MAX_RECORD_BYTES)
      throw new RangeError(`SharedTable.from has passed 2 GB of keys and values at entry ${count}. Use several tables`)
    pages.push({ offset, bytes, index: new Int32Array(index.slice(0, indexed)) })
    offset = F.aligned(offset + bytes.length)
    indexed = 0
  }
  for (const entry of entries) {
    const at = offset + writer.size
    index[indexed++] = hashOf(writeRecord(writer, entry, count++), seed)
    index[indexed++] = at
    if (writer.size >= PAGE_BYTES) endPage()
  }
  endPage()
  return { pages, count, byteLength: offset, attached: writer.attached ?? [] }
}

/** Gives the number of different keys. As in a Map, a key keeps its first place and its last value. */
const fillSlots = (
  pages: ReadonlyArray<Page>,
  slots: Int32Array,
  order: Int32Array,
  isSameKey: (first: number, second: number) => boolean
): number => {
  const mask = slots.length - 1
  let size = 0
  // Until all are in, a slot has its key's place in `order` instead of the offset.
  for (const { index } of pages) {
    for (let i = 0; i < index.length; i += 2) {
      const hash = index[i]
      const at = index[i + 1]
      let slot = (hash << 1) & mask
      while (slots[slot + 1] > 0 && !(slots[slot] === hash && isSameKey(order[slots[slot + 1] - 1], at)))
        slot = (slot + 2) & mask
      slots[slot] = hash
      order[(slots[slot + 1] ||= ++size) - 1] = at
    }
  }
  for (let i = 1; i < slots.length; i += 2) if (slots[i] > 0) slots[i] = order[slots[i] - 1] + 1
  return size
}

export const buildTable = <K, V>(entries: Iterable<readonly [K, V]>): Table<K, V> => {
  if (typeof entries?.[Symbol.iterator] !== "function")
    throw refusal("needs a Map, or another iterable of [key, value] pairs. For an object, use Object.entries")
  const runtime = standardRuntime(false)
  const seed = (Math.random() * 2 ** 32) | 0
  const { attached, byteLength: recordBytes, count, pages } = writeRecords(entries, runtime, seed)
  const slotCount = 2 ** Math.ceil(Math.log2(count / MAX_LOAD + 1))
  const buffer = makeShared(recordBytes + 8 * slotCount + 4 * count)
  const memory = new F.Memory(runtime, buffer)
  for (const { bytes, offset } of pages) memory.bytes.set(bytes, offset)
  const reader = new Reader(runtime)
  const isSameKey = (first: number, second: number): boolean => {
    reader.open(memory, first, recordBytes - first)
    return endOfKey(memory, second, reader.next() as string | number) >= 0
  }
  const slots = slotsIn(buffer, recordBytes, slotCount)
  const size = fillSlots(pages, slots, orderIn(buffer, recordBytes, slotCount), isSameKey)
  return new Table(buffer, { recordBytes, slotCount, size, seed }, attached, reader)
}
