/** A worker pool without threads: an executor whose tasks get copies of everything that would have crossed. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Queue from "effect/Queue"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import { type InvalidConfig, StartFailed } from "../../Errors.ts"
import type { TaskSet } from "../../TaskSet.ts"
import type { CallOptions, Options } from "../../WorkerPool.ts"
import { CurrentDeadline } from "../context/deadline.ts"
import { InitialData } from "../context/initialData.ts"
import { isInterruptibleNow } from "../effect/fiber.ts"
import { FiberPool } from "../executor/fiberPool.ts"
import { buildPool } from "../lifecycle/owner.ts"
import type { AnyResult, Backend } from "../pool/backend.ts"
import { callOn, fiberBackend } from "../pool/fiberBackend.ts"
import { resolveOptions } from "../pool/options.ts"
import { type Tally, tally } from "../pool/progress.ts"
import type { Codec } from "../task/codec.ts"
import { invokeInFiber, layerFailure, unpackCause } from "../task/effect/exit.ts"
import { packFailure } from "../task/failure.ts"
import { Invocation, type WorkerEnv } from "../task/invocation.ts"
import { Job } from "../task/job.ts"
import type { Route } from "../task/route.ts"
import { cannotCross, routesOf } from "../task/route.ts"
import { standardRuntime, unpack } from "../wire/copy.ts"
import { inOwnAsyncContext } from "./asyncContext.ts"
import { KeyOrder } from "./keyOrder.ts"
import { InlineScheduler } from "./scheduler.ts"

const DEFAULT_SIZE = 2

const startTask = (payload: unknown, invocation: Invocation): unknown =>
  invocation.route.definition.start(payload, invocation)

const copy = (route: Route, what: Parameters<typeof cannotCross>[1], codec: Codec, value: unknown): unknown => {
  try {
    return codec.copy(value)
  } catch (problem) {
    throw cannotCross(route, what, problem)
  }
}

export const inlineBackend = (
  name: string,
  taskSet: TaskSet,
  options: Options
): Effect.Effect<Backend, InvalidConfig | StartFailed, Scope.Scope> =>
  Effect.gen(function* () {
    let initialData: unknown
    let services: Context.Context<never>
    const { pool } = yield* buildPool(
      name,
      options,
      () => resolveOptions(options, taskSet.url, { processors: DEFAULT_SIZE, isolated: false }),
      Effect.fnUntraced(function* ({ admission, workers }, context) {
        initialData = unpack(standardRuntime(false), workers.data)
        const built = yield* Layer.build(Layer.fresh(taskSet.layer)).pipe(
          Effect.provideService(InitialData, initialData),
          Effect.catchCause((cause) => new StartFailed({ executor: name, url: taskSet.url, ...layerFailure(cause) }))
        )
        services = Context.add(built, InitialData, initialData)
        return new FiberPool(name, admission, false, context)
      })
    )

    const routes = routesOf(name, taskSet.tasks)
    const scheduler = new InlineScheduler()
    const keyOrder = new KeyOrder()
    const listeners = new Map<number, Tally>()
    const env: WorkerEnv = {
      scheduler,
      routes,
      initialData,
      isInterruptible: isInterruptibleNow,
      progress: (job, amount, total) => listeners.get(job.id)?.(amount, total)
    }
    let lastJobId = 0

    const perform = (
      route: Route,
      call: CallOptions | undefined,
      start: (invocation: Invocation) => unknown
    ): AnyResult =>
      Effect.withFiber((fiber) => {
        const job = new Job(++lastJobId, route)
        const invocation = new Invocation(env, job, route, 0)
        const deadline = fiber.getRef(CurrentDeadline)
        const unwatch = scheduler.watch(invocation, deadline)
        if (call?.onProgress !== undefined) {
          job.wantsProgress = true
          listeners.set(job.id, tally(name, fiber.context, call.onProgress))
        }
        return invokeInFiber(invocation, (_, cx) => start(cx), undefined).pipe(
          inOwnAsyncContext,
          Effect.provideContext(services),
          Effect.catchCause((cause) =>
            invocation.halted && invocation.failure === undefined && deadline?.remaining() === 0
              ? Effect.fail(pool.rejected("expired", deadline))
              : Effect.failCause(unpackCause(packFailure(cause, route), route))
          ),
          Effect.ensuring(Effect.sync(() => void (unwatch(), listeners.delete(job.id))))
        )
      })

    const callWith = (
      start: (copied: unknown, invocation: Invocation) => unknown,
      finish: (route: Route, result: unknown) => unknown = () => undefined
    ): Backend["call"] =>
      callOn(pool, (route, payload, call) => {
        const copied = copy(route, "payload", route.payload, payload)
        const work = Effect.map(
          perform(route, call, (invocation) => start(copied, invocation)),
          (result) => finish(route, result)
        )
        return call?.key === undefined ? work : keyOrder.take(call.key, work)
      })

    return fiberBackend(pool, routes, () => ({ steals: scheduler.steals }), {
      call: callWith(startTask, (route, value) => copy(route, "result", route.success, value)),
      stream: (route, payload, call, input) =>
        Stream.callback<unknown, unknown, any>(
          (queue) =>
            Effect.flatMap(Effect.context<any>(), (callers) =>
              callWith((copied, invocation) => {
                // A failure of the input is the caller's own, and the task never sees it.
                invocation.job.input = Stream.map(input, (item) => copy(route, "input", route.input, item)).pipe(
                  Stream.provideContext(callers),
                  Stream.catchCause((cause) =>
                    Stream.fromEffectDrain(Effect.andThen(Queue.failCause(queue, cause), Effect.never))
                  )
                )
                const output = route.definition.start(copied, invocation) as Stream.Stream<unknown, unknown>
                return Stream.runForEach(output, (item) =>
                  Queue.offer(queue, copy(route, "result", route.success, item))
                )
              })(route, payload, call).pipe(Queue.into(queue))
            ),
          { bufferSize: 16 }
        ),
      broadcast: (route, payload) => callWith(startTask)(route, payload, undefined, { waitForCapacity: true })
    })
  })
