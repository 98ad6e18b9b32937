import * as Cause from "effect/Cause"
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import type { Scope } from "effect/Scope"
import type { AllFailed, Cancelled, Rejected } from "../../Errors.ts"
import type { Stats } from "../../Stats.ts"
import { type OptionsCheck, takes } from "../callOptions.ts"
import { effectsOf } from "../collections.ts"
import { CurrentDeadline } from "../deadline.ts"
import { despiteFakes } from "../eventLoop.ts"
import { type Future, submit } from "../future.ts"
import { firstSuccess, settleAll } from "../gather.ts"
import { orMisuse } from "../options.ts"
import type { CallOptions, FiberEngine } from "./engine.ts"

type AnyTask = Effect.Effect<any, any, any>
type Needs<T> = Exclude<Effect.Services<T>, Scope>
type Exits<T, More> =
  T extends ReadonlyArray<unknown>
    ? { -readonly [K in keyof T]: Exit.Exit<Effect.Success<T[K]>, Effect.Error<T[K]> | More> }
    : Array<Exit.Exit<Effect.Success<Each<T>>, Effect.Error<Each<T>> | More>>
type Each<T> = T extends Iterable<infer Task> ? Task : never

/** The handle that application code gets. It can neither close nor resize the pool. */
export interface Executor {
  readonly name: string
  /** Runs a task and waits for it. Interrupting the caller takes it off the queue, or stops it and waits for that. */
  readonly run: <A, E, R>(
    task: Effect.Effect<A, E, R>,
    options?: CallOptions
  ) => Effect.Effect<A, E | Rejected, Exclude<R, Scope>>
  /** Returns once the task is accepted. The Future belongs to the caller's scope. */
  readonly submit: <A, E, R>(
    task: Effect.Effect<A, E, R>,
    options?: CallOptions
  ) => Effect.Effect<Future<A, E | Rejected | Cancelled>, Rejected, R | Scope>
  /** Gives a task to the pool: it outlives the caller and its deadline, is drained at shutdown, and logs a failure. */
  readonly execute: <A, E, R>(
    task: Effect.Effect<A, E, R>,
    options?: CallOptions
  ) => Effect.Effect<void, Rejected, Exclude<R, Scope>>
  /** One Exit for each task, in input order. It waits for room. Tasks that the timeout stopped hold `TimeoutError`. */
  readonly invokeAll: {
    <const T extends Iterable<AnyTask>>(
      tasks: T,
      options?: CallOptions & { readonly timeout?: undefined }
    ): Effect.Effect<Exits<T, Rejected>, never, Needs<Each<T>>>
    <const T extends Iterable<AnyTask>>(
      tasks: T,
      options: CallOptions & { readonly timeout?: Duration.Input | undefined }
    ): Effect.Effect<Exits<T, Rejected | Cause.TimeoutError>, never, Needs<Each<T>>>
  }
  /** The first value; the other tasks are stopped. It waits for room. */
  readonly invokeAny: <T extends AnyTask>(
    tasks: Iterable<T>,
    options?: CallOptions
  ) => Effect.Effect<Effect.Success<T>, AllFailed<Effect.Error<T> | Rejected>, Needs<T>>
  readonly stats: Effect.Effect<Stats>
}

const execute = (engine: FiberEngine, task: AnyTask, options?: CallOptions): Effect.Effect<void, Rejected, any> =>
  Effect.flatMap(Effect.context<any>(), (context) =>
    Effect.callback<void, Rejected>((resume) => {
      let accepted = false
      const admitted = (): void => {
        accepted = true
        resume(Effect.void)
      }
      const report = (cause: Cause.Cause<Rejected>): Effect.Effect<void> => {
        if (!accepted) return Effect.sync(() => resume(Exit.failCause(cause)))
        if (Cause.hasInterruptsOnly(cause)) return Effect.void
        const which = options?.name === undefined ? "a task" : `task "${options.name}"`
        return Effect.logError(`Pool "${engine.name}": ${which} given to execute failed`, cause)
      }
      const fiber = engine
        .call(task, options, { admitted, detached: true })
        .pipe(Effect.catchCause(report), Effect.provideService(CurrentDeadline, undefined), Effect.runForkWith(context))
      return Effect.sync(() => void (accepted || fiber.interruptUnsafe()))
    })
  )

const callOptions = takes("priority", "name")
const invokeAllOptions = takes("priority", "name", "timeout")

type Options = CallOptions & { readonly timeout?: Duration.Input | undefined }

export const makeHandle = (engine: FiberEngine): Executor => {
  const where = `Pool "${engine.name}"`
  const checking =
    (call: (task: AnyTask, options: CallOptions | undefined) => AnyTask) =>
    (task: AnyTask, options?: CallOptions): Effect.Effect<any, any, any> =>
      options === undefined ? call(task, undefined) : orMisuse(where, () => call(task, callOptions(options)))
  const inBulk =
    (check: OptionsCheck, gather: (calls: Array<AnyTask>, options: Options | undefined) => AnyTask) =>
    (tasks: Iterable<AnyTask>, given?: Options): AnyTask =>
      despiteFakes.effect(() =>
        orMisuse(where, () => {
          const options = check(given)
          const calls = effectsOf("tasks", tasks).map((task) => engine.call(task, options, { patient: true }))
          return gather(calls, options)
        })
      )
  return {
    name: engine.name,
    run: checking((task, options) => engine.call(task, options)),
    submit: checking((task, options) =>
      submit(
        (admitted) => engine.call(task, options, { admitted }),
        (reason) => engine.rejected(reason)
      )
    ),
    execute: checking((task, options) => execute(engine, task, options)),
    invokeAll: inBulk(invokeAllOptions, (calls, options) =>
      settleAll(calls, options?.timeout, engine.bulkWindow)
    ) as Executor["invokeAll"],
    invokeAny: inBulk(callOptions, (calls) => firstSuccess(calls, engine.bulkWindow)),
    stats: Effect.sync(() => engine.stats())
  }
}
