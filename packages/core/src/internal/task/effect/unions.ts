/**
 * Effect parses a value by the first member of a union that accepts it, and a struct drops the keys that it does not
 * declare. Where several members could accept a value, it has to cross by the one that keeps the most of it.
 */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import * as SchemaAST from "effect/SchemaAST"
import * as SchemaIssue from "effect/SchemaIssue"
import * as SchemaParser from "effect/SchemaParser"
import { changed, mapChildren, representationOf } from "../../effect/schema.ts"

type AST = SchemaAST.AST
type Parsed = Effect.Effect<unknown, SchemaIssue.Issue>

const isClass = (ast: AST): boolean => ast._tag === "Declaration" && ast.encoding?.[0].to._tag === "Objects"

const leavesOf = (ast: AST): ReadonlyArray<AST> => (ast._tag === "Union" ? ast.types.flatMap(leavesOf) : [ast])

const literalsOf = (ast: AST): Map<PropertyKey, unknown> => {
  const struct = isClass(ast) ? ast.encoding![0].to : ast
  const fields = struct._tag === "Objects" ? struct.propertySignatures : []
  return new Map(
    fields.flatMap(({ name, type }) =>
      type._tag === "Literal" && !SchemaAST.isOptional(type) ? [[name, type.literal]] : []
    )
  )
}

const isOpen = (ast: AST): boolean => ["Any", "Unknown", "ObjectKeyword", "Suspend"].includes(ast._tag)

/** What kind of thing a member drops keys from, if it can. */
const familyOf = (ast: AST): unknown => {
  if (ast._tag === "Objects" || isClass(ast)) return "Objects"
  if (ast._tag === "Arrays") return "Arrays"
  if (ast._tag !== "Declaration" || ast.typeParameters.length === 0) return undefined
  return representationOf(ast) ?? "Declaration"
}

const mayOverlap = (a: AST, b: AST): boolean => {
  if (isOpen(a) || isOpen(b)) return [a, b].every((member) => isOpen(member) || familyOf(member) !== undefined)
  if (familyOf(a) === undefined || familyOf(a) !== familyOf(b)) return false
  const tags = literalsOf(b)
  return [...literalsOf(a)].every(([key, tag]) => !tags.has(key) || tags.get(key) === tag)
}

export const isAmbiguous = (ast: AST): ast is SchemaAST.Union => {
  if (ast._tag !== "Union" || ast.options?.mode === "oneOf") return false
  const members = leavesOf(ast)
  return members.some((a, i) => members.slice(i + 1).some((b) => mayOverlap(a, b)))
}

/**
 * What has been worked out while one value is parsed. Each member of a recursive union parses the same children again,
 * which would otherwise take exponential time.
 */
class Memo {
  readonly results: Map<object, Map<unknown, Parsed>> = new Map()
  private readonly weights: Map<object, number> = new Map()

  /** About how many keys there are in it. */
  weigh(value: unknown): number {
    if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return 0
    let weight = this.weights.get(value)
    if (weight !== undefined) return weight
    this.weights.set(value, (weight = 0))
    if (Symbol.iterator in value) for (const item of value as Iterable<unknown>) weight += this.weigh(item)
    else for (const field of Object.values(value)) weight += 1 + this.weigh(field)
    this.weights.set(value, weight)
    return weight
  }
}

const CurrentMemo = Context.Reference<Memo | undefined>("@heddle/core/UnionMemo", { defaultValue: () => undefined })

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype

/** What a member's result holds, whether or not it is labelled with the member's index. */
const contentOf = (result: unknown): unknown => (Array.isArray(result) && result.length === 2 ? result[1] : result)

/** `own` is what the input's own class made of it. The schema of each class that it extends accepts it too. */
const widest = (input: unknown, accepted: ReadonlyArray<unknown>, own: ReadonlyArray<unknown>, memo: Memo): Parsed => {
  const best = (own.length > 0 ? own : accepted).reduce((a, b) => (memo.weigh(b) > memo.weigh(a) ? b : a))
  const kept = contentOf(best)
  if (!isRecord(input) || !isRecord(kept)) return Effect.succeed(best)
  const isDropped = (key: string): boolean => key in input && !(key in kept)
  const others = accepted.map(contentOf).filter((other) => isRecord(other) && Object.keys(other).some(isDropped))
  if (others.length === 0) return Effect.succeed(best)
  if (kept === best) return Effect.succeed(Object.assign({}, best, ...others, best))
  const message = "It fits several members of its union, and none declares all its keys. Add one that does, or tag them"
  return Effect.fail(new SchemaIssue.InvalidValue({ message }))
}

const WIDEST = "~heddle/widest"

export const isWidened = (ast: AST): ast is SchemaAST.Declaration => ast.annotations?.[WIDEST] === true

/** A declaration whose type parameters are the members, so that Effect flips and maps them as it would a union's. */
const widened = (union: SchemaAST.Union, members: ReadonlyArray<AST>): AST => {
  const { ast } = Schema.declareConstructor<unknown>()(
    members.map((member) => Schema.make<Schema.Codec<unknown, unknown>>(member)),
    (schemas) => {
      const parsers = schemas.map((schema) => SchemaParser.decodeUnknownEffect(schema))
      const parse = (input: any, options: SchemaAST.ParseOptions, memo: Memo): Parsed => {
        const known = memo.results.get(parsers) ?? memo.results.set(parsers, new Map()).get(parsers)!
        const attempts = Effect.forEach(parsers, (parser) => Effect.result(parser(input, options)))
        return (
          known.get(input) ??
          Effect.flatMap(attempts, (results) => {
            const valuesOf = (some: typeof results): Array<unknown> =>
              some.filter(Result.isSuccess).map(({ success }) => success)
            const accepted = valuesOf(results)
            const own = valuesOf(results.filter((_, i) => union.types[i] === input?.constructor?.ast))
            const issues = results.filter(Result.isFailure).map(({ failure }) => failure)
            const parsed =
              accepted.length > 0
                ? widest(input, accepted, own, memo)
                : Effect.fail(new SchemaIssue.AnyOf(union, issues))
            return known.set(input, parsed).get(input)!
          })
        )
      }
      return (input, _, options) =>
        Effect.flatMap(CurrentMemo, (outer) => {
          const memo = outer ?? new Memo()
          return outer
            ? parse(input, options, memo)
            : Effect.provideService(parse(input, options, memo), CurrentMemo, memo)
        })
    },
    { [WIDEST]: true }
  )
  return changed(ast, { checks: union.checks, context: union.context })
}

const derived = new WeakMap<AST, AST>()

/** The same schema with each ambiguous union replaced, on its encoded sides too. */
export const widen = (ast: AST): AST => {
  let result = derived.get(ast)
  if (result !== undefined) return result
  result = isAmbiguous(ast) ? widened(ast, ast.types.map(widen)) : mapChildren(ast, widen)
  const encoding = ast.encoding?.map((link) => new SchemaAST.Link(widen(link.to), link.transformation))
  if (encoding !== undefined) result = changed(result, { encoding: encoding as unknown as SchemaAST.Encoding })
  derived.set(ast, result)
  return result
}
