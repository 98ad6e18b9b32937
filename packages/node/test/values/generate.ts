/** Nests of every kind of value that may cross with no schema, and of those that must be refused. */
import {
  BigDecimal,
  Cause,
  Chunk,
  Cron,
  Data,
  DateTime,
  Duration,
  Effect,
  Exit,
  Graph,
  HashMap,
  HashSet,
  MutableHashMap,
  MutableHashSet,
  MutableRef,
  Option,
  Rational,
  Redacted,
  Result,
  SemVer,
  SemVerRange,
  Trie
} from "effect"
import { pattern, randomValue } from "../../../core/test/codec/values.ts"

const leaves = [
  () => Buffer.from("hi"),
  () => Buffer.alloc(300_000, "large"),
  () => [Buffer.from("one"), Buffer.from("two")],
  () => ((whole) => [whole, whole.subarray(2, 5)])(Buffer.from("overlapping")),
  () => new Float64Array(pattern(64).buffer, 8, 2),
  () => Option.none(),
  () => Duration.seconds(1),
  () => Duration.nanos(5n),
  () => Duration.infinity,
  () => DateTime.makeUnsafe(1e12),
  () => DateTime.makeZonedUnsafe(1e12, { timeZone: "Asia/Tokyo" }),
  () => DateTime.zoneMakeOffset(3_600_000),
  () => BigDecimal.make(15n, 1),
  () => Rational.makeUnsafe(1n, 3n),
  () => Cron.parseUnsafe("5 4 * * 1", "Europe/Paris"),
  () => SemVer.parseUnsafe("1.2.3-beta+7"),
  () => SemVerRange.parseUnsafe("^1.2.0"),
  () => Exit.die("defect"),
  () => Cause.interrupt(7),
  () => new Cause.TimeoutError("late"),
  () => new URL("https://example.com/a?b#c"),
  () => new URLSearchParams("a=1&a=2"),
  () => new DOMException("stop", "AbortError"),
  () => Object.assign(/a/g, { lastIndex: 2 })
]

/** Each wraps a value, and says what it adds to the path of that value. */
const wrappers = [
  [(inner) => ({ field: inner }), ".field"],
  [(inner) => ({ "odd key": inner }), `["odd key"]`],
  [(inner) => [0, inner], "[1]"],
  [(inner) => Object.assign([], { 5: inner }), "[5]"],
  [(inner) => Object.assign(Object.create(null), { bare: inner }), ".bare"],
  [(inner) => new Map([["entry", inner]]), ".entry"],
  [(inner) => new Set([inner]), "[0]"],
  [(inner) => new RangeError("wrapped", { cause: inner }), ".cause"],
  [(inner) => Object.assign(new Error("coded"), { code: inner }), ".code"],
  [Option.some, ""],
  [Result.succeed, ""],
  [Result.fail, ""],
  [Exit.succeed, ""],
  [Exit.fail, ""],
  [(inner) => Redacted.make(inner, { label: "label" }), ""],
  [(inner) => Chunk.make(1, inner), ""],
  [(inner) => HashMap.make([Option.some(1), inner]), "[1]"],
  [(inner) => HashSet.make(Option.some(1), [inner]), "[0]"],
  [(inner) => MutableHashMap.make(["key", inner]), "[1]"],
  [(inner) => MutableHashSet.make(inner), ""],
  [MutableRef.make, ""],
  [(inner) => Trie.make(["key", inner]), "[1]"],
  [(inner) => Graph.directed((graph) => void Graph.addNode(graph, inner)), ".nodes[0].data"]
]

/** The same seed gives an equal value on any thread. */
export const nest = (random, depth = 4) => {
  if (depth === 0) return random(4) === 0 ? randomValue(random) : leaves[random(leaves.length)]()
  const wrapped = () => wrappers[random(wrappers.length)][0](nest(random, depth - 1 - random(depth)))
  return random(2) === 0 ? wrapped() : [wrapped(), wrapped()]
}

class Money {
  cents = 1
  double() {
    return this.cents * 2
  }
}

