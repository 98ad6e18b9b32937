/**
 * Effect encodes a value by the first member of a union that accepts it, and a struct drops the keys that it does not
 * declare. Where several members could accept a value, it has to cross by the one that keeps the most of it.
 */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import * as SchemaAST from "effect/SchemaAST"
import * as SchemaGetter from "effect/SchemaGetter"
import * as SchemaIssue from "effect/SchemaIssue"
import * as SchemaParser from "effect/SchemaParser"

type AST = SchemaAST.AST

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
  return (ast.annotations?.representation as { readonly id?: string } | undefined)?.id ?? "Declaration"
}

const mayOverlap = (a: AST, b: AST): boolean => {
  if (isOpen(a) || isOpen(b)) return [a, b].every((member) => isOpen(member) || familyOf(member) !== undefined)
  if (familyOf(a) === undefined || familyOf(a) !== familyOf(b)) return false
  const tags = literalsOf(b)
  return [...literalsOf(a)].every(([key, tag]) => !tags.has(key) || tags.get(key) === tag)
}

export const isAmbiguous = (ast: AST): boolean => {
  if (ast._tag !== "Union" || ast.options?.mode === "oneOf") return false
  const members = leavesOf(ast)
  return members.some((a, i) => members.slice(i + 1).some((b) => mayOverlap(a, b)))
}

/** A member's index and what it made of the value, and then the same for any whose keys that one lacks. */
type Choice = Array<readonly [member: number, encoded: unknown]>

/**
 * What has been worked out while one value is encoded. Each member of a recursive union encodes the same children
 * again, which would otherwise take exponential time.
 */
class Memo {
  readonly choices: Map<AST, Map<unknown, Result.Result<Choice, SchemaIssue.Issue>>> = new Map()
  readonly weights: Map<object, number> = new Map()
}

const CurrentMemo = Context.Reference<Memo | undefined>("@heddle/core/UnionMemo", { defaultValue: () => undefined })

/** About how many keys there are in it. */
const weigh = (value: unknown, weights: Memo["weights"]): number => {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return 0
  let weight = weights.get(value)
  if (weight !== undefined) return weight
  weights.set(value, (weight = 0))
  if (Symbol.iterator in value) for (const item of value as Iterable<unknown>) weight += weigh(item, weights)
  else for (const field of Object.values(value)) weight += 1 + weigh(field, weights)
  weights.set(value, weight)
  return weight
}

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype

/** `members` are those of `union`, made fit to cross. */
export const choosing = (union: SchemaAST.Union, members: ReadonlyArray<AST>): AST => {
  const schemas = members.map((member) => Schema.make<Schema.Codec<unknown, unknown>>(member))
  const encoders = schemas.map((schema) => SchemaParser.encodeUnknownEffect(schema))
  const decoders = schemas.map((schema) => SchemaParser.decodeUnknownSync(schema))

  const choose = (value: any, accepted: Choice, { weights }: Memo): Choice => {
    // An instance is accepted by the schema of each class that it extends, too.
    const own = accepted.find(([member]) => union.types[member] === value?.constructor?.ast)
    const best = own ?? accepted.reduce((a, b) => (weigh(b[1], weights) > weigh(a[1], weights) ? b : a))
    const [, kept] = best
    if (!isRecord(value) || !isRecord(kept)) return [best]
    const isDropped = (key: string): boolean => key in value && !(key in kept)
    return [best, ...accepted.filter(([, encoded]) => isRecord(encoded) && Object.keys(encoded).some(isDropped))]
  }

  const encodeWith = (value: unknown, memo: Memo): Effect.Effect<Choice, SchemaIssue.Issue> => {
    const choices = memo.choices.get(union) ?? memo.choices.set(union, new Map()).get(union)!
    if (choices.has(value)) return Effect.fromResult(choices.get(value)!)
    const attempts = Effect.forEach(encoders, (encoder) => Effect.result(encoder(value)))
    return Effect.flatMap(attempts, (results) => {
      const accepted = results.flatMap((result, i): Choice => (Result.isSuccess(result) ? [[i, result.success]] : []))
      const issues = results.filter(Result.isFailure).map((result) => result.failure)
      const choice =
        accepted.length > 0
          ? Result.succeed(choose(value, accepted, memo))
          : Result.fail(new SchemaIssue.AnyOf(union, issues))
      choices.set(value, choice)
      return Effect.fromResult(choice)
    })
  }

  const encode = (value: unknown): Effect.Effect<Choice, SchemaIssue.Issue> =>
    Effect.flatMap(CurrentMemo, (outer) => {
      if (outer !== undefined) return encodeWith(value, outer)
      const memo = new Memo()
      return Effect.provideService(encodeWith(value, memo), CurrentMemo, memo)
    })

  const decode = (choice: Choice): unknown => {
    const [best, ...others] = choice.map(([member, encoded]) => decoders[member](encoded))
    return others.length === 0 ? best : Object.assign({}, best, ...others, best)
  }

  return Schema.Any.pipe(
    Schema.decodeTo(Schema.Any, {
      decode: SchemaGetter.transform(decode),
      encode: SchemaGetter.transformEffect(encode)
    })
  ).ast
}
