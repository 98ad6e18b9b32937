/** The values of the language itself, and a comparison that also sees which objects are the same object. */
import assert from "node:assert/strict"
import { binaryTypes, constructors } from "../../src/internal/wire/binary.ts"

const typedArrays = constructors.filter((type, i) => type && binaryTypes[i].endsWith("Array"))

/** Mulberry32. Gives a whole number below `bound`. */
export const seeded = (seed) => (bound) => {
  seed = (seed + 0x6d2b79f5) | 0
  let t = Math.imul(seed ^ (seed >>> 15), 1 | seed)
  t = (t + Math.imul(t ^ (t >>> 7), 61 | t)) ^ t
  return Math.floor((((t ^ (t >>> 14)) >>> 0) / 2 ** 32) * bound)
}

export const nested = (depth, wrap = (inner) => ({ inner })) => {
  let value = 0
  for (let i = 0; i < depth; i++) value = wrap(value)
  return value
}

export const pattern = (length) => new Uint8Array(length).map((_, i) => i * 31 + 7)

const numbers = [0, -0, 1, -1, NaN, Infinity, -Infinity, 0.1, 2 ** 31 - 1, 2 ** 31, -(2 ** 31), 2 ** 53, 5e-324]
const bigints = [0n, -1n, 2n ** 64n, 10n ** 32n, 2n ** 1023n - 1n, -(2n ** 1023n)]
const texts = ["", "a", "\0", "éÿ", "Ā", "日本語", "😀", "\ud800", "a\udc00b", "\ufeffmark"]
const keys = [...texts, "__proto__", "constructor", "toString", "length", "0", "7", "Aa", "BB", "k".repeat(33)]

/** What has a layout of its own, and is seldom sent. */
const rare = [
  () => /a+\d/giu,
  () => 2n ** 1023n,
  () => new RangeError("out of range", { cause: 1 }),
  () => Object.assign([], { 0: 1, 2: 3 }),
  () => Object.assign([1], { name: "named" }),
  () => Object.assign([], { 1: 1, name: "a hole and a name" }),
  () => new Array(3),
  () => Object("boxed"),
  () => pattern(9).buffer,
  () => new DataView(pattern(16).buffer, 3, 5),
  () =>
    new (class Point {
      x = 1
    })(),
  () => ((buffer) => [new Uint8Array(buffer, 1, 4), new Uint16Array(buffer, 2, 2)])(pattern(8).buffer)
]

export const randomValue = (random, { withRare = true } = {}) => {
  const made = []
  const pick = (choices) => choices[random(choices.length)]
  const fill = (container, depth, add) => {
    made.push(container)
    for (let left = random(7); left > 0; left--) add(container, next(depth + 1))
    return container
  }
  const define = (object, value) =>
    Object.defineProperty(object, pick(keys), { value, enumerable: true, writable: true, configurable: true })
  const typedArray = () => {
    const type = pick(typedArrays)
    return new type(pattern(128).buffer, random(3) * 8, random(12))
  }
  const leaves = [
    () => pick(numbers),
    () => pick(bigints),
    () => pick([undefined, null, true, false]),
    () => pick(texts).repeat(random(40)),
    () => made[made.push(new Date(pick([0, -1, 8.64e15, NaN]))) - 1],
    () => made[made.push(typedArray()) - 1],
    () => pick(made),
    () => (withRare && random(8) === 0 ? pick(rare)() : random(1000))
  ]
  const containers = [
    (depth) => fill([], depth, (array, item) => array.push(item)),
    (depth) => fill({}, depth, define),
    (depth) => fill(new Set(), depth, (set, item) => set.add(item)),
    (depth) => fill(new Map(), depth, (map, item) => map.set(next(depth + 2), item))
  ]
  const next = (depth) => (random(5) >= depth ? pick(containers)(depth) : pick(leaves)())
  return next(0)
}

/** One of each kind, and each side of every size at which the layout changes. */
export const samples = () => {
  const cycle = { items: [] }
  cycle.items.push(cycle, cycle.items)
  const many = Array.from({ length: 300 }, (_, i) => ({ i }))
  const large = new Float64Array(40_000).fill(0.5)
  const plain = [undefined, null, true, false, {}, [], new Map(), new Set(), new Date(NaN), new Date(1e12), cycle]
  return [
    ...numbers,
    ...bigints,
    ...texts,
    ...rare.map((make) => make()),
    ...plain,
    ...typedArrays.flatMap((type) => [new type(0), new type(pattern(64).buffer, 16, 3)]),
    ...[12, 13, 32, 33, 4096].flatMap((length) => ["x", "ÿ", "語", "\ud800"].map((text) => text.repeat(length))),
    ...[72, 73, 248, 249, 4088, 4089, 2 ** 18, 2 ** 18 + 1].map(pattern),
    ...[2 ** 18, 2 ** 18 + 1].flatMap((length) => ["x".repeat(length), { ["\ud800".repeat(length)]: 1 }]),
    ...[256, 257].flatMap((depth) => [nested(depth), nested(depth, (inner) => new Set([inner]))]),
    Array.from({ length: 12 }, () => pattern(200_000)),
    ...[15, 16, 17, 5000].flatMap((length) =>
      [numbers, texts, ["\ud83d", "\ude00"], ["x".repeat(600), "語"]].flatMap((items) => {
        const list = Array.from({ length }, (_, i) => items[i % items.length])
        return [list, [...list, null], [...list, 1, "a"], Object.assign([...list], { name: "named" })]
      })
    ),
    [...numbers, ...numbers].fill(0).concat(new Array(1), 1),
    new Array(16).fill("").with(7, "y".repeat(2 ** 18 + 1)),
    JSON.parse(`{ "__proto__": { "polluted": true } }`),
    new Map([[[1, 2], [[3]]]]),
    [many, many.toReversed()],
    [large, {}, large, cycle]
  ]
}

const partsOf = (value) => {
  if (value instanceof Map) return [...value].flat()
  if (value instanceof Set) return [...value]
  if (value instanceof Error) return [value.message, value.cause]
  if (value instanceof Date || value instanceof String) return [value.valueOf()]
  if (value instanceof RegExp) return [String(value)]
  if (value instanceof ArrayBuffer) return [Buffer.from(value).toString("latin1")]
  if (ArrayBuffer.isView(value))
    return [Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString("latin1")]
  return Reflect.ownKeys(value).flatMap((key) => [key, value[key]])
}

/** Throws unless `actual` is what structured clone makes of `original`, with keys in order and sharing intact. */
export const assertCloneOf = (actual, original, label = "") => {
  const twins = new Map()
  const used = new Set()
  const pending = [[actual, structuredClone(original)]]
  for (const [got, wanted] of pending) {
    if (typeof wanted !== "object" || wanted === null) {
      if (!Object.is(got, wanted))
        assert.fail(`${label}: ${String(got).slice(0, 50)} is not ${String(wanted).slice(0, 50)}`)
    } else if (twins.has(wanted)) {
      assert.ok(twins.get(wanted) === got, `${label}: one object became two`)
    } else {
      assert.ok(!used.has(got), `${label}: two objects became one`)
      assert.equal(Object.getPrototypeOf(got), Object.getPrototypeOf(wanted), label)
      twins.set(wanted, got)
      used.add(got)
      const [gotParts, wantedParts] = [partsOf(got), partsOf(wanted)]
      assert.equal(gotParts.length, wantedParts.length, label)
      wantedParts.forEach((part, i) => pending.push([gotParts[i], part]))
    }
  }
}
