/** A record of everything in a value that can be written to, for finding out later whether it was. */
import { type Binary, bufferOf, bytesOf, copyOfBytes, isShared } from "../wire/binary.ts"
import { classify } from "../wire/classify.ts"

/** An object with fewer fields, and no object among them, is cheaper to record twice than to look up. */
const FEW_FIELDS = 16

type Fields = Record<string, unknown>

const isObject = (value: unknown): value is object => typeof value === "object" && value !== null

const isSame = (a: ReadonlyArray<unknown>, b: ReadonlyArray<unknown>): boolean =>
  a.length === b.length && a.findIndex((item, i) => !Object.is(item, b[i])) < 0

export const hasSameBytes = (first: Binary, second: Binary): boolean => {
  if (first.byteLength !== second.byteLength) return false
  if (first.byteLength === 0) return true
  const [a, b] = [first, second].map(bytesOf).map((bytes) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length))
  const length = a.byteLength
  let at = 0
  for (; at + 4 <= length; at += 4) if (a.getInt32(at, true) !== b.getInt32(at, true)) return false
  for (; at < length; at++) if (a.getUint8(at) !== b.getUint8(at)) return false
  return true
}

interface Visitor {
  fields(object: Fields): void
  /** `read` gives what is in the container now. */
  list(container: object, read: () => ReadonlyArray<unknown>): void
  binary(binary: Binary | SharedArrayBuffer): void
}

const isSmallLeaf = (object: object): object is Fields => {
  if (Object.getPrototypeOf(object) !== Object.prototype) return false
  let count = 0
  for (const key in object) if (++count > FEW_FIELDS || isObject((object as Fields)[key])) return false
  return true
}

/** A copy of a small record or tuple with no object in it. Gives nothing for any other. */
export const copyOfLeaf = (object: object): object | undefined => {
  if (isSmallLeaf(object)) return { ...object }
  const isTuple = Array.isArray(object) && object.length <= FEW_FIELDS && !Object.values(object).some(isObject)
  // It may have named properties too.
  return isTuple ? Object.assign(object.slice(), object) : undefined
}

const walk = (root: object, visitor: Visitor): void => {
  if (isSmallLeaf(root)) return visitor.fields(root)
  const seen = new Set<object>()
  const todo = [root]
  const follow = (items: ReadonlyArray<unknown>): void =>
    items.forEach((item) => void (isObject(item) && todo.push(item)))
  const list = (container: object, read: () => ReadonlyArray<unknown>): void => {
    visitor.list(container, read)
    follow(read())
  }
  for (let value = todo.pop(); value !== undefined; value = todo.pop()) {
    const object = value
    if (isSmallLeaf(object)) {
      visitor.fields(object)
      continue
    }
    if (seen.size === seen.add(object).size) continue
    const prototype = Object.getPrototypeOf(object)
    const type = prototype === null ? undefined : classify(object, prototype)
    if (Array.isArray(object)) list(object, () => object)
    else if (type?.kind === "binary" || type?.kind === "SharedArrayBuffer") visitor.binary(object as Binary)
    else if (type?.kind === "Map") list(object, () => [...(object as Map<unknown, unknown>)].flat())
    else if (type?.kind === "Set") list(object, () => [...(object as Set<unknown>)])
    else if (type?.kind === "Date") list(object, () => [(object as Date).getTime()])
    else if (type?.kind !== "extension") {
      if (object instanceof Error) list(object, () => [object.name, object.message, object.cause])
      visitor.fields(object as Fields)
      follow(Object.values(object))
    } else if (type.extension.mutable) list(object, () => type.extension.toParts(object).flat())
    // Its own fields may be caches, which change when it is only read.
    else follow((type.extension.exposedParts ?? type.extension.toParts)(object))
  }
}

export class Snapshot implements Visitor {
  holdsSharedMemory: boolean = false
  /** Each object, how many entries follow, and its keys and values in turn. One list spares an array for each. */
  private readonly objects: Array<unknown> = []
  private readonly lists: Array<readonly [object, () => ReadonlyArray<unknown>, ReadonlyArray<unknown>]> = []
  private readonly binaries: Array<readonly [Binary, ArrayBuffer]> = []

  constructor(root: object) {
    walk(root, this)
  }

  fields(object: Fields): void {
    const { objects } = this
    const start = objects.push(object, 0)
    for (const key in object) objects.push(key, object[key])
    objects[start - 1] = objects.length - start
  }

  list(container: object, read: () => ReadonlyArray<unknown>): void {
    this.lists.push([container, read, read().slice()])
  }

  binary(binary: Binary): void {
    if (isShared(bufferOf(binary))) this.holdsSharedMemory = true
    else if (binary.byteLength > 0) this.binaries.push([binary, copyOfBytes(binary)])
  }

  /** What has been written to. A view counts as its buffer. */
  changed(): Array<object> {
    const { objects } = this
    const changed: Array<object> = []
    for (let at = 0; at < objects.length;) {
      const object = objects[at] as Fields
      const end = at + 2 + (objects[at + 1] as number)
      at += 2
      let same = true
      for (const key in object) {
        same &&= at < end && objects[at] === key && Object.is(objects[at + 1], object[key])
        at += 2
      }
      if (!same || at !== end) changed.push(object)
      at = end
    }
    for (const [container, read, before] of this.lists) if (!isSame(read(), before)) changed.push(container)
    for (const [binary, before] of this.binaries) if (!hasSameBytes(binary, before)) changed.push(bufferOf(binary))
    return changed
  }
}

/** Everything in a value that `changed` could name. */
export const partsOf = (value: unknown): Set<object> => {
  const parts = new Set<object>()
  const add = (part: object): void => void parts.add(part)
  if (isObject(value)) walk(value, { fields: add, list: add, binary: (binary) => add(bufferOf(binary as Binary)) })
  return parts
}
