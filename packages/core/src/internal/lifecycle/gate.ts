import * as Effect from "effect/Effect"
import { runGuarded } from "../base/uncaught.ts"

/** A latch that opens once. Unlike Effect's, it resumes every waiter even if an earlier one throws. */
export class Gate {
  isOpen: boolean = false
  /** Most gates have one waiter, which then needs no Set. */
  private first: (() => void) | undefined = undefined
  private listeners: Set<() => void> | undefined = undefined

  get await(): Effect.Effect<void> {
    return this.whenOpen(Effect.void)
  }

  whenOpen<A, E>(next: Effect.Effect<A, E>): Effect.Effect<A, E> {
    return Effect.callback((resume) => {
      if (this.isOpen) return resume(next)
      const listener = (): void => resume(next)
      if (this.first === undefined && this.listeners === undefined) this.first = listener
      else (this.listeners ??= new Set()).add(listener)
      return Effect.sync(() => {
        if (this.first === listener) this.first = undefined
        else this.listeners?.delete(listener)
      })
    })
  }

  open(): void {
    const { first, listeners } = this
    this.isOpen = true
    this.first = this.listeners = undefined
    if (first !== undefined) runGuarded(first)
    listeners?.forEach(runGuarded)
  }
}
