/** The terminal operations of a pipeline. Accumulators are plain data, because those of stolen chunks cross threads. */
import type { TypedArray } from "../wire/binary.ts"
import { checkAssociative, type Combine } from "./associativity.ts"
import type { Terminal, Fold } from "./plan.ts"

export type TypedArrayType = new (length: number) => TypedArray
type Compare = (a: any, b: any) => number

const CHECKED_MERGES = 4

const add = (a: number, b: number): number => a + b
const zero = (): number => 0
const nothing = (): undefined => undefined
const concat = (left: Array<unknown>, right: Array<unknown>): Array<unknown> => left.concat(right)
/** For accumulators that are costly to merge. */
const fewChunks = (length: number): number => Math.max(128, length / 65_536)

export const sum: Terminal = { initial: zero, fold: (total: number, value: number) => total + value, combine: add }

export const count: Terminal = { initial: zero, fold: (total: number) => total + 1, combine: add }

/** An accumulator of at most one value, so that `undefined` can be one. */
export const reduce = (f: (a: any, b: any) => unknown, finish: (box: Array<unknown>) => unknown): Terminal => ({
  initial: () => [],
  fold: (box: Array<unknown>, value) => {
    box[0] = box.length === 0 ? value : f(box[0], value)
    return box
  },
  combine: (left, right) => (left.length === 0 ? right : right.length === 0 ? left : [f(left[0], right[0])]),
  finish
})

/** `reduce` with a function of the user's, which is checked at the start of each chunk and wherever two meet. */
export const checkedReduce = (initial: unknown, f: Combine): Terminal => {
  const checked = (left: unknown, right: unknown): unknown => {
    checkAssociative("reduce", f, left, right, initial)
    return f(left, right)
  }
  return {
    ...reduce(checked, (box) => (box.length === 0 ? initial : checked(initial, box[0]))),
    fold: (box: Array<unknown>, value) => {
      if (box.length === 2) box[0] = f(box[0], value)
      else if (box.length === 0) box.push(value)
      else return [checked(box[0], value), true]
      return box
    }
  }
}

export const fold = (make: () => unknown, step: Fold, merge: Combine): Terminal => ({
  initial: () => make(),
  fold: step,
  combine: merge,
  chunks: fewChunks
})

export const forEach = (f: (value: any) => void): Terminal => ({
  initial: nothing,
  fold: (_, value) => void f(value),
  combine: nothing,
  writes: true
})

const search = { initial: nothing, combine: (left: unknown, right: unknown) => left ?? right, stopsEarly: true }

export const findFirst = (matches: (value: any) => boolean): Terminal => ({
  ...search,
  fold: (_, value) => (matches(value) ? [value] : undefined),
  finish: (box: [unknown] | undefined) => box?.[0]
})

/** Gives `verdict` if that is the answer for some element. The element is not kept, as it might not cross threads. */
export const decide = (predicate: (value: any) => unknown, verdict: boolean): Terminal => ({
  ...search,
  fold: (_, value) => (Boolean(predicate(value)) === verdict ? verdict : undefined),
  finish: (found: boolean | undefined) => found ?? !verdict
})

export const groupBy = (
  key: (a: any) => unknown,
  value: (a: any) => unknown,
  merge: (a: any, b: any) => unknown
): Terminal => {
  // The first few merges of each chunk, and of each two that meet, are checked.
  let unchecked = 0
  const put = (groups: Map<unknown, unknown>, name: unknown, item: unknown): Map<unknown, unknown> => {
    const before = groups.get(name)
    if (before === undefined && !groups.has(name)) return groups.set(name, item)
    if (unchecked > 0) {
      unchecked--
      checkAssociative("groupBy", merge, before, item)
    }
    return groups.set(name, merge(before, item))
  }
  return {
    initial: () => {
      unchecked = CHECKED_MERGES
      return new Map()
    },
    fold: (groups, item) => {
      const name = key(item)
      if (typeof name === "object" && name !== null) throw new TypeError("groupBy needs keys that are not objects")
      return put(groups, name, value(item))
    },
    combine: (left, right: Map<unknown, unknown>) => {
      unchecked = CHECKED_MERGES
      for (const [name, item] of right) put(left, name, item)
      return left
    },
    chunks: fewChunks
  }
}

const collect = {
  initial: (): Array<unknown> => [],
  fold: (items: Array<unknown>, value: unknown): Array<unknown> => {
    items.push(value)
    return items
  }
}

/** Chunks are joined once, at the end. */
export const toArray: Terminal = {
  ...collect,
  seal: (items) => [items],
  isPieces: true,
  combine: concat,
  finish: (chunks: Array<Array<unknown>>) => {
    return ([] as Array<unknown>).concat(...chunks)
  }
}

interface Filling {
  array: TypedArray
  size: number
}

const collectInto = (type: TypedArrayType): Pick<Terminal, "initial" | "fold"> => ({
  initial: (length): Filling => ({ array: new type(length), size: 0 }),
  fold: (filling: Filling, value: number) => {
    if (filling.size === filling.array.length) filling.array = joined(type, [filling.array], filling.size * 2 + 16)
    filling.array[filling.size++] = value
    return filling
  }
})

const joined = (type: TypedArrayType, parts: ReadonlyArray<TypedArray>, length: number): TypedArray => {
  const all = new type(length)
  let at = 0
  for (const part of parts) {
    all.set(part as never, at)
    at += part.length
  }
  return all
}

/** Not a view, which after a strict filter would keep memory for every element of the source. */
const filled = ({ array, size }: Filling): TypedArray => (size === array.length ? array : array.slice(0, size))

export const toTypedArray = (type: TypedArrayType): Terminal => ({
  ...collectInto(type),
  seal: (filling) => [filled(filling)],
  combine: concat,
  finish: (parts: Array<TypedArray>) =>
    joined(
      type,
      parts,
      parts.reduce((length, part) => length + part.length, 0)
    )
})

const merge = <T extends { [index: number]: unknown; length: number }>(
  left: T,
  right: T,
  into: T,
  compare: Compare
): T => {
  let l = 0
  let r = 0
  let at = 0
  while (l < left.length && r < right.length) into[at++] = compare(left[l], right[r]) > 0 ? right[r++] : left[l++]
  while (l < left.length) into[at++] = left[l++]
  while (r < right.length) into[at++] = right[r++]
  return into
}

/** Stable, with `undefined` last as in `Array.prototype.sort`. */
export const sort = (compare: Compare): Terminal => ({
  ...collect,
  seal: (items: Array<unknown>) => items.sort(compare),
  combine: (left, right) =>
    merge(left, right, [] as Array<unknown>, (a, b) => (b === undefined ? -1 : a === undefined ? 1 : compare(a, b))),
  chunks: (length) => Math.max(32, length / 16_384)
})

/** The order of `TypedArray.prototype.sort`: -0 before 0, and NaN last. */
const numerically = (a: number, b: number): number =>
  a < b ? -1 : a > b || a !== a || (Object.is(a, 0) && Object.is(b, -0)) ? 1 : -1

export const sortNumbers = (type: TypedArrayType): Terminal => ({
  ...collectInto(type),
  seal: (filling) => filled(filling).sort(),
  combine: (left: TypedArray, right: TypedArray) =>
    merge(left, right, new type(left.length + right.length), numerically),
  chunks: (length) => Math.max(16, length / 262_144)
})
