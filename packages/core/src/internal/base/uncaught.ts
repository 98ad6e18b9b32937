/**
 * Resuming a fiber runs its exit callbacks on the resumer's stack, and Effect lets what they throw escape there. That
 * stack may be the pool's, or another caller's.
 */

/** Makes `error` an uncaught exception, as it is when one of Effect's own timers has resumed the fiber. */
export const throwUncaught = (error: unknown): void =>
  queueMicrotask(() => {
    throw error
  })

/** Runs code that may resume a fiber. */
export const runGuarded = (run: () => void): void => {
  try {
    run()
  } catch (error) {
    throwUncaught(error)
  }
}
