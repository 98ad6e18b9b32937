/** What both sides know of a value from its schema, so that it can cross without its keys. */

/** Whether a value that is of the right type is acceptable. */
export type Test = (value: any) => boolean

export interface Field {
  /** Never `__proto__`. */
  readonly key: string
  /** If so, a byte says whether it is there. */
  readonly isOptional: boolean
  readonly layout: Layout
}

/** Every layout takes a byte or more, so a corrupt length cannot make a reader loop for long. */
export type Layout =
  | Primitive
  | Container
  /** A byte says which. No two members accept the same object. */
  | { readonly kind: "choice"; readonly members: ReadonlyArray<Member> }
  /** What `parse` makes of it, written as any value is. */
  | { readonly kind: "parsed"; readonly parse: (value: unknown) => unknown }

export type Container = Struct | Tuple | List | Dictionary

export type Member = Primitive | Container | { readonly kind: "constant"; readonly value: unknown }

/** Written as it would be without a layout. */
export interface Primitive {
  readonly kind: "number" | "string" | "boolean"
  readonly tests: ReadonlyArray<Test>
}

export interface Struct {
  readonly kind: "struct"
  readonly fields: ReadonlyArray<Field>
}

export interface Tuple {
  readonly kind: "tuple"
  readonly items: ReadonlyArray<Layout>
}

/** `ARRAY`, its length and its items, or else `NUMBERS` or `TEXTS`. */
export interface List {
  readonly kind: "list"
  readonly item: Layout
  readonly tests: ReadonlyArray<Test>
}

/** Its keys as a list of strings, then an item for each. */
export interface Dictionary {
  readonly kind: "dictionary"
  readonly item: Layout
}

/** Whether it can be read by a side that does not know the layout. */
export const isSelfDescribing = (layout: Layout): layout is Primitive => "tests" in layout && layout.kind !== "list"

/** All that reading depends on. Tests are left out, as only the writer runs them. */
const describe = (layout: Layout | Member): unknown => {
  switch (layout.kind) {
    case "struct":
      return [layout.kind, layout.fields.map((field) => [field.key, field.isOptional, describe(field.layout)])]
    case "tuple":
      return [layout.kind, layout.items.map(describe)]
    case "list":
    case "dictionary":
      return [layout.kind, describe(layout.item)]
    case "choice":
      return [layout.kind, layout.members.map(describe)]
    case "constant":
      return [layout.kind, typeof layout.value, String(layout.value)]
    default:
      return layout.kind
  }
}

/** A hash of 53 bits (cyrb53). */
export const fingerprintOf = (layout: Layout): number => {
  const text = JSON.stringify(describe(layout))
  let a = 0xdeadbeef
  let b = 0x41c6ce57
  for (let i = 0; i < text.length; i++) {
    a = Math.imul(a ^ text.charCodeAt(i), 2654435761)
    b = Math.imul(b ^ text.charCodeAt(i), 1597334677)
  }
  a = Math.imul(a ^ (a >>> 16), 2246822507) ^ Math.imul(b ^ (b >>> 13), 3266489909)
  b = Math.imul(b ^ (b >>> 16), 2246822507) ^ Math.imul(a ^ (a >>> 13), 3266489909)
  return 2 ** 32 * (b & 0x1fffff) + (a >>> 0)
}
