import * as Effect from "effect/Effect"
import { runGuarded } from "../base/uncaught.ts"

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
    listeners?.forEach(runGuarded)
  }
}
