/** Schemas of every sort, each with values that must come back equal. */
import {
  BigDecimal,
  Cause,
  Chunk,
  DateTime,
  Duration,
  Exit,
  HashMap,
  HashSet,
  Option,
  Redacted,
  Result,
  Schema as S
} from "effect"
import { SharedMemory } from "effect/workers"

class User extends S.Class("User")({ name: S.String, born: S.Date, avatar: S.optionalKey(S.Uint8Array) }) {}
class Admin extends User.extend("Admin")({ timeout: S.Duration }) {}
class Circle extends S.TaggedClass()("Circle", { radius: S.Number }) {}
class Metres extends S.Class("Metres")({ value: S.Number }) {}
class Feet extends S.Class("Feet")({ value: S.Number }) {}
class Refused extends S.TaggedError()("Refused", { after: S.Duration }) {}
class Folder extends S.Class("Folder")({ size: S.Option(S.BigInt), folders: S.Array(S.suspend(() => Folder)) }) {}

const Order = S.Struct({ id: S.Int })
const Discounted = S.Struct({ id: S.Int, discount: S.Duration })
const Noted = S.Struct({ id: S.Int, note: S.String })
const Either = S.Union([Order, Noted])
const noted = { id: 1, note: "a" }
const Link = S.Union([
  S.Struct({ next: S.NullOr(S.suspend(() => Link)) }),
  S.Struct({ next: S.NullOr(S.suspend(() => Link)), label: S.String })
])
const Tree = S.Struct({ value: S.Number, children: S.Array(S.suspend(() => Tree)) })
const Expression = S.Union([S.Duration, S.Array(S.suspend(() => Expression))])
const Floats = S.instanceOf(Float64Array)
const ada = new User({ name: "Ada", born: new Date(0), avatar: Uint8Array.of(1, 2) })
const url = new URL("https://example.com/a?b#c")
const noon = DateTime.makeUnsafe("2020-01-01T12:00:00Z")
const second = Duration.seconds(1)

