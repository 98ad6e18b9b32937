/** A task gets a copy of whatever is not in shared memory, so a write to that would be lost. This finds such writes. */
import { isBigDecimal } from "effect/BigDecimal"
import { isDateTime } from "effect/DateTime"
import type { TypedArray } from "../codec/format.ts"
import type { Route } from "../task.ts"

/** What can be written to, other than by assigning to a field. */
type Container =
  | Array<unknown>
  | TypedArray
  | DataView<ArrayBuffer>
  | ArrayBuffer
  | Map<unknown, unknown>
  | Set<unknown>

const DEPTH_MOST = 3
const FEW_FIELDS = 32

export const isPrivateTypedArray = (value: unknown): value is TypedArray =>
  ArrayBuffer.isView(value) && !(value instanceof DataView) && value.buffer instanceof ArrayBuffer

const cannotBeFrozen = (value: object): value is Container =>
  ArrayBuffer.isView(value)
    ? value.buffer instanceof ArrayBuffer
    : value instanceof ArrayBuffer || value instanceof Map || value instanceof Set

const contentOf = (container: Container): TypedArray | Array<unknown> => {
  if (Array.isArray(container)) return container
  if (container instanceof ArrayBuffer) return new Uint8Array(container)
  if (container instanceof DataView) return new Uint8Array(container.buffer, container.byteOffset, container.byteLength)
  if (container instanceof Map) return [...container.keys(), ...container.values()]
  return container instanceof Set ? [...container] : container
}

const collect = (value: unknown, depth: number, containers: Array<Container>): Array<Container> => {
  if (typeof value !== "object" || value === null) return containers
  if (Array.isArray(value) || cannotBeFrozen(value)) containers.push(value)
  if (ArrayBuffer.isView(value) || depth === DEPTH_MOST) return containers
  const fields: ReadonlyArray<unknown> = Array.isArray(value) ? value : Object.values(value)
  const isLong = Array.isArray(value) && fields.length > FEW_FIELDS
  if (isLong && typeof fields[0] !== "object") return containers
  for (const field of fields) collect(field, isLong ? DEPTH_MOST : depth + 1, containers)
  return containers
}

export const isSame = (a: ArrayLike<unknown>, b: ArrayLike<unknown>): boolean => {
  if (a.length !== b.length) return false
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i] && !Object.is(a[i], b[i])) return false
  return true
}

/** Whether a container has changed since the watch began. One that is part of `result` does not count. */
export type Watch = (result?: unknown) => boolean

const memoryOf = (container: Container): object => (ArrayBuffer.isView(container) ? container.buffer : container)

/** Gives nothing if there is nothing to watch. */
export const watchContainers = (containers: ReadonlyArray<Container>): Watch | undefined => {
  if (containers.length === 0) return undefined
  const before = containers.map((container) => contentOf(container).slice())
  return (result) => {
    const changed = containers.filter((container, i) => !isSame(contentOf(container), before[i]))
    if (changed.length === 0) return false
    const returned = new Set(collect(result, 0, []).map(memoryOf))
    return changed.some((container) => !returned.has(memoryOf(container)))
  }
}

/** Watches the containers near the top of a payload. Looking through all of it would cost more than most tasks. */
export const watchWrites = (payload: unknown): Watch | undefined =>
  typeof payload === "object" ? watchContainers(collect(payload, 0, [])) : undefined

/** These write to themselves when they are only read. */
const keepsNotes = (value: object): boolean => value instanceof RegExp || isDateTime(value) || isBigDecimal(value)

/** Makes a write to any object or array in `root` throw. Returns the containers for which that cannot be done. */
export const freezeDeeply = (root: unknown): Array<Container> => {
  const unfrozen = new Set<Container>()
  const todo = [root]
  while (todo.length > 0) {
    const value = todo.pop()
    if (typeof value !== "object" || value === null) continue
    let fields: ReadonlyArray<unknown> = []
    if (cannotBeFrozen(value)) {
      if ((value instanceof Map || value instanceof Set) && !unfrozen.has(value)) fields = contentOf(value) as []
      unfrozen.add(value)
    } else if (!ArrayBuffer.isView(value) && !Object.isFrozen(value) && !keepsNotes(value)) {
      fields = Object.values(Object.freeze(value))
    }
    for (const field of fields) if (typeof field === "object") todo.push(field)
  }
  return [...unfrozen]
}

export const lostWrite = (route: Route): Error =>
  route.defect(
    "it wrote to a part of its payload that is not in shared memory, so the write would be lost. " +
      `Work on a copy, or make the array with SharedMemory.make from "effect/workers"`
  )
