import * as Context from "effect/Context"
import type * as Duration from "effect/Duration"
import { Pace } from "./admission/ticket.ts"
import { Codec, type Wire } from "./codec/codec.ts"
import { checkTaskOptions, killAfterMillis } from "./taskOptions.ts"

export const TypeId = "~heddle/Task"

export const InitialData: Context.Reference<unknown> = Context.Reference<unknown>("@heddle/core/InitialData", {
  defaultValue: () => undefined
})

/** What kind of function a task is made of. */
export type Kind = "call" | "stream" | "forkJoin" | "forkJoinEffect" | "pipeline"

/** The options that every kind of task has. */
export interface Common<P, E> {
  /** Checked when the task is submitted. Without it the payload is copied as it is. */
  readonly payload?: Wire<P>
  /** The typed failure. It arrives as its own class. */
  readonly error?: Wire<E>
  /** How long a cancelled task may keep running before its worker is replaced. Default 250 ms. */
  readonly killAfter?: Duration.Input | "never"
  /** Says that running the task twice does no harm. Only such tasks can be served by a cluster. */
  readonly idempotent?: boolean
}

/** A task as the runtime sees it. `Cx` is the worker's `Activity`. */
export interface Definition<Cx = any> extends Common<unknown, unknown> {
  readonly [TypeId]: unknown
  readonly kind: Kind
  readonly success?: Wire<unknown>
  readonly input?: Wire<unknown>
  /** Gives a value, a Promise, an Effect or, for a stream task, a Stream. */
  readonly start: (payload: unknown, cx: Cx) => unknown
  /** Runs a fork that another thread has handed over, given what its `ForkSource` packed. */
  readonly startPart?: (part: unknown, cx: Cx) => unknown
}

export const define = <Cx>(
  kind: Kind,
  options: Common<any, any> & { readonly success?: Wire<any>; readonly input?: Wire<any> },
  body: Pick<Definition<Cx>, "start" | "startPart">
): any => {
  checkTaskOptions(kind, options)
  const { error, idempotent, input, killAfter, payload, success } = options
  return { [TypeId]: TypeId, kind, payload, success, error, input, killAfter, idempotent, ...body }
}

export const isDefinition = (value: unknown): value is Definition =>
  typeof value === "object" && value !== null && TypeId in value

/** A task in one pool, on one thread: its name, its number on the wire, and its codecs, built on first use. */
export class Route {
  readonly pool: string
  readonly name: string
  readonly index: number
  readonly definition: Definition
  readonly killAfter: number
  readonly forks: boolean
  readonly pace: Pace = new Pace()
  private payloadCodec: Codec | undefined = undefined
  private successCodec: Codec | undefined = undefined
  private errorCodec: Codec | undefined = undefined
  private inputCodec: Codec | undefined = undefined

  constructor(pool: string, name: string, index: number, definition: Definition) {
    this.pool = pool
    this.name = name
    this.index = index
    this.definition = definition
    this.killAfter = killAfterMillis(definition.killAfter)
    this.forks = definition.kind !== "call" && definition.kind !== "stream"
  }

  get payload(): Codec {
    return (this.payloadCodec ??= new Codec(this.definition.payload))
  }

  get success(): Codec {
    return (this.successCodec ??= new Codec(this.definition.success))
  }

  get error(): Codec {
    return (this.errorCodec ??= new Codec(this.definition.error))
  }

  get input(): Codec {
    return (this.inputCodec ??= new Codec(this.definition.input))
  }

  /** Whether it usually ends sooner than a sleeping thread can be woken. */
  get isTiny(): boolean {
    return this.pace.millis < 0.02
  }

  /** An error that names the pool and the task. */
  defect(problem: string, cause?: unknown): Error {
    return new Error(
      `Pool "${this.pool}", task "${this.name}": ${problem}`,
      cause === undefined ? undefined : { cause }
    )
  }
}

/** In the order of their names, so that both sides number them alike. */
export const routesOf = (pool: string, tasks: Readonly<Record<string, unknown>>): ReadonlyArray<Route> =>
  Object.keys(tasks)
    .sort()
    .map((name, index) => new Route(pool, name, index, tasks[name] as Definition))

/** What must agree between the caller's tasks and the worker's. */
export const signatureOf = (routes: ReadonlyArray<Route>): string =>
  routes.map(({ definition, name }) => (definition.kind === "call" ? name : `${name} (${definition.kind})`)).join(", ")

export const cannotCross = (route: Route, what: "payload" | "result" | "error" | "input", problem: unknown): Error =>
  route.defect(`its ${what} cannot be sent: ${problem instanceof Error ? problem.message : "a getter threw"}`, problem)
