/** What a handle needs of Effect's Stream module. It is loaded with the first stream. */
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scheduler from "effect/Scheduler"
import * as Stream from "effect/Stream"
import { schedulerOf, turnsAreFaked } from "../lifecycle/eventLoop.ts"
import type { AnyExit } from "../lifecycle/submission.ts"
import type { QueueReceiver } from "../task/effect/streams.ts"

type AnyStream = Stream.Stream<unknown, unknown, any>

export const empty: AnyStream = Stream.empty
export const mapEffect: typeof Stream.mapEffect = Stream.mapEffect

export const despiteFakes = (stream: AnyStream): AnyStream =>
  turnsAreFaked()
    ? Stream.unwrap(
        Effect.map(Effect.context<never>(), (context) =>
          Stream.provideService(stream, Scheduler.Scheduler, schedulerOf(context))
        )
      )
    : stream

/** A stream task's output. `call` is interrupted when the consumer leaves, or when `feed`, which sends input, fails. */
export const outputOf = (
  call: Effect.Effect<unknown, unknown>,
  feed: Effect.Effect<void, unknown, any>,
  output: QueueReceiver
): AnyStream => {
  const end = (exit: AnyExit): Effect.Effect<void> =>
    Effect.sync(() => output.end(Exit.isFailure(exit) ? exit.cause : undefined))
  return Stream.unwrap(
    Effect.gen(function* () {
      yield* Effect.forkScoped(Effect.flatMap(Effect.exit(call), end), { startImmediately: true })
      yield* Effect.forkScoped(
        Effect.catchCause(feed, (cause) => end(Exit.failCause(cause))),
        { startImmediately: true }
      )
      return output.items
    })
  )
}
