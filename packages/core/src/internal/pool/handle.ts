import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import type { Cancelled, Rejected, WorkerLost } from "../../Errors.ts"
import type { WorkerStats } from "../../Stats.ts"
import type { StreamTask, Task } from "../../Task.ts"
import { type OptionsCheck, takes } from "../callOptions.ts"
import { checkStream, itemsOf } from "../collections.ts"
import { despiteFakes } from "../eventLoop.ts"
import { type Future, submit } from "../future.ts"
import { misuse } from "../options.ts"
import type { Route } from "../task.ts"
import type { AnyResult, Backend, CallOptions } from "./backend.ts"

type Lost = Rejected | WorkerLost
type Calls<T> = { [K in keyof T as T[K] extends Task<never, any, any, any> ? K : never]: T[K] }
type Streams<T> = Omit<T, keyof Calls<T>>

/** Options of `map`. */
export interface MapOptions extends CallOptions {
  /** Emits results as they complete, rather than in the order of their payloads. */
  readonly unordered?: boolean | undefined
  /** How many calls may be under way. Default: 64, or four for each worker if that is more, within the queue's bound. */
  readonly concurrency?: number | undefined
}

/** The handle that application code gets, with one function for each task. It can neither close nor resize the pool. */
export interface WorkerPool<T> {
  readonly name: string
  /** Runs a task and waits for it. Interrupting the caller stops the task and waits for that. */
  readonly run: {
    readonly [K in keyof Calls<T>]: T[K] extends Task<infer P, infer A, infer E, any>
      ? (payload: P, options?: CallOptions) => Effect.Effect<A, E | Lost>
      : never
  }
  /** Returns once the task is accepted and its payload captured. The Future belongs to the caller's scope. */
  readonly submit: {
    readonly [K in keyof Calls<T>]: T[K] extends Task<infer P, infer A, infer E, any>
      ? (payload: P, options?: CallOptions) => Effect.Effect<Future<A, E | Lost | Cancelled>, Rejected, Scope.Scope>
      : never
  }
  /** The results for many payloads, in their order. It waits for room, and the first failure stops the rest. */
  readonly forEach: {
    readonly [K in keyof Calls<T>]: T[K] extends Task<infer P, infer A, infer E, any>
      ? (payloads: Iterable<P>, options?: CallOptions) => Effect.Effect<Array<A>, E | Lost>
      : never
  }
  /** The results for a Stream of payloads, which is pulled only as fast as they are consumed. */
  readonly map: {
    readonly [K in keyof Calls<T>]: T[K] extends Task<infer P, infer A, infer E, any>
      ? <E2, R>(payloads: Stream.Stream<P, E2, R>, options?: MapOptions) => Stream.Stream<A, E | E2 | Lost, R>
      : never
  }
  /** The output of a stream task. The task has a worker to itself until it ends or its consumer leaves. */
  readonly stream: {
    readonly [K in keyof Streams<T>]: T[K] extends StreamTask<infer P, infer I, infer A, infer E, any>
      ? <E2 = never, R = never>(
          payload: P,
          options?: CallOptions & { readonly input?: Stream.Stream<I, E2, R> }
        ) => Stream.Stream<A, E | E2 | Lost, R>
      : never
  }
  /**
   * Runs a task once on every worker, and on every later one before that takes any job. The pool keeps the payload for
   * those; with `replace` it forgets the earlier broadcasts of the same task.
   */
  readonly broadcast: {
    readonly [K in keyof Calls<T>]: T[K] extends Task<infer P, any, infer E, any>
      ? (payload: P, options?: { readonly replace?: boolean }) => Effect.Effect<void, E | Lost>
      : never
  }
  readonly stats: Effect.Effect<WorkerStats>
}

const callOptions = takes("priority", "key", "onProgress")
const mapOptions = takes("priority", "key", "onProgress", "unordered", "concurrency")
const streamOptions = takes("priority", "key", "onProgress", "input")
const broadcastOptions = takes("replace")

type Options = MapOptions & { readonly input?: Stream.Stream<unknown>; readonly replace?: boolean }
type Operation<Result> = (route: Route, argument: any, options: Options | undefined) => Result

const misuseOf = (route: Route, error: unknown): unknown => misuse(`Pool "${route.pool}", task "${route.name}"`, error)

/** The function of one task. A bad argument is a defect of that call. */
const effectOf =
  (check: OptionsCheck, operation: Operation<Effect.Effect<unknown, unknown, any>>) =>
  (route: Route) =>
  (argument: unknown, options?: Options): Effect.Effect<unknown, unknown, any> => {
    try {
      return operation(route, argument, options === undefined ? undefined : check(options))
    } catch (error) {
      return Effect.die(misuseOf(route, error))
    }
  }

const streamOf =
  (check: OptionsCheck, operation: Operation<Stream.Stream<unknown, unknown, any>>) =>
  (route: Route) =>
  (argument: unknown, options?: Options): Stream.Stream<unknown, unknown, any> =>
    despiteFakes.stream(() => {
      try {
        return operation(route, argument, check(options))
      } catch (error) {
        return Stream.die(misuseOf(route, error))
      }
    })

export const makeHandle = <T>(backend: Backend): WorkerPool<T> => {
  const each = (streams: boolean, make: (route: Route) => unknown): any =>
    Object.fromEntries(
      backend.routes
        .filter((route) => (route.definition.kind === "stream") === streams)
        .map((route) => [route.name, make(route)])
    )
  const patiently =
    (route: Route, options: CallOptions | undefined) =>
    (payload: unknown): AnyResult =>
      backend.call(route, payload, options, { patient: true })

  const run = effectOf(callOptions, (route, payload, options) => backend.call(route, payload, options))
  const submitTo = effectOf(callOptions, (route, payload, options) =>
    submit(
      (admitted) => backend.call(route, payload, options, { admitted }),
      (reason) => backend.rejected(reason)
    )
  )
  const forEachNow = effectOf(callOptions, (route, payloads, options) => {
    const all = itemsOf("payloads", payloads, ", or give a Stream to map")
    // Progress is counted for each payload, and a batch would mix them.
    return backend.forEach !== undefined && options?.onProgress === undefined
      ? backend.forEach(route, all, options)
      : Effect.forEach(all, patiently(route, options), { concurrency: backend.bulkWindow })
  })
  const forEach = (route: Route) => (payloads: unknown, options?: Options) =>
    despiteFakes.effect(() => forEachNow(route)(payloads, options))
  const map = streamOf(mapOptions, (route, payloads: Stream.Stream<unknown>, options) => {
    checkStream("payloads", payloads)
    return Stream.mapEffect(payloads, patiently(route, options), {
      concurrency: options?.concurrency ?? backend.bulkWindow,
      unordered: options?.unordered
    })
  })
  const stream = streamOf(streamOptions, (route, payload, options) =>
    backend.stream(route, payload, options, options?.input ?? Stream.empty)
  )
  const broadcast = effectOf(broadcastOptions, (route, payload, options) =>
    backend.broadcast(route, payload, options?.replace === true)
  )

  return {
    name: backend.name,
    run: each(false, run),
    submit: each(false, submitTo),
    forEach: each(false, forEach),
    map: each(false, map),
    stream: each(true, stream),
    broadcast: each(false, broadcast),
    stats: backend.stats
  }
}