export const cases = {
  numbers: [S.Array(S.Number), [NaN, -0, Infinity, 0.1], []],
  primitives: [S.Tuple([S.BigInt, S.Undefined, S.Null, S.String]), [1n, undefined, null, "\ud800"]],
  nothing: [S.Void, undefined],
  record: [S.Record(S.String, S.Number), { a: 1 }, JSON.parse(`{ "__proto__": 1 }`)],
  builtIns: [
    S.Tuple([S.Date, S.RegExp, S.Uint8Array, Floats]),
    [new Date(1), /a/g, Uint8Array.of(1), Float64Array.of(NaN)]
  ],
  collections: [S.ReadonlyMap(User, S.ReadonlySet(S.Duration)), new Map([[ada, new Set([second])]])],
  classes: [User, ada, new User({ name: "", born: new Date(5) })],
  subclass: [Admin, new Admin({ ...ada, timeout: second })],
  error: [Refused, new Refused({ after: second })],
  transformation: [
    S.Struct({ n: S.NumberFromString, bytes: S.Uint8ArrayFromBase64 }),
    { n: 1.5, bytes: Uint8Array.of(9) }
  ],
  jsonText: [S.fromJsonString(S.Struct({ a: S.OptionFromNullOr(S.Int) })), { a: Option.some(1) }, { a: Option.none() }],
  json: [S.Json, { a: [1, null, "x"] }],
  option: [S.Option(S.Option(S.Number)), Option.none(), Option.some(Option.none()), Option.some(Option.some(NaN))],
  optionOfUndefined: [S.Option(S.Undefined), Option.some(undefined)],
  duration: [
    S.Duration,
    Duration.zero,
    Duration.nanos(1n),
    Duration.millis(1.5),
    Duration.infinity,
    Duration.days(400)
  ],
  redacted: [S.Redacted(User), Redacted.make(ada)],
  labelledRedacted: [S.Redacted(S.String, { label: "key" }), Redacted.make("secret", { label: "key" })],
  hashMap: [
    S.HashMap(S.String, S.Option(Floats)),
    HashMap.make(["a", Option.some(Float64Array.of(1))]),
    HashMap.empty()
  ],
  hashSet: [S.HashSet(Circle), HashSet.make(new Circle({ radius: 1 }))],
  chunk: [S.Chunk(S.Date), Chunk.make(new Date(1))],
  result: [S.Result(S.BigInt, Refused), Result.succeed(1n), Result.fail(new Refused({ after: second }))],
  exit: [S.Exit(User, S.Duration, S.Unknown), Exit.succeed(ada), Exit.fail(second), Exit.failCause(Cause.die(1n))],
  others: [S.Tuple([S.URL, S.DateTimeUtc, S.BigDecimal]), [url, noon, BigDecimal.make(15n, 1)]],
  recursive: [Tree, { value: 1, children: [{ value: 2, children: [] }] }],
  recursiveClass: [
    Folder,
    new Folder({ size: Option.some(1n), folders: [new Folder({ size: Option.none(), folders: [] })] })
  ],
  recursiveUnion: [Expression, second, [[second], [], second]],
  optionalKeys: [
    S.Struct({
      a: S.optionalKey(S.Duration),
      b: S.optional(S.Option(S.Int)),
      c: S.optionalKey(S.Union([S.URL, User]))
    }),
    {},
    { b: undefined },
    { a: second, b: Option.some(1), c: ada }
  ],
  optionFromKey: [
    S.Struct({ a: S.OptionFromOptionalKey(S.Duration) }),
    { a: Option.none() },
    { a: Option.some(second) }
  ],
  optionalElements: [S.Tuple([S.Duration, S.optionalKey(S.URL)]), [second], [second, url]],
  renamedKeys: [
    S.Struct({ wait: S.NullOr(S.Duration) }).pipe(S.encodeKeys({ wait: "w" })),
    { wait: second },
    { wait: null }
  ],
  union: [S.Union([Circle, User, S.Literal("none"), S.Null]), new Circle({ radius: 2 }), ada, "none", null],
  unionOfTexts: [S.Union([S.String, S.URL, S.DateTimeUtc, S.Redacted(S.String)]), "a", url, noon, Redacted.make("a")],
  unionWithTextLast: [S.Union([S.URL, S.NumberFromString, S.String]), url.href, "1", 1, url],
  unionOfLookalikes: [S.Union([Metres, Feet]), new Metres({ value: 1 }), new Feet({ value: 1 })],
  unionInOption: [S.Option(S.Union([S.String, S.URL])), Option.some(url), Option.some(url.href)],
  widerMember: [S.Union([Order, Discounted, S.Null]), { id: 1 }, { id: 1, discount: second }, null],
  twoMembersAtOnce: [S.Union([Noted, S.Struct({ id: S.Int, rank: S.Int })]), { id: 1, note: "a", rank: 2 }],
  widerInContainers: [
    S.Tuple([
      S.Option(Either),
      S.Chunk(Either),
      S.Result(Either, S.String),
      S.OptionFromNullOr(Either),
      S.fromJsonString(Either),
      S.Option(S.Union([Order, Discounted]))
    ]),
    [
      Option.some(noted),
      Chunk.make(noted),
      Result.succeed(noted),
      Option.some(noted),
      noted,
      Option.some({ id: 1, discount: second })
    ]
  ],
  widerInside: [
    S.Struct({
      list: S.Union([S.Array(Order), S.Array(Noted)]),
      maybe: S.optionalKey(S.Union([S.Option(Order), S.Option(Noted)])),
      field: S.Union([S.Struct({ order: Order }), S.Struct({ order: Noted })]).check(S.makeFilter(() => true))
    }),
    { list: [{ id: 1, note: "a" }], maybe: Option.some({ id: 1, note: "a" }), field: { order: { id: 1, note: "a" } } },
    { list: [], field: { order: { id: 1 } } }
  ],
  widerClass: [S.Union([User, Admin]), ada, new Admin({ ...ada, timeout: second })],
  widerAtEachLevel: [Link, Array.from({ length: 40 }).reduce((next) => ({ next, label: "a" }), null)],
  nullInNull: [S.NullOr(S.Redacted(S.NullOr(S.Int))), null, Redacted.make(null)],
  checkedUnion: [S.Union([S.URL, S.String]).check(S.makeFilter((value) => value !== "")), url, "a"],
  mixed: [
    S.Struct({
      user: User,
      any: S.Unknown,
      floats: S.Option(Floats),
      shared: SharedMemory.schema(Int32Array).pipe(S.optionalKey)
    }),
    { user: ada, any: new Map([[1n, [undefined, /x/]]]), floats: Option.some(Float64Array.of(-0)) },
    { user: ada, any: Object.assign([1], { named: true }), floats: Option.none() }
  ]
}

/** Node's deep equality cannot see into a Redacted, and would see cached hashes and stacks. */
export const visible = (value) => {
  if (Redacted.isRedacted(value)) return { redacted: visible(Redacted.value(value)), label: value.label }
  if (value instanceof URL) return { url: value.href }
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value
  if (value instanceof Date || value instanceof RegExp) return value
  const isCollection =
    value instanceof Map ||
    value instanceof Set ||
    HashMap.isHashMap(value) ||
    HashSet.isHashSet(value) ||
    Chunk.isChunk(value)
  const parts = isCollection
    ? [...value].map(visible)
    : Object.keys(value)
        .sort()
        .map((key) => [key, visible(value[key])])
  return { type: value.constructor, parts }
}
