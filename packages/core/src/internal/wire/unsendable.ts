/** Why a value cannot cross, and where in it the cause is. */
import { EFFECT_KEY } from "../effect/brands.ts"

const SHOWN_STEPS = 12

export class Unsendable extends TypeError {
  private readonly what: string
  private readonly problem: string
  /** From the outside in. Only the outermost are kept. */
  private steps: Array<string> = []

  /** The message is `what`, then its path, then `problem`. */
  constructor(what: string, problem: string, options?: ErrorOptions) {
    super(`${what} ${problem}`, options)
    this.what = what
    this.problem = problem
  }

  /** Adds the part of a value that was being written to the path. */
  within(step: string): this {
    if (step === "") return this
    this.steps = [step, ...this.steps.slice(0, SHOWN_STEPS)]
    const path = this.steps.slice(0, SHOWN_STEPS).join("") + (this.steps.length > SHOWN_STEPS ? "..." : "")
    this.message = `${this.what} at ${path.replace(/^\./, "")} ${this.problem}`
    return this
  }

  static from(thrown: unknown): Unsendable {
    if (thrown instanceof Unsendable) return thrown
    if (isStackOverflow(thrown)) return tooDeepForStack()
    const reason = reasonOf(thrown)
    return new Unsendable("the value", `could not be read: ${reason}`, { cause: thrown })
  }
}

export const isStackOverflow = (thrown: unknown): boolean =>
  thrown instanceof Error && (thrown.message.includes("call stack size") || thrown.message.endsWith("Stack overflow"))

export const tooDeepForStack = (): Unsendable =>
  new Unsendable("the value", "is nested too deeply for this thread's stack. Flatten it, or raise --stack-size")

export const stepOf = (key: unknown): string => {
  if (typeof key === "string" && /^[A-Za-z_$][\w$]*$/.test(key)) return `.${key}`
  if (typeof key === "string") return `[${/^\d+$/.test(key) ? key : JSON.stringify(key.slice(0, 40))}]`
  return typeof key === "object" && key !== null ? "[an object]" : `[${String(key)}]`
}

export const nameOf = (value: object): string => {
  const { constructor, _tag } = value as { readonly constructor?: { readonly name?: string }; readonly _tag?: unknown }
  if (EFFECT_KEY in value && !(value instanceof Error)) return "an Effect"
  const name = constructor?.name === "Object" && typeof _tag === "string" ? _tag : constructor?.name
  return name && name !== "Object" ? `an instance of ${name}` : "an object with a prototype of its own"
}

export const notData = (value: unknown): Unsendable =>
  new Unsendable(`a ${typeof value}`, "cannot cross to another thread. Send plain data in its place")

export const wouldLoseClass = (value: object): Unsendable =>
  new Unsendable(
    nameOf(value),
    "would arrive as a plain object, without its methods. Send plain data, or use a schema that rebuilds it, such as Schema.Class"
  )

export const wouldLoseKey = (key: string | symbol): Unsendable =>
  new Unsendable(`the property ${String(key)}`, "would be left behind. Keep it under a string key of a plain object")

export const boundToProcess = (what: string, instead: string): Unsendable =>
  new Unsendable(what, `cannot leave its process. Send ${instead}, or use a pool of threads`)

/** Says what was thrown while a value was being written. */
export const reasonOf = (thrown: unknown): string => (thrown instanceof Error ? thrown.message : "a getter threw")
