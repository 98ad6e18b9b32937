/** Types that cross as a list of parts and are rebuilt on arrival. */
import type { Reader } from "./reader.ts"
import { isTable, Table } from "./table.ts"

export interface Extension<A = any> {
  readonly name: string
  /** Asked once for each prototype. */
  readonly matches: (value: object) => boolean
  /** Whether its parts can be replaced. They are then primitives, its own contents, or pairs of those. */
  readonly mutable?: true
  /** `isolated` says that they are to leave the process. */
  readonly toParts: (value: A, isolated?: boolean) => ReadonlyArray<unknown>
  readonly fromParts: (parts: Array<any>, reader: Reader) => A
  /** The parts that a task can reach, and so write to, if that is not all of them. */
  readonly exposedParts?: (value: A) => ReadonlyArray<unknown>
}

export const isExactly =
  (type: { readonly prototype: unknown }) =>
  (value: object): boolean =>
    Object.getPrototypeOf(value) === type.prototype

/** Unlike a prototype, the tag is the same in every realm, and in every copy of Heddle. */
const isTagged = (value: object, ...tags: ReadonlyArray<string>): boolean =>
  tags.includes(Object.prototype.toString.call(value).slice(8, -1))

/** Arrives as a Map, which spares its sender from building one. */
export class MapToBe {
  readonly keys: ReadonlyArray<unknown>
  readonly values: ReadonlyArray<unknown>

  constructor(keys: ReadonlyArray<unknown>, values: ReadonlyArray<unknown>) {
    this.keys = keys
    this.values = values
  }

  get [Symbol.toStringTag](): string {
    return "heddle/MapToBe"
  }
}

export const mapOf = (keys: ReadonlyArray<unknown>, values: ReadonlyArray<unknown>): Map<unknown, unknown> => {
  const map = new Map()
  for (let i = 0; i < keys.length; i++) map.set(keys[i], values[i])
  return map
}

const standard: ReadonlyArray<Extension> = [
  {
    name: "RegExp",
    matches: (value) => isTagged(value, "RegExp") && value.constructor.name === "RegExp",
    toParts: ({ flags, lastIndex, source }: RegExp) => [source, flags, lastIndex],
    fromParts: ([source, flags, lastIndex]) => Object.assign(new RegExp(source, flags), { lastIndex })
  },
  {
    name: "Boxed",
    matches: (value) =>
      isTagged(value, "String", "Number", "Boolean", "BigInt") && isTagged(value, value.constructor.name),
    toParts: (boxed: object) => [boxed.valueOf()],
    fromParts: ([primitive]) => Object(primitive)
  },
  {
    name: "URL",
    mutable: true,
    matches: isExactly(URL),
    toParts: (url: URL) => [url.href],
    fromParts: ([href]) => new URL(href)
  },
  {
    name: "URLSearchParams",
    mutable: true,
    matches: isExactly(URLSearchParams),
    toParts: (parameters: URLSearchParams) => [parameters.toString()],
    fromParts: ([query]) => new URLSearchParams(query)
  },
  {
    name: "DOMException",
    matches: isExactly(DOMException),
    toParts: ({ message, name, stack }: DOMException) => [message, name, stack],
    fromParts: ([message, name, stack]) =>
      Object.defineProperty(new DOMException(message, name), "stack", { value: stack })
  },
  {
    name: "MapToBe",
    matches: (value) => isTagged(value, "heddle/MapToBe"),
    toParts: ({ keys, values }: MapToBe) => [keys, values],
    fromParts: ([keys, values]) => mapOf(keys, values)
  },
  {
    name: "SharedTable",
    matches: isTable,
    // Only a table's own class can read its private fields.
    toParts: (table, isolated) => table.constructor.toParts(table, isolated),
    fromParts: (parts, reader) => Table.fromParts(parts, reader.another()),
    exposedParts: (table) => table.constructor.attachedTo(table)
  }
]

export const extensions: Map<string, Extension> = new Map(standard.map((extension) => [extension.name, extension]))

export const addExtensions = (more: ReadonlyArray<Extension>): void => {
  for (const extension of more) extensions.set(extension.name, extension)
}

export const extensionNamed = (name: string): Extension => {
  const extension = extensions.get(name)
  if (extension !== undefined) return extension
  if (!/^[A-Z]\w{2,20}$/.test(name)) throw new RangeError("Corrupt packet: it names no type")
  throw new RangeError(`it holds a value of Effect's (${name}), which a plain worker lacks. Send plain data`)
}