class Temperature {
  #kelvin = 1
  get kelvin() {
    return this.#kelvin
  }
}

const unfit = [
  [() => () => 1, "a function"],
  [() => Symbol("s"), "a symbol"],
  [() => new Money(), "an instance of Money"],
  [() => new Temperature(), "an instance of Temperature"],
  [() => new (class Missing extends Data.TaggedError("Missing") {})(), "an instance of Missing"],
  [
    () =>
      new (class Cache extends Map {
        hit() {}
      })(),
    "an instance of Cache"
  ],
  [() => Object.assign(new Float32Array(4), { shape: [2, 2] }), "the property shape"],
  [() => Object.assign(Buffer.alloc(40_000), { kind: 1 }), "the property kind"],
  [() => new WeakMap(), "an instance of WeakMap"],
  [() => Effect.sync(() => 1), "an Effect"],
  [() => ({ [Symbol("key")]: 1 }), "the property Symbol(key)"]
]

/** A value with one part that cannot cross, and what the error has to say of it. */
export const spoiled = (random) => {
  const [make, what] = unfit[random(unfit.length)]
  let [value, path] = [make(), ""]
  for (let left = random(4); left > 0; left--) {
    const [wrap, step] = wrappers[random(wrappers.length)]
    ;[value, path] = [wrap(value), step + path]
  }
  return { value: { root: value }, problem: `${what} at root${path} ` }
}

const tagOf = (value) => Object.prototype.toString.call(value)

/** A value as plain data, read through its own methods, so that a lookalike without them shows. */
export const describe = (value, seen = new Map()) => {
  if (typeof value !== "object" || value === null) return Object.is(value, -0) ? "-0" : `${typeof value} ${value}`
  if (seen.has(value)) return `again ${seen.get(value)}`
  const each = (name, parts) => [name, ...Array.from(parts, (part) => describe(part, seen))]
  if (Option.isOption(value)) return each("Option", Option.toArray(value))
  if (Result.isResult(value)) return each(value._tag, [Result.merge(value)])
  if (Exit.isExit(value))
    return each("Exit", [Exit.match(value, { onSuccess: (a) => [a], onFailure: (cause) => cause })])
  if (Cause.isCause(value))
    return each(
      "Cause",
      value.reasons.map((r) => [r._tag, r.error, r.defect, r.fiberId])
    )
  if (Redacted.isRedacted(value)) return each(String(value), [Redacted.value(value)])
  if (HashMap.isHashMap(value)) return each("HashMap", [HashMap.get(value, Option.some(1))])
  if (HashSet.isHashSet(value))
    return each(`HashSet ${HashSet.has(value, Option.some(1))}`, [...value].filter(Array.isArray))
  if (Graph.isGraph(value)) return each("Graph", [Graph.getNode(value, 0)])
  if (value instanceof Cause.TimeoutError) return `TimeoutError ${value.message}`
  const brand = Object.keys(Object.getPrototypeOf(value) ?? {}).find((key) => key.startsWith("~effect/"))
  if (brand !== undefined && Symbol.iterator in value) return each(brand, value)
  if (brand !== undefined) return "current" in value ? each(brand, [MutableRef.get(value)]) : `${brand} ${value}`
  seen.set(value, seen.size)
  if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) {
    const bytes = Buffer.from(value.buffer ?? value, value.byteOffset, value.byteLength)
    return `${value.constructor.name} ${bytes.length} ${bytes.toString("hex", 0, 200)}`
  }
  if (value instanceof Map || value instanceof Set) return each(tagOf(value), value)
  if (value instanceof Error) return each(`${value.constructor.name} ${value}`, [value.cause, value.code])
  if (value instanceof Date) return `Date ${value.getTime()}`
  if (!Array.isArray(value) && tagOf(value) !== "[object Object]") return `${tagOf(value)} ${value} ${value.lastIndex}`
  return each(
    `${Object.getPrototypeOf(value) === null} ${Array.isArray(value) && value.length}`,
    Object.entries(value).flat()
  )
}
