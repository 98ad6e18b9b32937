/** Effect's data types, which keep their methods on prototypes and so have to be rebuilt on arrival. */
import { Graph, Rational, SemVer, SemVerRange } from "../../effect/data.ts"
import * as BigDecimal from "effect/BigDecimal"
import * as Cause from "effect/Cause"
import * as Chunk from "effect/Chunk"
import * as Cron from "effect/Cron"
import * as DateTime from "effect/DateTime"
import * as Duration from "effect/Duration"
import * as Exit from "effect/Exit"
import * as HashMap from "effect/HashMap"
import * as HashSet from "effect/HashSet"
import * as MutableHashMap from "effect/MutableHashMap"
import * as MutableHashSet from "effect/MutableHashSet"
import * as MutableRef from "effect/MutableRef"
import * as Option from "effect/Option"
import * as Redacted from "effect/Redacted"
import * as Result from "effect/Result"
import * as Trie from "effect/Trie"
import { type Extension, isExactly } from "../../wire/extensions.ts"
import { toPortable } from "../../wire/portable.ts"

const type = <A>(
  name: string,
  matches: (value: object) => boolean,
  toParts: (value: A) => ReadonlyArray<unknown>,
  fromParts: (parts: Array<any>) => A
): Extension<A> => ({ name, matches, toParts, fromParts })

/** For the types that have no guard. All their values have one prototype. */
const isLike = (sample: object): Extension["matches"] => isExactly({ prototype: Object.getPrototypeOf(sample) })

const items = (collection: Iterable<unknown>): Array<unknown> => [...collection]

const failures = [
  Cause.NoSuchElementError,
  Cause.TimeoutError,
  Cause.IllegalArgumentError,
  Cause.ExceededCapacityError
].map((failure, i) =>
  type<Error>(
    `Failure${i}`,
    isExactly(failure),
    ({ message, stack }) => [message, stack],
    ([message, stack]) => Object.assign(new failure(message), { stack })
  )
)

const mutables = [
  type("MutableHashMap", MutableHashMap.isMutableHashMap, items, MutableHashMap.fromIterable),
  type("MutableHashSet", MutableHashSet.isMutableHashSet, items, MutableHashSet.fromIterable),
  type<MutableRef.MutableRef<unknown>>(
    "MutableRef",
    isLike(MutableRef.make(0)),
    (ref) => [ref.current],
    ([value]) => MutableRef.make(value)
  )
].map((extension): Extension => ({ ...extension, mutable: true }))

export const effectData: ReadonlyArray<Extension> = [
  type<Option.Option<unknown>>("Option", Option.isOption, Option.toArray, Option.fromIterable),
  type<Result.Result<unknown, unknown>>(
    "Result",
    Result.isResult,
    (result) => (Result.isSuccess(result) ? [true, result.success] : [false, result.failure]),
    ([succeeded, value]) => (succeeded ? Result.succeed(value) : Result.fail(value))
  ),
  type<Exit.Exit<unknown, unknown>>(
    "Exit",
    Exit.isExit,
    (exit) => (Exit.isSuccess(exit) ? [true, exit.value] : [false, exit.cause]),
    ([succeeded, value]) => (succeeded ? Exit.succeed(value) : Exit.failCause(value))
  ),
  type<Cause.Cause<unknown>>("Cause", Cause.isCause, (cause) => cause.reasons, Cause.fromReasons),
  type<Cause.Reason<unknown>>(
    "Reason",
    Cause.isReason,
    // A defect has no type to live up to.
    (reason) => [
      reason._tag,
      reason._tag === "Fail" ? reason.error : reason._tag === "Die" ? toPortable(reason.defect) : reason.fiberId
    ],
    ([tag, value]) =>
      (tag === "Fail" ? Cause.makeFailReason : tag === "Die" ? Cause.makeDieReason : Cause.makeInterruptReason)(value)
  ),
  ...failures,
  ...mutables,
  type<Cause.UnknownError>(
    "UnknownError",
    isExactly(Cause.UnknownError),
    ({ cause, message, stack }) => [toPortable(cause), message, stack],
    ([cause, message, stack]) => Object.assign(new Cause.UnknownError(cause, message), { stack })
  ),
  type<Duration.Duration>(
    "Duration",
    Duration.isDuration,
    (duration) => [duration.value._tag === "Nanos" ? duration.value.nanos : Duration.toMillis(duration)],
    ([amount]) => (typeof amount === "bigint" ? Duration.nanos(amount) : Duration.millis(amount))
  ),
  type<DateTime.DateTime>(
    "DateTime",
    DateTime.isDateTime,
    (time) => (DateTime.isZoned(time) ? [time.epochMilliseconds, time.zone] : [time.epochMilliseconds]),
    ([millis, zone]) => (zone ? DateTime.setZone(DateTime.makeUnsafe(millis), zone) : DateTime.makeUnsafe(millis))
  ),
  type<DateTime.TimeZone>(
    "TimeZone",
    DateTime.isTimeZone,
    (zone) => [DateTime.isTimeZoneNamed(zone) ? zone.id : zone.offset],
    ([id]) => (typeof id === "string" ? DateTime.zoneMakeNamedUnsafe(id) : DateTime.zoneMakeOffset(id))
  ),
  type<BigDecimal.BigDecimal>(
    "BigDecimal",
    BigDecimal.isBigDecimal,
    ({ scale, value }) => [value, scale],
    ([value, scale]) => BigDecimal.make(value, scale)
  ),
  type<Rational.Rational>(
    "Rational",
    Rational.isRational,
    ({ denominator, numerator }) => [numerator, denominator],
    ([numerator, denominator]) => Rational.makeUnsafe(numerator, denominator)
  ),
  type<Redacted.Redacted<unknown>>(
    "Redacted",
    Redacted.isRedacted,
    (secret) => [Redacted.value(secret), secret.label],
    ([value, label]) => Redacted.make(value, { label })
  ),
  type<Chunk.Chunk<unknown>>("Chunk", Chunk.isChunk, items, Chunk.fromArrayUnsafe),
  type("HashMap", HashMap.isHashMap, items, HashMap.fromIterable),
  type("HashSet", HashSet.isHashSet, items, HashSet.fromIterable),
  type("Trie", isLike(Trie.empty()), items, Trie.fromIterable),
  type<any>(
    "Graph",
    Graph.isGraph,
    (graph) => [Graph.toSnapshot(graph), graph.mutable],
    ([snapshot, mutable]) =>
      mutable ? Graph.beginMutation(Graph.fromSnapshot(snapshot)) : Graph.fromSnapshot(snapshot)
  ),
  type<Cron.Cron>(
    "Cron",
    Cron.isCron,
    (cron) => [{ ...cron, tz: Option.getOrUndefined(cron.tz) }],
    ([fields]) => Cron.make(fields)
  ),
  type<SemVer.SemVer>(
    "SemVer",
    SemVer.isSemVer,
    (version) => [SemVer.format(version)],
    ([text]) => SemVer.parseUnsafe(text)
  ),
  type<SemVerRange.SemVerRange>(
    "SemVerRange",
    SemVerRange.isSemVerRange,
    (range) => [SemVerRange.format(range)],
    ([text]) => SemVerRange.parseUnsafe(text)
  )
]
