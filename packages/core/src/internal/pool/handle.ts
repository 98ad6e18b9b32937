import * as Effect from "effect/Effect"
import type * as Stream from "effect/Stream"
import type { CallOptions, MapOptions, WorkerPool } from "../../WorkerPool.ts"
import { Lazy } from "../base/lazy.ts"
import { misuse } from "../base/options.ts"
import { unwrapStream } from "../effect/light.ts"
import { type OptionsCheck, takes } from "../lifecycle/callOptions.ts"
import { checkStream, itemsOf } from "../lifecycle/collections.ts"
import { despiteFakes } from "../lifecycle/eventLoop.ts"
import { submit } from "../lifecycle/future.ts"
import { loaded } from "../lifecycle/loading.ts"
import type { Route } from "../task/route.ts"
import type { AnyResult, Backend } from "./backend.ts"
import type * as Streams from "./streams.ts"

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

type AnyStream = Stream.Stream<unknown, unknown, any>

export const streamOperators: Lazy<typeof Streams> = new Lazy(() => import("./streams.ts"))

const streamOf =
  (check: OptionsCheck, operation: (streams: typeof Streams) => Operation<AnyStream>) =>
  (route: Route) =>
  (argument: unknown, options?: Options): AnyStream =>
    unwrapStream(
      Effect.flatMap(loaded(streamOperators), (streams) => {
        try {
          return Effect.succeed(streams.despiteFakes(operation(streams)(route, argument, check(options))))
        } catch (error) {
          return Effect.die(misuseOf(route, error))
        }
      })
    )

export const makeHandle = <T>(backend: Backend): WorkerPool<T> => {
  const each = (streams: boolean, make: (route: Route) => unknown): any =>
    Object.fromEntries(
      backend.routes
        .filter((route) => (route.definition.kind === "stream") === streams)
        .map((route) => [route.name, make(route)])
    )
  const waitingForCapacity =
    (route: Route, options: CallOptions | undefined) =>
    (payload: unknown): AnyResult =>
      backend.call(route, payload, options, { waitForCapacity: true })

  const run = effectOf(callOptions, (route, payload, options) => backend.call(route, payload, options))
  const submitTo = effectOf(callOptions, (route, payload, options) =>
    submit(
      (onAccepted) => backend.call(route, payload, options, { onAccepted }),
      (reason) => backend.rejected(reason)
    )
  )
  const forEachNow = effectOf(callOptions, (route, payloads, options) => {
    const all = itemsOf("payloads", payloads, ", or give a Stream to map")
    // Progress is counted for each payload, and a batch would mix them.
    return backend.forEach !== undefined && options?.onProgress === undefined
      ? backend.forEach(route, all, options)
      : Effect.forEach(all, waitingForCapacity(route, options), { concurrency: backend.bulkWindow })
  })
  const forEach = (route: Route) => (payloads: unknown, options?: Options) =>
    despiteFakes.effect(() => forEachNow(route)(payloads, options))
  const map = streamOf(mapOptions, ({ mapEffect }) => (route, payloads: Stream.Stream<unknown>, options) => {
    checkStream("payloads", payloads)
    return mapEffect(payloads, waitingForCapacity(route, options), {
      concurrency: options?.concurrency ?? backend.bulkWindow,
      unordered: options?.unordered
    })
  })
  const stream = streamOf(
    streamOptions,
    ({ empty }) =>
      (route, payload, options) =>
        backend.stream(route, payload, options, options?.input ?? empty)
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
