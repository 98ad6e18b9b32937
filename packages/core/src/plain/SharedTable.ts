/** A lookup table that is built once and read by every thread, with no copy for each. */
import type { Faulty, Mistake } from "../internal/task/effect/mistakes.ts"
import { isTable } from "../internal/wire/table.ts"
import { buildTable } from "../internal/wire/tableBuilder.ts"

/** Keys are compared as a Map compares them, so `1` is not `"1"`. */
export type Key = string | number

/** An immutable Map in shared memory. It iterates in the order of insertion. */
export interface SharedTable<K, out V> extends Iterable<[K, V]> {
  readonly "~heddle/SharedTable": unknown
  readonly size: number
  /** A value that is an object is a new copy each time. */
  get(key: K): V | undefined
  has(key: K): boolean
  keys(): IterableIterator<K>
  values(): IterableIterator<V>
  entries(): IterableIterator<[K, V]>
}

type PlainValue<V> = [Faulty<V>] extends [never]
  ? unknown
  : Mistake<"A value holds a function, a symbol or an instance with methods. Use plain data", V>

/**
 * Copies the entries, whose values may be anything that crosses with no schema. A repeated key keeps its last value.
 *
 * @example
 * ```ts
 * import { SharedTable } from "@heddle/core/plain"
 *
 * // In a payload or in initialData, it reaches each thread without being copied.
 * const regions = SharedTable.from(Object.entries({ fr: "Europe", jp: "Asia" }))
 * console.log(regions.get("jp"))
 * ```
 *
 * ```text
 * Asia
 * ```
 */
export const from = <K, V>(
  entries: Iterable<readonly [K, V]> & Iterable<readonly [Key, unknown]> & NoInfer<PlainValue<V>>
): SharedTable<K, V> => buildTable<K, V>(entries)

/** It does not look at the entries. For a schema: `Schema.declare(SharedTable.isSharedTable<string, number>)`. */
export const isSharedTable = <K = Key, V = unknown>(value: unknown): value is SharedTable<K, V> => isTable(value)
