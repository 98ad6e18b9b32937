/** Checks for the collections that calls take. `Array.from` and `Object.values` find most mistakes empty. */
import * as Effect from "effect/Effect"
import { format } from "effect/Formatter"
import * as Predicate from "effect/Predicate"
import { BadOption } from "../base/options.ts"
import { STREAM_KEY } from "../effect/brands.ts"

type AnyEffect = Effect.Effect<any, any, any>

const isStream = (value: unknown): boolean => Predicate.hasProperty(value, STREAM_KEY)

/** Things that give their contents only later: what each is called, and how to get an array or a Stream from it. */
interface Source {
  readonly name: string
  readonly is: (value: unknown) => boolean
  readonly toArray: string
  readonly toStream?: string
}

const sources: ReadonlyArray<Source> = [
  { name: "a Stream", is: isStream, toArray: "collect it first with Stream.runCollect" },
  // An Effect is iterable, for the sake of `yield*`.
  {
    name: "an Effect",
    is: Effect.isEffect,
    toArray: "pass its result, with yield*",
    toStream: "use Stream.fromIterableEffect"
  },
  {
    name: "a Promise",
    is: Predicate.isPromiseLike,
    toArray: "wait for it first, with Effect.promise",
    toStream: "use Stream.fromIterableEffect with Effect.promise"
  },
  {
    name: "an async iterable",
    is: (value) => Predicate.hasProperty(value, Symbol.asyncIterator) && !Predicate.isIterable(value),
    toArray: "collect it first with Array.fromAsync",
    toStream: "use Stream.fromAsyncIterable"
  }
]

const sourceOf = (value: unknown): Source | undefined =>
  Array.isArray(value) ? undefined : sources.find((source) => source.is(value))

/** Never the contents, which may be huge or private. */
const describe = (value: unknown): string => {
  if (Array.isArray(value)) return "an array"
  if (typeof value === "string") return "a string"
  const isFunction = typeof value === "function"
  if (!isFunction && (typeof value !== "object" || value === null)) return format(value)
  return (
    sourceOf(value)?.name ?? (isFunction ? "a function" : Predicate.isIterable(value) ? "an iterable" : "an object")
  )
}

/** `otherwise` is what else the caller could do with a source that takes time. */
export const itemsOf = <A>(argument: string, value: Iterable<A>, otherwise = ""): Array<A> => {
  const source = sourceOf(value)
  if (source === undefined && Predicate.isIterable(value)) return Array.from(value)
  const remedy = source === undefined ? "use an array or another iterable" : source.toArray + otherwise
  throw new BadOption(argument, `is ${describe(value)}; ${remedy}`)
}

export const checkStream = (argument: string, value: unknown): void => {
  if (isStream(value)) return
  const remedy = sourceOf(value)?.toStream ?? "use a Stream, such as Stream.fromIterable(items)"
  throw new BadOption(argument, `is ${describe(value)}; ${remedy}`)
}

const notAnEffect = (path: string, value: unknown): BadOption => {
  const remedy = Predicate.isPromiseLike(value) ? "wrap it with Effect.promise" : "use an Effect"
  return new BadOption(path, `is ${describe(value)}; ${remedy}`)
}

export const effectsOf = (argument: string, value: Iterable<AnyEffect>): Array<AnyEffect> => {
  if (Effect.isEffect(value)) throw new BadOption(argument, "is one Effect; put it in an array, or pass its result")
  const effects = itemsOf(argument, value)
  for (let i = 0; i < effects.length; i++)
    if (!Effect.isEffect(effects[i])) throw notAnEffect(`${argument}[${i}]`, effects[i])
  return effects
}

/** An array for an iterable, and a record as it is. */
export const effectsOrRecord = (
  argument: string,
  value: Iterable<AnyEffect> | Readonly<Record<string, AnyEffect>>
): Array<AnyEffect> | Readonly<Record<string, AnyEffect>> => {
  if (!Predicate.isObject(value) || Predicate.isIterable(value) || sourceOf(value) !== undefined)
    return effectsOf(argument, value as Iterable<AnyEffect>)
  for (const [key, each] of Object.entries(value))
    if (!Effect.isEffect(each)) throw notAnEffect(`${argument}.${key}`, each)
  return value
}
