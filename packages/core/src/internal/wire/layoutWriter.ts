/** Compiles a layout into a function that checks a value and writes it in one pass. */
import * as F from "./format.ts"
import { Program, quoted } from "./generate.ts"
import type { Container, Field, Layout, Member, Primitive, Struct, Test } from "./layout.ts"
import { MAX_SHAPE_KEYS } from "./shapeWriter.ts"
import { Unsendable } from "./unsendable.ts"
import type { Write } from "./writer.ts"

/** It says no more, because the caller has the schema's own parser find the fault. */
const misfit = (): never => {
  throw new Unsendable("the value", "does not fit its layout")
}

const IS_RECORD = `typeof v === "object" && v !== null && !Array.isArray(v)`

/** In the code that this makes, `w` is the Writer, `o` the object or array being written, and `v` a part of it. */
class Compiler extends Program {
  private readonly fail: string = `${this.constant(misfit)}()`

  /** Statements that write `v`, which is inside `depth` objects. */
  write(layout: Layout, depth: number): string {
    if (layout.kind === "parsed") return `w.value(${this.constant(layout.parse)}(v), ${depth});`
    if (layout.kind !== "choice") return `if (!(${this.accepts(layout)})) ${this.fail}; ${this.body(layout, depth)}`
    const branches = layout.members.map((member, index) => {
      const condition = [this.accepts(member), ...(member.kind === "struct" ? this.tags(member) : [])].join(" && ")
      return `if (${condition}) { w.byte(${index}); ${this.body(member, depth)} } else `
    })
    return `${branches.join("")}${this.fail};`
  }

  private accepts(member: Member): string {
    if (member.kind === "constant") return `v === ${this.constant(member.value)}`
    if (member.kind === "struct" || member.kind === "dictionary") return IS_RECORD
    if (member.kind === "tuple") return `Array.isArray(v) && v.length === ${member.items.length}`
    return this.passing(member.kind === "list" ? "Array.isArray(v)" : `typeof v === "${member.kind}"`, member.tests)
  }

  private passing(isOfType: string, tests: ReadonlyArray<Test>): string {
    return [isOfType, ...tests.map((test) => `${this.constant(test)}(v)`)].join(" && ")
  }

  /** What tells a struct from the others of its union. */
  private tags({ fields }: Struct): Array<string> {
    return fields.flatMap(({ isOptional, key, layout }) => {
      const only =
        !isOptional && layout.kind === "choice" && layout.members.length === 1 ? layout.members[0] : undefined
      return only?.kind === "constant" ? [`v[${quoted(key)}] === ${this.constant(only.value)}`] : []
    })
  }

  private body(member: Member, depth: number): string {
    switch (member.kind) {
      case "constant":
        return ""
      case "number":
        return "w.number(v);"
      case "string":
        return "w.text(v);"
      case "boolean":
        return `w.byte(v ? ${F.TRUE} : ${F.FALSE});`
      default:
        return `${this.define("w, o", ["let v;", ...this.parts(member, depth + 1)])}(w, v);`
    }
  }

  private parts(layout: Container, depth: number): Array<string> {
    if (layout.kind === "struct") return layout.fields.map((field) => this.field(field, depth))
    if (layout.kind === "tuple") return layout.items.map((item, i) => `v = o[${i}]; ${this.write(item, depth)}`)
    const { item } = layout
    if (layout.kind === "dictionary") {
      return [
        "const keys = Object.keys(o), length = keys.length;",
        `if (length > ${MAX_SHAPE_KEYS}) w.texts(keys);`,
        `else { w.int(${F.ARRAY}, length); for (let i = 0; i < length; i++) w.text(keys[i]); }`,
        `for (let i = 0; i < length; i++) { v = o[keys[i]]; ${this.write(item, depth)} }`
      ]
    }
    return [
      "const length = o.length;",
      item.kind === "number" || item.kind === "string" ? this.packed(item) : "",
      `w.int(${F.ARRAY}, length);`,
      `for (let i = 0; i < length; i++) { v = o[i]; ${this.write(item, depth)} }`
    ]
  }

  private packed(item: Primitive): string {
    const check = `for (let i = 0; i < length; i++) { v = o[i]; if (!(${this.accepts(item)})) ${this.fail}; }`
    const write = `if (w.${item.kind === "number" ? "numbers" : "texts"}(o)) return;`
    return `if (length >= ${F.LONG_ARRAY}) { ${check} ${write} }`
  }

  private field({ isOptional, key, layout }: Field, depth: number): string {
    const name = quoted(key)
    // As in Effect, a field may be inherited, unless every object inherits one of that name.
    const mustBeOwn = key in Object.prototype
    const has = mustBeOwn ? `Object.hasOwn(o, ${name})` : `(${name} in o)`
    const write = this.write(layout, depth)
    if (isOptional) return `if (${has}) { w.byte(1); v = o[${name}]; ${write} } else w.byte(0);`
    return `v = o[${name}]; if (${mustBeOwn ? "" : "v === undefined && "}!${has}) ${this.fail}; ${write}`
  }
}

/** Gives nothing where code generation is disallowed. A layout that describes itself needs no fingerprint. */
export const compileWrite = (layout: Layout, fingerprint: number | undefined): Write | undefined => {
  const compiler = new Compiler()
  const header = fingerprint === undefined ? "" : `w.double(${F.LAID_OUT}, ${fingerprint});`
  return compiler.link(compiler.define("w, v", [header, compiler.write(layout, 0)]))
}
