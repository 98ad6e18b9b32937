/** The life of a pool, the same for every kind: built in the right place, listed, controlled, closed. */
import type * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { InvalidConfig } from "../Errors.ts"
import type { Report } from "../Stats.ts"
import type { Size } from "./admission/settings.ts"
import type { Engine } from "./engine.ts"
import { CurrentTask } from "./currentTask.ts"
import { steadily } from "./eventLoop.ts"
import { sleepAtMost } from "./hostClock.ts"
import { checked, orMisuse, timeLimit } from "./options.ts"
import { register } from "./registry.ts"

/** What only the owner of a pool can do. */
export interface Controls {
  /** Running tasks are never stopped to shrink. Fails with `InvalidConfig`, changing nothing, for a bad size. */
  readonly resize: (size: Size) => Effect.Effect<void, InvalidConfig>
  /** Starts the missing core workers, and gives how many that was. */
  readonly prestart: Effect.Effect<number>
  /** Stops intake and returns at once. Accepted tasks carry on. */
  readonly shutdown: Effect.Effect<void>
  /** Also rejects the queue as `"closed"` and interrupts running tasks. */
  readonly shutdownNow: Effect.Effect<void>
  /** Waits for a shutdown to finish, for at most this long. It does not start one. */
  readonly awaitTermination: (timeout: Duration.Input) => Effect.Effect<Report>
}

/** By key, so that the HTTP modules are not loaded. */
const HttpServerRequest = Context.Service<unknown>("effect/http/HttpServerRequest")

export const refuseShortLived = (name: string, allowed: boolean | undefined): Effect.Effect<void, InvalidConfig> =>
  Effect.withFiber((fiber) => {
    const inRequest = Context.getOrUndefined(fiber.context, HttpServerRequest) !== undefined
    if (allowed || (!inRequest && fiber.getRef(CurrentTask) === undefined)) return Effect.void
    const problem =
      `is not set, and the pool is being built inside ${inRequest ? "an HTTP request" : "a task"}, so each one would ` +
      `get a pool of its own and nothing would be bounded. Provide the pool's Layer once, around the application: ` +
      `HttpRouter.serve(routes).pipe(Layer.provide(PoolLive)). If this is meant, set allowShortLived: true`
    return Effect.fail(new InvalidConfig({ executor: name, option: "allowShortLived", problem }))
  })

/** Ties `engine` to the scope. `clock` is the one that its tasks live by. */
export const own = (engine: Engine, clock: Clock.Clock): Effect.Effect<Controls, never, Scope.Scope> =>
  Effect.gen(function* () {
    const { admission } = engine
    let neverStarted = 0
    let interrupted: number | undefined

    const step = <A>(transition: () => A): Effect.Effect<A> =>
      Effect.sync(() => {
        const result = transition()
        engine.proceed()
        return result
      })
    const shutdown = step(() => admission.shutdown())
    const shutdownNow = step(() => {
      admission.shutdown()
      neverStarted += admission.clear()
      interrupted ??= admission.running.size
      engine.interruptRunning()
    })
    const report = (): Report => ({
      terminated: engine.terminated.isOpen,
      neverStarted,
      interrupted: interrupted ?? 0,
      stuck: interrupted === undefined ? 0 : engine.unfinished().length
    })
    const awaitTermination = (timeout: Duration.Input): Effect.Effect<Report> =>
      orMisuse(`Pool "${engine.name}", awaitTermination`, () => {
        const millis = timeLimit("the timeout", timeout)
        const time = Effect.suspend(() => sleepAtMost(clock, millis))
        return Effect.raceFirst(engine.terminated.await, time).pipe(Effect.map(report), steadily)
      })

    const close = Effect.gen(function* () {
      yield* shutdown
      const { drain, grace } = admission.settings
      if (interrupted === undefined && (yield* awaitTermination(drain)).terminated) return
      const forced = interrupted === undefined
      yield* shutdownNow
      const outcome = yield* awaitTermination(grace)
      const stuck = engine.unfinished()
      engine.abandon()
      if (!forced && outcome.terminated) return
      yield* Effect.logWarning(
        `Pool "${engine.name}" was closed by force: ${outcome.neverStarted} tasks never started and ` +
          `${outcome.interrupted} were interrupted. Raise shutdown.drain (${drain} ms) to let them finish.` +
          (stuck.length > 0 ? ` Still stuck after ${grace} ms: ${stuck.slice(0, 10).join(", ")}.` : "")
      )
    })

    yield* register(engine)
    yield* Effect.addFinalizer(() => close)
    return {
      resize: (size) =>
        Effect.flatMap(
          checked(engine.name, () => engine.resized(size)),
          (settings) => step(() => admission.resize(settings))
        ),
      prestart: step(() => admission.prestart()),
      shutdown,
      shutdownNow,
      awaitTermination
    } satisfies Controls
  }).pipe(Effect.uninterruptible)
