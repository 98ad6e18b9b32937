/** Hands back Futures in the order in which they end. It can be fed while it is read. */
import type * as Cause from "effect/Cause"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import type * as Option from "effect/Option"
import * as Queue from "effect/Queue"
import * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import type { Cancelled, Rejected } from "./Errors.ts"
import type { Future } from "./Future.ts"
import { handleMembers, isHandle } from "./internal/base/handles.ts"
import { FiberSnapshot } from "./internal/effect/fiber.ts"
import { steadily } from "./internal/lifecycle/eventLoop.ts"
import { type FutureImpl, isFuture, Submitting } from "./internal/lifecycle/future.ts"

/** `E` is the failure type of the tasks. */
export interface CompletionService<A, E> {
  /** Runs a submission, such as `db.submit(query)` or `pool.submit.score(values)`, in the service's scope. */
  readonly add: <R>(
    submission: Effect.Effect<Future<A, E | Rejected | Cancelled>, Rejected, R>
  ) => Effect.Effect<Future<A, E | Rejected | Cancelled>, Rejected, Exclude<R, Scope.Scope>>
  /** Says that nothing more will be added, so that readers end after the last result. */
  readonly end: Effect.Effect<void>
  /** Waits for the next Future to end. Fails with `Cause.Done` after the last. */
  readonly take: Effect.Effect<Future<A, E | Rejected | Cancelled>, Cause.Done>
  /** The next ended Future, if there is one already. */
  readonly poll: Effect.Effect<Option.Option<Future<A, E | Rejected | Cancelled>>>
  /** Each outcome as it arrives, failures included. */
  readonly stream: Stream.Stream<Exit.Exit<A, E | Rejected | Cancelled>>
}

/** Whether a value is a CompletionService. */
export const isCompletionService = (value: unknown): value is CompletionService<unknown, unknown> =>
  isHandle(value, "CompletionService")

const gaveFuture: (value: unknown) => boolean = isFuture

const notASubmission = (): Effect.Effect<never> =>
  Effect.die(new TypeError("CompletionService: add was given an Effect that gives no Future; pass pool.submit(task)"))

/**
 * Closing the scope cancels the tasks that are left.
 *
 * @example
 * ```ts
 * import { CompletionService, Executor } from "@heddle/core"
 * import { Effect } from "effect"
 *
 * const fastest = Effect.gen(function* () {
 *   const { executor } = yield* Executor.make("Mirrors", { size: 2 })
 *   const replies = yield* CompletionService.make<string>()
 *   yield* replies.add(executor.submit(Effect.delay(Effect.succeed("far"), "1 minute")))
 *   yield* replies.add(executor.submit(Effect.succeed("near")))
 *   return yield* yield* replies.take
 * })
 * console.log(await Effect.runPromise(Effect.scoped(fastest)))
 * ```
 *
 * ```text
 * near
 * ```
 */
export const make = <A, E = never>(): Effect.Effect<CompletionService<A, E>, never, Scope.Scope> =>
  Effect.gen(function* () {
    type Result = Future<A, E | Rejected | Cancelled>
    const results = yield* steadily(Queue.unbounded<Result, Cause.Done>())
    let unfinished = 0
    let ending = false
    const endIfDone = (): void => void (ending && unfinished === 0 && Queue.endUnsafe(results))
    const end = Effect.sync(() => {
      ending = true
      endIfDone()
    })
    yield* Effect.addFinalizer(() => end)
    const scope = yield* Scope.fork(yield* Effect.scope)

    const begin = (context: Context.Context<never>): Context.Context<any> => {
      if (ending) throw new Error("CompletionService: add was called after end, or after its scope closed")
      unfinished++
      return Context.addUnsafe(context, Scope.Scope.key, scope)
    }
    const finish = (future?: Result): void => {
      if (future !== undefined) Queue.offerUnsafe(results, future)
      unfinished--
      endIfDone()
    }
    const follow = (exit: Exit.Exit<Result, Rejected>): Effect.Effect<never> | undefined => {
      const future = exit._tag === "Success" && gaveFuture(exit.value) ? exit.value : undefined
      if (future === undefined) finish()
      else (future as FutureImpl<A, E>).whenEnded(() => finish(future))
      return future === undefined && exit._tag === "Success" ? notASubmission() : undefined
    }
    const add = (submission: Effect.Effect<Result, Rejected, any>): Effect.Effect<Result, Rejected> =>
      Effect.suspend(() => {
        // An interruption may come between any two steps, so it begins only where `follow` is sure to run.
        let inScope: Context.Context<any> | undefined
        const started = Effect.updateContext(
          submission,
          (context: Context.Context<never>) => (inScope = begin(context))
        )
        return Effect.onExitPrimitive(started, (exit) => inScope && follow(exit))
      })
    /** The same in one step, for a submission that has nothing wrapped around it. */
    const addBare = (submission: Submitting<A, E>): Effect.Effect<Result, Rejected> =>
      Effect.callback((resume) => {
        const fiber = Fiber.getCurrent()!
        let isInterrupted = false
        const cancel = submission.start(new FiberSnapshot(fiber, begin(fiber.context)), (exit) => {
          if (isInterrupted) return finish()
          follow(exit)
          resume(exit)
        })
        return cancel && Effect.suspend(() => ((isInterrupted = true), cancel))
      })

    return {
      add: (submission) => (submission instanceof Submitting ? addBare(submission) : add(submission)),
      end,
      take: Queue.take(results),
      poll: Queue.poll(results),
      stream: Stream.fromPull(
        Effect.succeed(Effect.map(Queue.take(results), (future) => [(future as FutureImpl<A, E>).read()!] as const))
      ),
      ...handleMembers("CompletionService")
    }
  })
