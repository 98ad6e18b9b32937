/** Checks for single options. Each throws a `BadOption` that names the remedy; `checked` makes it a typed failure. */
import type * as Config from "effect/Config"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import { format } from "effect/Formatter"
import * as Option from "effect/Option"
import { InvalidConfig } from "../Errors.ts"

type Group = { readonly core: number } | { readonly drain?: unknown }

/** Like `Config.Wrap`, which does not look inside an option that is a number or an object, as `size` is. */
export type Configured<Options> = Config.Config<Options> | Fields<Options>
type Fields<T> = { readonly [K in keyof T]: Config.Config<T[K]> | Nested<T[K]> }
type Nested<T> = T extends object ? (T extends Group ? Fields<T> : never) : never

export class BadOption extends Error {
  readonly option: string
  readonly problem: string
  constructor(option: string, problem: string) {
    super(`${option} ${problem}`)
    this.option = option
    this.problem = problem
  }
}

export const checked = <A>(executor: string, check: () => A): Effect.Effect<A, InvalidConfig> =>
  Effect.suspend(() => {
    try {
      return Effect.succeed(check())
    } catch (error) {
      if (!(error instanceof BadOption)) throw error
      return Effect.fail(new InvalidConfig({ executor, option: error.option, problem: error.problem }))
    }
  })

export const whole = (option: string, value: unknown, least: number, otherwise = ""): number => {
  if (Number.isSafeInteger(value) && (value as number) >= least) return value as number
  throw new BadOption(option, `is ${format(value)}; use a whole number of ${least} or more${otherwise}`)
}

export const oneOf = <const A>(option: string, value: A, allowed: ReadonlyArray<A>): A => {
  if (allowed.includes(value)) return value
  throw new BadOption(option, `is ${format(value)}; use one of ${allowed.map((a) => format(a)).join(", ")}`)
}

export const millis = (option: string, value: Duration.Input): number => {
  const parsed = Number.isNaN(value) ? Option.none() : Duration.fromInput(value)
  if (Option.isSome(parsed) && !Duration.isNegative(parsed.value)) return Duration.toMillis(parsed.value)
  throw new BadOption(option, `is ${format(value)}; use a duration that is not negative, such as "5 seconds"`)
}

/** `path` is the option that holds `value`, or empty for the options themselves. */
export const onlyKeys = (path: string, value: unknown, known: ReadonlyArray<string>): void => {
  if (typeof value !== "object" || value === null) {
    throw new BadOption(path || "options", `is ${format(value)}; use an object with ${known.join(", ")}`)
  }
  const unknown = Object.keys(value).find((key) => !known.includes(key))
  if (unknown === undefined) return
  throw new BadOption(path ? `${path}.${unknown}` : unknown, `is not an option; the options are ${known.join(", ")}`)
}
