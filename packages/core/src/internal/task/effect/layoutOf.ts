/** Derives a layout from a schema that transforms nothing. Effect's parser keeps each part that a layout cannot say. */
import * as Schema from "effect/Schema"
import * as SchemaAST from "effect/SchemaAST"
import { compileParsers, hasEncodingChecks, nameOfCheck } from "../../effect/schema.ts"
import type { Layout, Member, Test } from "../../wire/layout.ts"

type AST = SchemaAST.AST
type Check = SchemaAST.Check<unknown>

/** A node that is used in several places counts each time, as it is compiled each time. */
const MAX_NODES = 2000
const MAX_DEPTH = 32
/** They are tried in turn, and numbered in a byte. */
const MAX_MEMBERS = 64

const NO_OPTIONS: SchemaAST.ParseOptions = {}

const builtInTests: ReadonlyMap<string | undefined, Test> = new Map([
  ["effect/schema/isInt", Number.isSafeInteger],
  ["effect/schema/isFinite", Number.isFinite]
])

/** Effect checks its copy of an array. These say the same of the original. */
const lengthChecks: ReadonlySet<string | undefined> = new Set(
  ["isMinLength", "isMaxLength", "isBetweenLength"].map((name) => `effect/schema/${name}`)
)

const filtersOf = (checks: ReadonlyArray<Check> = []): Array<SchemaAST.Filter<unknown>> =>
  checks.flatMap((check) => (check._tag === "FilterGroup" ? filtersOf(check.checks) : [check]))

const testsOf = (ast: AST): Array<Test> =>
  filtersOf(ast.checks).map(
    (filter) => builtInTests.get(nameOfCheck(filter)) ?? ((value) => !filter.run(value, ast, NO_OPTIONS))
  )

const isZero: Test = (value) => value === 0

/** A literal 0 accepts -0 too, which has to arrive as itself. */
const constant = (value: unknown): Member =>
  value === 0 ? { kind: "number", tests: [isZero] } : { kind: "constant", value }

const anything: Layout = { kind: "parsed", parse: (value) => value }

const parsed = (ast: AST): Layout => {
  if ((ast._tag === "Unknown" || ast._tag === "Any") && ast.checks === undefined) return anything
  let parse: ((value: unknown) => unknown) | undefined
  const compile = (): ((value: unknown) => unknown) => {
    compileParsers(ast)
    return Schema.encodeUnknownSync(Schema.make<Schema.Codec<unknown, unknown>>(ast))
  }
  return { kind: "parsed", parse: (value) => (parse ??= compile())(value) }
}

class Deriver {
  private nodes: number = 0

  layout(ast: AST, depth: number): Layout {
    const members = this.members(ast, depth)
    if (members === undefined || members.length > MAX_MEMBERS) return parsed(ast)
    return members.length === 1 && members[0].kind !== "constant" ? members[0] : { kind: "choice", members }
  }

  /** The kinds of value that it accepts. */
  private members(ast: AST, depth: number): Array<Member> | undefined {
    if (++this.nodes > MAX_NODES || depth > MAX_DEPTH || hasEncodingChecks(ast)) return undefined
    if (ast._tag === "String") return [{ kind: "string", tests: testsOf(ast) }]
    if (ast._tag === "Number") return [{ kind: "number", tests: testsOf(ast) }]
    if (ast._tag === "Boolean") return [{ kind: "boolean", tests: testsOf(ast) }]
    if (ast._tag === "Arrays") return this.array(ast, depth + 1)
    if (ast.checks !== undefined) return undefined
    switch (ast._tag) {
      case "Null":
        return [constant(null)]
      case "Undefined":
        return [constant(undefined)]
      case "Literal":
        return [constant(ast.literal)]
      case "Enum":
        return ast.enums.map(([, value]) => constant(value))
      case "Objects":
        return ast.indexSignatures.length > 0 ? this.dictionary(ast, depth + 1) : this.struct(ast, depth + 1)
      case "Union": {
        if (ast.options?.mode === "oneOf") return undefined
        const members = ast.types.map((type) => this.members(type, depth))
        return members.every((some) => some !== undefined) ? members.flat() : undefined
      }
      default:
        return undefined
    }
  }

  private struct({ propertySignatures }: SchemaAST.Objects, depth: number): Array<Member> | undefined {
    // A struct with no fields accepts anything but null and undefined, and keeps all of it.
    if (propertySignatures.length === 0) return undefined
    if (propertySignatures.some(({ name }) => typeof name === "symbol" || name === "__proto__")) return undefined
    const fields = propertySignatures.map(({ name, type }) => ({
      key: String(name),
      isOptional: SchemaAST.isOptional(type),
      layout: this.layout(type, depth)
    }))
    return [{ kind: "struct", fields }]
  }

  private dictionary(ast: SchemaAST.Objects, depth: number): Array<Member> | undefined {
    const [{ parameter, type }, ...others] = ast.indexSignatures
    if (others.length > 0 || ast.propertySignatures.length > 0) return undefined
    if (parameter._tag !== "String" || parameter.checks !== undefined) return undefined
    return [{ kind: "dictionary", item: this.layout(type, depth) }]
  }

  private array(ast: SchemaAST.Arrays, depth: number): Array<Member> | undefined {
    const { checks, elements, rest } = ast
    if (elements.length > 0) {
      if (rest.length > 0 || checks !== undefined || elements.some(SchemaAST.isOptional)) return undefined
      return [{ kind: "tuple", items: elements.map((element) => this.layout(element, depth)) }]
    }
    if (rest.length !== 1 || !filtersOf(checks).every((filter) => lengthChecks.has(nameOfCheck(filter))))
      return undefined
    const item = this.layout(rest[0], depth)
    // Entering Effect's parser once for the list costs less than entering it for each item.
    return item.kind === "parsed" && item !== anything ? undefined : [{ kind: "list", item, tests: testsOf(ast) }]
  }
}

/** The schema has been through `widen`, so no two members of a union in it accept the same object. */
export const layoutOf = (ast: AST): Layout => new Deriver().layout(ast, 0)
