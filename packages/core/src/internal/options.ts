/** Checks for single options. Each throws a `BadOption` that names the remedy; `checked` makes it a typed failure. */
import * as Effect from "effect/Effect"
import { format } from "effect/Formatter"
import { InvalidConfig } from "../Errors.ts"
import { durationAdvice, parseMillis } from "./duration.ts"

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

/** A bad argument is the programmer's mistake: a TypeError that names the call. Anything else is left as it is. */
export const misuse = (where: string, error: unknown): unknown =>
  error instanceof BadOption ? new TypeError(`${where}: ${error.message}`) : error

/** The Effect that `make` gives, or a defect if it finds an argument bad. */
export const orMisuse = <A, E, R>(where: string, make: () => Effect.Effect<A, E, R>): Effect.Effect<A, E, R> => {
  try {
    return make()
  } catch (error) {
    return Effect.die(misuse(where, error))
  }
}

export const whole = (option: string, value: unknown, least: number, otherwise = ""): number => {
  if (Number.isSafeInteger(value) && (value as number) >= least) return value as number
  throw new BadOption(option, `is ${format(value)}; use a whole number of ${least} or more${otherwise}`)
}

export const oneOf = <const A>(option: string, value: A, allowed: ReadonlyArray<A>): A => {
  if (allowed.includes(value)) return value
  throw new BadOption(option, `is ${format(value)}; use one of ${allowed.map((a) => format(a)).join(", ")}`)
}

/** A time limit. One that is zero or negative has passed already, as the result of a subtraction may have. */
export const timeLimit = (option: string, value: unknown): number => {
  const parsed = parseMillis(value)
  if (!Number.isNaN(parsed)) return parsed
  throw new BadOption(option, `is ${format(value)}; ${durationAdvice(value)}`)
}

export const millis = (option: string, value: unknown): number => {
  const parsed = timeLimit(option, value)
  if (parsed >= 0) return parsed
  throw new BadOption(option, `is ${format(value)}; use a duration that is not negative, such as "5 seconds"`)
}

export const callable = (option: string, value: unknown): void => {
  if (typeof value !== "function") throw new BadOption(option, `is ${format(value)}; use a function`)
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
