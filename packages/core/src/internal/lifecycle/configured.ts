/** Options in which any value, at any depth, may be a Config. Effect's `Config.unwrap` needs every one to be. */
import * as Config from "effect/Config"
import type * as Duration from "effect/Duration"

/** `T`, a Config of it, or `T` with Configs among its parts. */
export type Configured<T> = Config.Config<T> | Parts<T>
type Parts<T> = T extends Duration.Duration | URL
  ? T
  : T extends object
    ? { readonly [K in keyof T]: Configured<T[K]> }
    : T

type Seen = Map<object, Config.Config<unknown> | undefined>

const isContainer = (value: unknown): value is object =>
  Array.isArray(value) ||
  (typeof value === "object" && value !== null && [Object.prototype, null].includes(Object.getPrototypeOf(value)))

/** Gives nothing for a value with no Config in it, which is then passed on untouched: it may be large, or cyclic. */
const configIn = (value: unknown, seen: Seen): Config.Config<unknown> | undefined => {
  if (Config.isConfig(value)) return value
  if (!isContainer(value)) return undefined
  if (seen.has(value)) return seen.get(value)
  seen.set(value, undefined)
  const configs: Record<string, Config.Config<unknown>> = {}
  for (const [key, part] of Object.entries(value)) {
    const config = configIn(part, seen)
    if (config !== undefined) configs[key] = config
  }
  if (Object.keys(configs).length === 0) return undefined
  const whole = Config.map(Config.all(configs), (read) => Object.assign(Array.isArray(value) ? [] : {}, value, read))
  seen.set(value, whole)
  return whole
}

export const toConfig = <T>(options: Configured<T>): Config.Config<T> =>
  (configIn(options, new Map()) ?? Config.succeed(options)) as Config.Config<T>
