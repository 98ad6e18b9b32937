/** A task gets a copy of any array that is not in shared memory, so a write to one would be lost. This finds them. */
import type { TypedArray } from "../codec/format.ts"
import type { Route } from "../task.ts"

type AnyArray = TypedArray | Array<unknown>

const DEPTH_MOST = 3
const FEW_FIELDS = 32

export const isPrivateTypedArray = (value: unknown): value is TypedArray =>
  ArrayBuffer.isView(value) && !(value instanceof DataView) && value.buffer instanceof ArrayBuffer

const collect = (value: unknown, depth: number, arrays: Array<AnyArray>): void => {
  if (typeof value !== "object" || value === null || depth > DEPTH_MOST) return
  if (Array.isArray(value) || isPrivateTypedArray(value)) arrays.push(value)
  if (ArrayBuffer.isView(value)) return
  const fields: ReadonlyArray<unknown> = Array.isArray(value) ? value : Object.values(value)
  for (const field of fields) {
    if (fields.length > FEW_FIELDS && typeof field !== "object") break
    collect(field, fields.length > FEW_FIELDS ? DEPTH_MOST : depth + 1, arrays)
  }
}

export const isSame = (a: ArrayLike<unknown>, b: ArrayLike<unknown>): boolean => {
  if (a.length !== b.length) return false
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i] && !Object.is(a[i], b[i])) return false
  return true
}

/** Returns a function that tells whether one of the payload's arrays has changed since; nothing if it has none. */
export const watchArrays = (payload: unknown): (() => boolean) | undefined => {
  if (typeof payload !== "object") return undefined
  const arrays: Array<AnyArray> = []
  collect(payload, 0, arrays)
  if (arrays.length === 0) return undefined
  const before = arrays.map((array) => array.slice())
  return () => arrays.some((array, i) => !isSame(array, before[i]))
}

/** Makes a write to any plain object or array in `value` throw. */
export const freezeDeeply = (root: unknown): void => {
  const todo = [root]
  while (todo.length > 0) {
    const value = todo.pop()
    if (typeof value !== "object" || value === null || ArrayBuffer.isView(value) || Object.isFrozen(value)) continue
    for (const field of Object.values(Object.freeze(value))) if (typeof field === "object") todo.push(field)
  }
}

export const lostWrite = (route: Route): Error =>
  route.defect(
    "it wrote to an array of its payload that is not in shared memory, so the write would be lost. " +
      `Work on a copy, or make the array with SharedMemory.make from "effect/workers"`
  )
