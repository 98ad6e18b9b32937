/** Random schemas that transform nothing, each with a maker of values that fit it or nearly do. */
import { Schema as S } from "effect"

const numbers = [0, -0, 1, -7, 0.5, NaN, Infinity, 2 ** 31, 2 ** 53]
const texts = ["", "a", "ab", "éÿ", "日本語", "\ud800", "x".repeat(40), `"); throw 1; ("`, "${a}`\\\n\u2028"]
const keys = [...texts, "id", "o", "7", "0", "length", "constructor", "toString", "__proto__"]
const strays = [undefined, null, true, 1.5, -0, "stray", 1n, [], {}, [1], new Date(0), () => 1, Symbol("stray")]

const leaves = [
  [S.String, texts],
  [S.NonEmptyString, texts.slice(1)],
  [S.String.check(S.isPattern(/^a/g), S.isMaxLength(2)), ["a", "ab"]],
  [S.Number, numbers],
  [S.Finite, [0, -0, 0.5, 2 ** 53]],
  [S.Int, [0, -0, -7, 2 ** 31]],
  [S.Number.check(S.isInt32(), S.isGreaterThan(0)), [1, 9]],
  [S.Number.check(S.makeFilter((n) => n !== 1.5 || "not that")), numbers],
  [S.Boolean, [true, false]],
  [S.Null, [null]],
  [S.Undefined, [undefined]],
  [S.Void, [undefined]],
  [S.Literal(0), [0, -0]],
  [S.Literals([...texts, 0, 1, 1n, true]), [...texts, -0, 1, 1n, true]],
  [S.Enum({ A: 0, B: "b" }), [0, -0, "b"]],
  [S.BigInt, [0n, -(2n ** 70n)]],
  [S.Unknown, strays.slice(0, -2)],
  [S.Date, [new Date(1)]],
  [S.Uint8Array, [Uint8Array.of(1, 2)]],
  [S.Struct({}), [1, { kept: 1 }]],
  [S.TemplateLiteral(["a", S.Number]), ["a1"]]
]

export const randomSchema = (random) => {
  const pick = (choices) => choices[random(choices.length)]
  const some = (count, make) => Array.from({ length: count }, (_, i) => make(i))
  const node = (schema, make) => ({ schema, make: (isBad) => (isBad && random(8) === 0 ? pick(strays) : make(isBad)) })
  const union = (members, options) =>
    node(
      S.Union(
        members.map(({ schema }) => schema),
        options
      ),
      (isBad) => pick(members).make(isBad)
    )

  const struct = (depth, tag) => {
    const fields = [...new Set(some(1 + random(4), () => pick(keys)))].map((key) => ({
      key,
      optional: pick([undefined, undefined, S.optionalKey, S.optional]),
      ...next(depth)
    }))
    if (tag !== undefined) fields.push({ key: "_tag", schema: S.Literal(tag), make: () => tag })
    const declared = fields.map(({ key, optional, schema }) => [key, optional?.(schema) ?? schema])
    return node(S.Struct(Object.fromEntries(declared)), (isBad) => {
      const present = fields.filter(({ optional }) => (optional ? random(2) : !isBad || random(8)))
      const object = Object.fromEntries([
        ["excess", 1],
        ...present.map(({ key, make }) => [key, make(isBad)]).reverse()
      ])
      return random(8) === 0 ? Object.create(object) : object
    })
  }

  const list = (depth, refine) => {
    const { make, schema } = next(depth)
    return node(refine(S.Array(schema)), (isBad) => {
      const items = some(pick([0, 1, 2, 3, 17]), () => make(isBad))
      if (isBad && random(4) === 0) items.length++
      return random(8) === 0 ? Object.assign(items, { named: 1 }) : items
    })
  }

  const containers = [
    struct,
    struct,
    (depth) => list(depth, (schema) => schema),
    (depth) => list(depth, (schema) => schema.check(pick([S.isMinLength(1), S.makeFilter((all) => !all.named)]))),
    (depth) => {
      const { make, schema } = struct(depth)
      return node(schema.check(S.makeFilter((object) => !("excess" in object))), make)
    },
    (depth) => {
      const items = some(random(3), () => next(depth))
      return node(S.Tuple(items.map(({ schema }) => schema)), (isBad) => items.map(({ make }) => make(isBad)))
    },
    (depth) => {
      const { make, schema } = next(depth)
      const count = () => pick(depth === 1 ? [0, 3, 150] : [0, 3])
      return node(S.Record(S.String, schema), (isBad) =>
        Object.fromEntries(some(count(), (i) => [i < 3 ? pick(keys) : `key ${i}`, make(isBad && i < 3)]))
      )
    },
    (depth) => union([next(depth), node(S.Null, () => null)]),
    (depth) =>
      union(
        some(3, () => next(depth)),
        pick([undefined, undefined, { mode: "oneOf" }])
      ),
    (depth) => union(["A", "B", 0, 1].map((tag) => struct(depth, tag)))
  ]

  const next = (depth) => {
    if (random(3) >= depth && random(8) > 0) return pick(containers)(depth + 1)
    const [schema, values] = pick(leaves)
    return node(schema, () => pick(values))
  }
  return next(0)
}
