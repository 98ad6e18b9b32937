/** Checks for single options. Each throws a `BadOption` that names the remedy. */

/** A value as its author might have written it. */
export const show = (value: unknown): string => {
  if (typeof value === "bigint") return `${value}n`
  if (typeof value === "function") return "a function"
  if (typeof value !== "string" && (typeof value !== "object" || value === null)) return String(value)
  try {
    return JSON.stringify(value, (_, part) => (typeof part === "bigint" || Number.isNaN(part) ? String(part) : part))
  } catch {
    return "an object"
  }
}

export class BadOption extends Error {
  readonly option: string
  readonly problem: string
  constructor(option: string, problem: string) {
    super(`${option} ${problem}`)
    this.option = option
    this.problem = problem
  }
}

/** A bad argument is the programmer's mistake: a TypeError that names the call. Anything else is left as it is. */
export const misuse = (where: string, error: unknown): unknown =>
  error instanceof BadOption ? new TypeError(`${where}: ${error.message}`) : error

export const whole = (option: string, value: unknown, least: number, otherwise = ""): number => {
  if (Number.isSafeInteger(value) && (value as number) >= least) return value as number
  throw new BadOption(option, `is ${show(value)}; use a whole number of ${least} or more${otherwise}`)
}

export const oneOf = <const A>(option: string, value: A, allowed: ReadonlyArray<A>): A => {
  if (allowed.includes(value)) return value
  throw new BadOption(option, `is ${show(value)}; use one of ${allowed.map((a) => show(a)).join(", ")}`)
}

export const callable = (option: string, value: unknown): void => {
  if (typeof value !== "function") throw new BadOption(option, `is ${show(value)}; use a function`)
}

/** `path` is the option that holds `value`, or empty for the options themselves. */
export const onlyKeys = (path: string, value: unknown, known: ReadonlyArray<string>): void => {
  if (typeof value !== "object" || value === null) {
    throw new BadOption(path || "options", `is ${show(value)}; use an object with ${known.join(", ")}`)
  }
  const unknown = Object.keys(value).find((key) => !known.includes(key))
  if (unknown === undefined) return
  throw new BadOption(path ? `${path}.${unknown}` : unknown, `is not an option; the options are ${known.join(", ")}`)
}
