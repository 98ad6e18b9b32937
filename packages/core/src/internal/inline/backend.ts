/** A worker pool without threads: an executor whose tasks get copies of everything that would have crossed. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import { type InvalidConfig, StartFailed } from "../errors/classes.ts"
import type { Controls } from "../../Executor.ts"
import type { WorkerStats } from "../../Stats.ts"
import type { Reference, Tasks } from "../../TaskSet.ts"
import type { InlineOptions } from "../../WorkerPool.ts"
import { Lazy } from "../base/lazy.ts"
import { callable } from "../base/options.ts"
import { CurrentDeadline } from "../context/deadline.ts"
import { InitialData, WorkerIndex } from "../context/initialData.ts"
import { isInterruptibleNow } from "../effect/fiber.ts"
import { FiberPool } from "../executor/fiberPool.ts"
import { loaded } from "../lifecycle/loading.ts"
import { buildPool } from "../lifecycle/owner.ts"
import { limitRun } from "../lifecycle/runTimeout.ts"
import { type AnyResult, type Backend, runTimeoutOf } from "../pool/backend.ts"
import { callOn, fiberBackend } from "../pool/fiberBackend.ts"
import { streamOperators } from "../pool/handle.ts"
import { KeyLines } from "../pool/keys.ts"
import { resolveOptions } from "../pool/options.ts"
import { Tally } from "../pool/progress.ts"
import { loadRoutes } from "../pool/routes.ts"
import * as StreamOperators from "../pool/streams.ts"
import { throwingOnRead, Unreadable } from "../pool/unreadable.ts"
import type { Codec } from "../task/codec.ts"
import * as SchemaCodecs from "../task/effect/codecs.ts"
import { effectStreams, schemaCodecs } from "../task/effect/define.ts"
import { invokeInFiber, layerFailure, unpackCause } from "../task/effect/exit.ts"
import * as EffectStreams from "../task/effect/streams.ts"
import { tasksPerWorkerFor } from "../task/hostServices.ts"
import { packFailure } from "../task/failure.ts"
import { Invocation, type WorkerEnv } from "../task/invocation.ts"
import { Job } from "../task/job.ts"
import type { Route } from "../task/route.ts"
import { cannotCross } from "../task/route.ts"
import { copyOf, standardRuntime, unpack } from "../wire/copy.ts"
import { inOwnAsyncContext } from "./asyncContext.ts"
import { InlineBroadcasts } from "./broadcasts.ts"
import { importTaskSet } from "./importTaskSet.ts"
import { KeyedPromises } from "./keyedPromises.ts"
import type { InlineHost } from "./hostLink.ts"
import { InlineLosses } from "./losses.ts"
import { InlineScheduler } from "./scheduler.ts"
import { inlineStream } from "./streams.ts"

const DEFAULT_SIZE = 2

const hostLinks = new Lazy(() => import("./hostLink.ts"))

const startTask = (payload: unknown, invocation: Invocation): unknown =>
  invocation.route.definition.start(payload, invocation)

const copy = (route: Route, what: Parameters<typeof cannotCross>[1], codec: Codec, value: unknown): unknown => {
  try {
    return codec.copy(value)
  } catch (problem) {
    throw cannotCross(route, what, problem)
  }
}

const resultsOfBroadcast = (route: Route, value: unknown): Array<unknown> => {
  try {
    return [route.success.decode(copyOf(route.success.encode(value)))]
  } catch (problem) {
    return throwingOnRead([new Unreadable(cannotCross(route, "result", problem))])
  }
}

export const inlineBackend = (
  name: string,
  reference: Reference<Tasks, unknown, any>,
  options: InlineOptions
): Effect.Effect<
  { readonly backend: Backend; readonly controls: Controls },
  InvalidConfig | StartFailed,
  Scope.Scope
> =>
  Effect.gen(function* () {
    schemaCodecs.current = SchemaCodecs
    effectStreams.current = EffectStreams
    streamOperators.current = StreamOperators
    const taskSet =
      reference.tasks === undefined ? yield* importTaskSet(name, String(options.url ?? reference.url)) : reference
    const routes = yield* loadRoutes(name, taskSet.url, taskSet.tasks!, reference.tasks === undefined)
    let initialData: unknown
    let host: InlineHost | undefined
    let services: Context.Context<never>
    const { controls, pool } = yield* buildPool(
      name,
      options,
      () => {
        const { loseWorker, ...common } = options
        if (loseWorker !== undefined) callable("loseWorker", loseWorker)
        return resolveOptions(common, taskSet.url, { processors: DEFAULT_SIZE, isolated: false })
      },
      Effect.fnUntraced(function* ({ admission, workers }, context) {
        initialData = unpack(standardRuntime(false), workers.data)
        const core = new FiberPool(name, admission, false, context, "inline")
        if (taskSet.hasHost)
          host = yield* (yield* loaded(hostLinks)).inlineHost(core, taskSet, routes, reference.tasks === undefined)
        const base = Context.add(Context.add(host?.stubs ?? Context.empty(), InitialData, initialData), WorkerIndex, 0)
        const built = yield* Layer.build(Layer.fresh((taskSet.layer ?? Layer.empty) as Layer.Layer<any, unknown>)).pipe(
          Effect.provideContext(base),
          Effect.catchCause((cause) => new StartFailed({ executor: name, url: taskSet.url, ...layerFailure(cause) }))
        )
        core.admission.permits.tasksEach = tasksPerWorkerFor(workers.tasksPerWorker, host !== undefined)
        services = Context.merge(base, built)
        return core
      })
    )

    const scheduler = new InlineScheduler((message) => Effect.runForkWith(pool.context)(Effect.logWarning(message)))
    const lines = new KeyLines()
    const losses = new InlineLosses(options.loseWorker)
    const broadcasts = new InlineBroadcasts(pool)
    const promises = new KeyedPromises()
    const listeners = new Map<number, Tally>()
    const env: WorkerEnv = {
      scheduler,
      routes,
      initialData,
      workerIndex: 0,
      host: host?.client,
      isInterruptible: isInterruptibleNow,
      progress: (job, amount, total) => listeners.get(job.id)?.add(amount, total)
    }
    let lastJobId = 0

    const perform = (
      route: Route,
      progress: Tally | undefined,
      start: (invocation: Invocation) => unknown
    ): AnyResult =>
      Effect.withFiber((fiber) => {
        const job = new Job(++lastJobId, route)
        const invocation = new Invocation(env, job, route, 0)
        const deadline = fiber.getRef(CurrentDeadline)
        const unwatch = scheduler.watch(invocation, deadline)
        if (progress !== undefined) {
          job.wantsProgress = true
          listeners.set(job.id, progress)
        }
        return invokeInFiber(invocation, (_, cx) => start(cx), undefined).pipe(
          inOwnAsyncContext,
          Effect.onInterrupt(() => host?.unwind(invocation) ?? Effect.void),
          Effect.provideContext(host?.enter(invocation, fiber, services) ?? services),
          Effect.catchCause((cause) =>
            invocation.halted && invocation.failure === undefined && deadline?.remaining() === 0
              ? Effect.fail(pool.rejected("expired", deadline))
              : Effect.failCause(unpackCause(packFailure(cause, route), route))
          ),
          Effect.ensuring(Effect.sync(() => void (unwatch(), listeners.delete(job.id), host?.leave(invocation))))
        )
      })

    const callWith = (
      start: (copied: unknown, invocation: Invocation) => unknown,
      finish: (route: Route, result: unknown) => unknown = () => undefined,
      reruns: boolean = false,
      guard: (route: Route, job: AnyResult, copied: unknown) => AnyResult = (route, job) =>
        broadcasts.around(route, job)
    ): Backend["call"] =>
      callOn(
        pool,
        (route, payload, call) => {
          const copied = copy(route, "payload", route.payload, payload)
          const key = call?.key
          const attempts = Effect.withFiber(({ context }) => {
            const progress = call?.onProgress && new Tally(name, context, call.onProgress)
            const millis = runTimeoutOf(route, call)
            const once = (given: unknown): AnyResult => {
              const run = perform(route, progress, (cx) =>
                key === undefined ? start(given, cx) : promises.note(key, start(given, cx))
              )
              return millis === Infinity ? run : limitRun(run, { pool: name, name: route.name, millis })
            }
            return losses.run(route, copied, once, reruns ? () => progress?.restart() : undefined)
          })
          const job = key === undefined ? attempts : promises.after(key, pool.admission.settings.drain, attempts)
          return Effect.map(guard(route, job, copied), (result) => finish(route, result))
        },
        lines
      )

    const counters = (): Partial<WorkerStats> => ({
      steals: scheduler.steals,
      restarts: losses.restarts,
      reruns: losses.reruns
    })
    const backend = fiberBackend(pool, routes, counters, {
      call: callWith(startTask, (route, value) => copy(route, "result", route.success, value), true),
      stream: (route, payload, call, input) =>
        inlineStream(pool, route, input, (start) => callWith(start)(route, payload, call)),
      broadcast: (route, payload, replace) =>
        callWith(startTask, resultsOfBroadcast, false, (_, job, copied) => broadcasts.run(route, copied, replace, job))(
          route,
          payload,
          { runTimeout: Infinity },
          { waitForCapacity: true }
        )
    })
    return { backend, controls }
  })
