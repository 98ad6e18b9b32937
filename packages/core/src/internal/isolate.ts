/**
 * Resuming a fiber runs its exit callbacks on the resumer's stack, and Effect lets what they throw escape there. That
 * stack may be the pool's, or another caller's.
 */
import * as Effect from "effect/Effect"

/** Makes `error` an uncaught exception, as it is when one of Effect's own timers has resumed the fiber. */
export const throwUncaught = (error: unknown): void =>
  queueMicrotask(() => {
    throw error
  })

/** Runs code that may resume a fiber. */
export const isolate = (run: () => void): void => {
  try {
    run()
  } catch (error) {
    throwUncaught(error)
  }
}

/** A latch that opens once. Unlike Effect's, it resumes every waiter even if an earlier one throws. */
export class Gate {
  isOpen: boolean = false
  private listeners: Set<() => void> | undefined = undefined

  get await(): Effect.Effect<void> {
    return Effect.callback((resume) => {
      if (this.isOpen) return resume(Effect.void)
      const listener = (): void => resume(Effect.void)
      ;(this.listeners ??= new Set()).add(listener)
      return Effect.sync(() => void this.listeners?.delete(listener))
    })
  }

  open(): void {
    const { listeners } = this
    this.isOpen = true
    this.listeners = undefined
    listeners?.forEach(isolate)
  }
}
