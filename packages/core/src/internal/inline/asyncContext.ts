import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import { inAsyncContextOf } from "../effect/fiber.ts"

/**
 * Starts `task` at once in a copy of the current async context, so that what it enters in an `AsyncLocalStorage`
 * reaches neither its caller nor the next task.
 */
export const inOwnAsyncContext = <A, E, R>(task: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> =>
  Effect.contextWith((context) => {
    // Core cannot make such a copy itself, but Effect makes one for a fiber that suspends.
    const holder = Effect.runFork(Effect.never)
    let fiber!: Fiber.Fiber<A, E>
    inAsyncContextOf(holder, undefined, () => (fiber = Effect.runForkWith<R>(context)(task)))
    holder.interruptUnsafe()
    return (
      fiber.pollUnsafe() ??
      Effect.onInterrupt(Fiber.join(fiber), () =>
        Effect.andThen(Fiber.interrupt(fiber), Effect.asVoid(Fiber.join(fiber)))
      )
    )
  })
