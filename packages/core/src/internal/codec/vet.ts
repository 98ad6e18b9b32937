/** What structured clone accepts, and Heddle must not. */
import { typedArrays } from "./format.ts"

/**
 * Cloning recurses, and a worker's stack is four times the host's. A worker could send a value that the host fails to
 * read, which loses the message. The host reads about 1,800 levels.
 */
const DEPTH_MOST = 1500
/** A Set holds no more. */
const OBJECTS_MOST = 1 << 24

const clonedAsIs: ReadonlySet<unknown> = new Set(
  [Object, Array, Map, Set, Date, RegExp, ArrayBuffer, SharedArrayBuffer, DataView, ...typedArrays].map(
    (type) => type.prototype
  )
)

/** Throws if cloning would give the object another prototype. */
export const refuseInstance = (value: object): void => {
  const prototype: { readonly constructor?: { readonly name: string } } | null = Object.getPrototypeOf(value)
  if (clonedAsIs.has(prototype)) return
  const what = prototype === null ? "an object with no prototype" : `an instance of ${prototype.constructor?.name}`
  throw new TypeError(`${what} would arrive as a plain object`)
}

const partsOf = (value: object): Iterable<unknown> => {
  if (ArrayBuffer.isView(value)) return []
  if (value instanceof Map) return [...value].flat()
  if (value instanceof Set) return value
  return value instanceof Error ? [value.cause] : Object.values(value)
}

/** Throws if `root` is too deep to clone safely or, with `unchanged`, if it holds a class instance anywhere. */
export const vet = (root: unknown, unchanged: boolean): void => {
  const seen = new Set<object>()
  const visit = (value: unknown, depth: number): void => {
    if (typeof value !== "object" || value === null || seen.has(value) || seen.size === OBJECTS_MOST) return
    if (depth > DEPTH_MOST) throw new RangeError(`it is nested more than ${DEPTH_MOST} levels deep; flatten it`)
    if (unchanged) refuseInstance(value)
    seen.add(value)
    for (const part of partsOf(value)) visit(part, depth + 1)
  }
  visit(root, 1)
}
