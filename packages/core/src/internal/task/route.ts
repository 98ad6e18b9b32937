import type { Lazy } from "../base/lazy.ts"
import { MovingAverage } from "../base/movingAverage.ts"
import { reasonOf } from "../wire/unsendable.ts"
import { Codec } from "./codec.ts"
import type { Definition } from "./definition.ts"
import type { Encoded } from "./outcome.ts"

/** A sleeping thread takes about this long to wake. */
const TINY_MILLIS = 0.02

const asItIs = new Codec()

/** A task in one pool, on one thread: its name, its number on the wire, and its codecs. */
export class Route {
  readonly pool: string
  readonly name: string
  readonly index: number
  readonly definition: Definition
  readonly forks: boolean
  /** Its function never suspends, gives an `Outcome`, and ends at the first failure among its forks. */
  readonly isSynchronous: boolean
  /** Its source shows that it cleans up after itself. That of the functions which it calls cannot be seen. */
  readonly hasFinally: boolean
  readonly runTime: MovingAverage = new MovingAverage()
  private readonly isOneSided: boolean
  private payloadCodec: Codec | undefined = undefined
  private successCodec: Codec | undefined = undefined
  private errorCodec: Codec | undefined = undefined
  private inputCodec: Codec | undefined = undefined

  constructor(pool: string, name: string, index: number, definition: Definition, isOneSided: boolean) {
    this.isOneSided = isOneSided
    this.pool = pool
    this.name = name
    this.index = index
    this.definition = definition
    this.forks = definition.kind !== "call" && definition.kind !== "stream"
    this.isSynchronous = definition.kind === "forkJoin" || definition.kind === "pipeline"
    this.hasFinally = /\b(finally|using)\b/.test(String(definition.options?.run ?? definition.options?.compute))
  }

  get payload(): Codec {
    return (this.payloadCodec ??= this.definition.payload?.(this.isOneSided) ?? asItIs)
  }

  get success(): Codec {
    return (this.successCodec ??= this.definition.success?.(this.isOneSided) ?? asItIs)
  }

  get error(): Codec {
    return (this.errorCodec ??= this.definition.error?.(this.isOneSided) ?? asItIs)
  }

  get input(): Codec {
    return (this.inputCodec ??= this.definition.input?.(this.isOneSided) ?? asItIs)
  }

  /** Whether it usually ends sooner than a sleeping thread can be woken. */
  get isTiny(): boolean {
    return this.runTime.millis < TINY_MILLIS
  }

  /** Gives nothing unless its `error` schema describes this. A task that forks has `cx.fail` or an Effect to fail with. */
  encodeThrown(thrown: unknown): Encoded | undefined {
    if (this.forks || this.definition.error === undefined) return undefined
    try {
      return { codec: this.error, value: this.error.encode(thrown) }
    } catch {
      return undefined
    }
  }

  /** An error that names the pool and the task. */
  defect(problem: string, cause?: unknown): Error {
    return new Error(
      `Pool "${this.pool}", task "${this.name}": ${problem}`,
      cause === undefined ? undefined : { cause }
    )
  }
}

/** In the order of their names, so that both sides number them alike. `isOneSided` is as for `Codecs`. */
export const routesOf = (
  pool: string,
  tasks: Readonly<Record<string, unknown>>,
  isOneSided: boolean = false
): ReadonlyArray<Route> =>
  Object.keys(tasks)
    .sort()
    .map((name, index) => new Route(pool, name, index, tasks[name] as Definition, isOneSided))

export const needsOf = (routes: ReadonlyArray<Route>): ReadonlyArray<Lazy<unknown>> => [
  ...new Set(routes.flatMap((route) => route.definition.needs))
]

/** What must agree between the caller's tasks and the worker's. */
export const signatureOf = (routes: ReadonlyArray<Route>): string =>
  routes.map(({ definition, name }) => (definition.kind === "call" ? name : `${name} (${definition.kind})`)).join(", ")

/** Says how a worker's tasks differ from those that the caller expects, if they do. */
export const otherTasks = (routes: ReadonlyArray<Route>, signature: string | undefined): string | undefined =>
  signature === undefined || signatureOf(routes) === signature
    ? undefined
    : `it has the tasks [${signatureOf(routes)}], and the caller's set has [${signature}]. ` +
      "Export the same TaskSet as its default, and rebuild it if it is a bundle."

export const cannotCross = (route: Route, what: "payload" | "result" | "error" | "input", problem: unknown): Error => {
  const reason = reasonOf(problem)
  const lacksSchemas = route.definition.isPlain && reason.includes("schema")
  const note = lacksSchemas ? `. This task is plain; schemas and Effect's values need one from "@heddle/core"` : ""
  return route.defect(`its ${what} cannot be sent: ${reason}${note}`, problem)
}
