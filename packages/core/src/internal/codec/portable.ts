/** Thrown values, log messages and span attributes: anything at all, in a form that can always cross. */

const DEPTH_MOST = 64
const errorTypes = [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError]

/** Cloning keeps only the message and stack of an error, so the rest of each error in `value` is listed beside it. */
export interface Portable {
  readonly value: unknown
  readonly errors: ReadonlyArray<readonly [error: Error, hidden: object, fields: object]>
}

const define = (target: object, key: string, value: unknown, enumerable: boolean): void =>
  void Object.defineProperty(target, key, { value, enumerable, writable: true, configurable: true })

const survivesCloning = (value: object): boolean =>
  value instanceof Date || value instanceof RegExp || value instanceof ArrayBuffer || ArrayBuffer.isView(value)

/** Shared memory cannot leave a process, so a view of it is given a buffer of its own. */
const privateCopy = (value: object): object => {
  const clone = structuredClone(value)
  if (!ArrayBuffer.isView(clone) || clone.buffer instanceof ArrayBuffer) return clone
  const { buffer } = new Uint8Array(clone.buffer, clone.byteOffset, clone.byteLength).slice()
  return new (clone.constructor as new (buffer: ArrayBuffer) => object)(buffer)
}

export const toPortable = (root: unknown): Portable => {
  const copies = new Map<object, unknown>()
  const errors: Array<Portable["errors"][number]> = []

  const copyFields = <T extends object>(from: object, keys: ReadonlyArray<string>, to: T, depth: number): T => {
    for (const key of keys)
      define(
        to,
        key,
        read(() => copy((from as Record<string, unknown>)[key], depth + 1)),
        true
      )
    return to
  }

  const copyError = (error: Error, depth: number): Error => {
    const type = errorTypes.find((candidate) => error instanceof candidate) ?? Error
    const twin = new type(String(error.message))
    twin.stack = String(error.stack)
    copies.set(error, twin)
    const hidden = ["name", "cause", "errors"].filter((key) => key in error)
    errors.push([twin, copyFields(error, hidden, {}, depth), copyFields(error, Object.keys(error), {}, depth)])
    return twin
  }

  const copy = (value: unknown, depth: number): unknown => {
    if (typeof value === "function") return `[Function ${value.name}]`
    if (typeof value === "symbol") return value.toString()
    if (typeof value !== "object" || value === null) return value
    if (copies.has(value)) return copies.get(value)
    if (depth > DEPTH_MOST) return "[Too deep]"
    if (survivesCloning(value)) return privateCopy(value)
    if (value instanceof Error) return copyError(value, depth)
    if (value instanceof Map || value instanceof Set) {
      const twin = value instanceof Map ? new Map() : new Set()
      copies.set(value, twin)
      for (const [key, item] of value.entries()) {
        if (twin instanceof Map) twin.set(copy(key, depth + 1), copy(item, depth + 1))
        else twin.add(copy(item, depth + 1))
      }
      return twin
    }
    if ("toJSON" in value && typeof value.toJSON === "function") return copy(value.toJSON(), depth + 1)
    const twin = Array.isArray(value) ? [] : {}
    copies.set(value, twin)
    return copyFields(value, Object.keys(value), twin, depth)
  }

  return { value: read(() => copy(root, 0)), errors }
}

const read = (get: () => unknown): unknown => {
  try {
    return get()
  } catch {
    return "[Unreadable]"
  }
}

export const fromPortable = ({ errors, value }: Portable): unknown => {
  for (const [error, hidden, fields] of errors) {
    for (const [key, field] of Object.entries(hidden)) define(error, key, field, false)
    for (const [key, field] of Object.entries(fields)) define(error, key, field, true)
  }
  return value
}
