import type * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import type { AnyFiber } from "../effect/fiber.ts"

/**
 * Closes the Scope of a task whose fiber has ended. If it had finalizers, gives the fiber that runs them, whose Exit is
 * the task's. Most tasks have none, and so do not pay for `Effect.scoped`.
 */
export const closeTaskScope = (
  scope: Scope.Closeable,
  exit: Exit.Exit<unknown, unknown>,
  context: Context.Context<never>
): AnyFiber | undefined => {
  const closing = Scope.closeUnsafe(scope, exit)
  return (
    closing &&
    Effect.runForkWith(context)(
      Effect.onExit(exit, () => closing),
      { uninterruptible: true }
    )
  )
}
