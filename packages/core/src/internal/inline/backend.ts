/** A worker pool without threads: an executor whose tasks get copies of everything that would have crossed. */
import * as Cause from "effect/Cause"
import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Queue from "effect/Queue"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import { type InvalidConfig, StartFailed } from "../../Errors.ts"
import type { TaskSet } from "../../TaskSet.ts"
import { packCause, unpackCause } from "../codec/cause.ts"
import type { Codec } from "../codec/codec.ts"
import { standardRuntime, unpack } from "../codec/copy.ts"
import { CurrentDeadline } from "../deadline.ts"
import { FiberEngine } from "../executor/engine.ts"
import { checked } from "../options.ts"
import { own, refuseShortLived } from "../owner.ts"
import type { AnyResult, Backend, CallOptions } from "../pool/backend.ts"
import { callOn, fiberBackend } from "../pool/fiberBackend.ts"
import { type Options, resolveAdmission, resolveWorkers } from "../pool/options.ts"
import { type Tally, tally } from "../progress.ts"
import { cannotCross, InitialData, type Route, routesOf } from "../task.ts"
import { WANTS_PROGRESS } from "../transport/layout.ts"
import { Activity, Job, type Station } from "../worker/activity.ts"
import { isolate } from "./isolate.ts"
import { InlinePeers } from "./peers.ts"
import { Turns } from "./turns.ts"

const DEFAULT_SIZE = 2

const startTask = (payload: unknown, activity: Activity): unknown => activity.route.definition.start(payload, activity)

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
    const settings = yield* checked(name, () => resolveAdmission(options, DEFAULT_SIZE))
    const { data } = yield* checked(name, () => resolveWorkers(options, taskSet.url, 1, false))
    const initialData = unpack(standardRuntime(false), data)
    yield* refuseShortLived(name, options.allowShortLived)
    const built = yield* Layer.build(Layer.fresh(taskSet.layer)).pipe(
      Effect.provideService(InitialData, initialData),
      Effect.catchCause((cause) =>
        Effect.fail(
          new StartFailed({
            executor: name,
            url: taskSet.url,
            problem: `its Layer failed: ${Cause.pretty(cause)}`,
            cause: Cause.squash(cause)
          })
        )
      )
    )
    const services = Context.add(built, InitialData, initialData)
    const engine = new FiberEngine(name, settings, false, yield* Effect.context<never>())
    yield* own(engine, yield* Clock.Clock)

    const routes = routesOf(name, taskSet.tasks)
    const peers = new InlinePeers()
    const turns = new Turns()
    const listeners = new Map<number, Tally>()
    const station: Station = {
      peers,
      routes,
      initialData,
      progress: (job, amount, total) => listeners.get(job.entry)?.(amount, total)
    }
    let lastEntry = 0

    const perform = (route: Route, call: CallOptions | undefined, start: (activity: Activity) => unknown): AnyResult =>
      Effect.withFiber((fiber) => {
        const job = new Job(++lastEntry, route)
        const activity = new Activity(station, job, route, 0)
        const deadline = fiber.getRef(CurrentDeadline)
        const unwatch = peers.watch(activity, deadline)
        if (call?.onProgress !== undefined) {
          job.flags = WANTS_PROGRESS
          listeners.set(job.entry, tally(name, fiber.context, call.onProgress))
        }
        return activity
          .asEffect(() => start(activity))
          .pipe(
            isolate,
            Effect.provideContext(services),
            Effect.catchCause((cause) =>
              activity.halted && activity.failure === undefined && deadline?.remaining() === 0
                ? Effect.fail(engine.rejected("expired", deadline))
                : Effect.failCause(unpackCause(packCause(cause, route), route))
            ),
            Effect.ensuring(Effect.sync(() => void (unwatch(), listeners.delete(job.entry))))
          )
      })

    const callWith = (
      start: (copied: unknown, activity: Activity) => unknown,
      finish: (route: Route, result: unknown) => unknown = () => undefined
    ): Backend["call"] =>
      callOn(engine, (route, payload, call) => {
        const copied = copy(route, "payload", route.payload, payload)
        const work = Effect.map(
          perform(route, call, (activity) => start(copied, activity)),
          (result) => finish(route, result)
        )
        return call?.key === undefined ? work : turns.take(call.key, work)
      })

    return fiberBackend(engine, routes, () => ({ steals: peers.steals }), {
      call: callWith(startTask, (route, value) => copy(route, "result", route.success, value)),
      stream: (route, payload, call, input) =>
        Stream.callback<unknown, unknown, any>(
          (queue) =>
            Effect.flatMap(Effect.context<any>(), (callers) =>
              callWith((copied, activity) => {
                // A failure of the input is the caller's own, and the task never sees it.
                activity.job.input = Stream.map(input, (item) => copy(route, "input", route.input, item)).pipe(
                  Stream.provideContext(callers),
                  Stream.catchCause((cause) =>
                    Stream.fromEffectDrain(Effect.andThen(Queue.failCause(queue, cause), Effect.never))
                  )
                )
                const output = route.definition.start(copied, activity) as Stream.Stream<unknown, unknown>
                return Stream.runForEach(output, (item) =>
                  Queue.offer(queue, copy(route, "result", route.success, item))
                )
              })(route, payload, call).pipe(Queue.into(queue))
            ),
          { bufferSize: 16 }
        ),
      broadcast: (route, payload) => callWith(startTask)(route, payload, undefined, { patient: true })
    })
  })
