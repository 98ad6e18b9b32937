/** Compiles a layout into a function that reads a value by it. */
import * as F from "./format.ts"
import { Program, quoted } from "./generate.ts"
import { addLayout, type ReadsLayout } from "./knownLayouts.ts"
import { fingerprintOf, type Layout, type List, type Member, type Struct } from "./layout.ts"
import { defineField, type Reader } from "./reader.ts"
import { corrupt } from "./source.ts"

type Read = ReadsLayout["read"]

const noSuchMember = (): never => {
  throw corrupt("it names a member that its union lacks")
}

const packedTagOf = ({ item }: List): typeof F.NUMBERS | typeof F.TEXTS =>
  item.kind === "number" ? F.NUMBERS : F.TEXTS

/** In the code that this makes, `r` is the Reader. */
class Compiler extends Program {
  /** An expression that reads a value which is inside `depth` objects. */
  read(layout: Layout | Member, depth: number): string {
    switch (layout.kind) {
      case "constant":
        return this.constant(layout.value)
      case "number":
        return "r.number()"
      case "string":
        return "r.text()"
      case "boolean":
        return `r.byte() === ${F.TRUE}`
      case "parsed":
        return `r.value(${depth})`
      case "tuple":
        return `[${layout.items.map((item) => this.read(item, depth + 1)).join(", ")}]`
      case "struct":
        return this.call(this.struct(layout, depth + 1))
      case "list":
        return this.call([
          `if (!r.takes(${F.ARRAY})) return r.packed(${packedTagOf(layout)});`,
          "const length = r.count(), o = new Array(length);",
          `for (let i = 0; i < length; i++) o[i] = ${this.read(layout.item, depth + 1)};`,
          "return o;"
        ])
      case "dictionary":
        return this.call([
          "const keys = r.keys(), o = {};",
          "for (let i = 0; i < keys.length; i++) {",
          `const v = ${this.read(layout.item, depth + 1)};`,
          `if (keys[i] !== "__proto__") o[keys[i]] = v; else ${this.constant(defineField)}(o, keys[i], v);`,
          "}",
          "return o;"
        ])
      case "choice": {
        const cases = layout.members.map((member, index) => `case ${index}: return ${this.read(member, depth)};`)
        return this.call(["switch (r.byte()) {", ...cases, "}", `${this.constant(noSuchMember)}();`])
      }
    }
  }

  private call(lines: ReadonlyArray<string>): string {
    return `${this.define("r", lines)}(r)`
  }

  /** The fields before the first optional one go in a literal, which V8 allocates in one piece. */
  private struct({ fields }: Struct, depth: number): Array<string> {
    const firstOptional = fields.findIndex((field) => field.isOptional)
    const leading = firstOptional < 0 ? fields : fields.slice(0, firstOptional)
    const literal = leading.map(({ key, layout }) => `${quoted(key)}: ${this.read(layout, depth)}`)
    const rest = fields.slice(leading.length).map(({ isOptional, key, layout }) => {
      return `${isOptional ? "if (r.byte() !== 0) " : ""}o[${quoted(key)}] = ${this.read(layout, depth)};`
    })
    return [`const o = { ${literal.join(", ")} };`, ...rest, "return o;"]
  }
}

/** For a thread that may not generate code, and hears from one that may. */
const interpret = (reader: Reader, layout: Layout | Member, depth: number): unknown => {
  switch (layout.kind) {
    case "constant":
      return layout.value
    case "choice":
      return interpret(reader, layout.members[reader.byte()] ?? noSuchMember(), depth)
    case "tuple":
      return layout.items.map((item) => interpret(reader, item, depth + 1))
    case "list":
      if (!reader.takes(F.ARRAY)) return reader.packed(packedTagOf(layout))
      return Array.from({ length: reader.count() }, () => interpret(reader, layout.item, depth + 1))
    case "dictionary":
      return Object.fromEntries(reader.keys().map((key) => [key, interpret(reader, layout.item, depth + 1)]))
    case "struct": {
      const object: Record<string, unknown> = {}
      for (const field of layout.fields) {
        if (!field.isOptional || reader.byte() !== 0) object[field.key] = interpret(reader, field.layout, depth + 1)
      }
      return object
    }
    default:
      return reader.value(depth)
  }
}

/** Any Reader on this thread can read by the layout for as long as the result is held. */
export const registerLayout = (layout: Layout): ReadsLayout => {
  const entry: ReadsLayout = {
    fingerprint: fingerprintOf(layout),
    // It replaces itself when first called, so that a layout which is only written costs nothing.
    read: (first) => {
      const compiler = new Compiler()
      const compiled = compiler.link<Read>(compiler.define("r", [`return ${compiler.read(layout, 0)};`]))
      entry.read = compiled ?? ((reader) => interpret(reader, layout, 0))
      return entry.read(first)
    }
  }
  return addLayout(entry)
}
