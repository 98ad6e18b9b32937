import * as Effect from "effect/Effect"
import type { Supervisor } from "effect/Supervisor"
import { type AnyFiber, isInterruptible, observeInterruptibility } from "../fiber.ts"
import { store } from "../transport/atomics.ts"

/**
 * Publishes whether the thread's job is somewhere that it must not be killed: an uninterruptible region, a finalizer,
 * or a wait for another thread. The host cannot ask, because the thread may be in a loop. It supervises the job's fibers.
 */
export class Shield implements Supervisor {
  private readonly words: Int32Array
  private readonly at: number
  private readonly guarded: Set<AnyFiber> = new Set()
  private waits: number = 0
  private published: boolean = false
  private newestFiber: number = 0
  /** Fibers up to this id were left behind by earlier jobs. */
  private lastOfEarlierJobs: number = 0

  constructor(words: Int32Array, at: number) {
    this.words = words
    this.at = at
    store(words, at, 0)
    observeInterruptibility(Effect.runFork(Effect.void), (fiber) => {
      if ((fiber as { supervisor?: Supervisor }).supervisor === this) this.note(fiber)
    })
  }

  wait(change: 1 | -1): void {
    this.waits += change
    this.publish()
  }

  /** The job has ended. */
  reset(): void {
    this.lastOfEarlierJobs = this.newestFiber
    if (!this.published) return
    this.guarded.clear()
    this.waits = 0
    this.publish()
  }

  onStart(fiber: AnyFiber): void {
    this.newestFiber = fiber.id
    if (!isInterruptible(fiber)) this.note(fiber)
  }

  onEnd(fiber: AnyFiber): void {
    if (this.published && this.guarded.delete(fiber)) this.publish()
  }

  onBlock(): void {}

  onUnblock(): void {}

  private note(fiber: AnyFiber): void {
    if (isInterruptible(fiber)) this.guarded.delete(fiber)
    else if (fiber.id > this.lastOfEarlierJobs) this.guarded.add(fiber)
    this.publish()
  }

  private publish(): void {
    const shielded = this.waits > 0 || this.guarded.size > 0
    if (shielded !== this.published) store(this.words, this.at, shielded ? 1 : 0)
    this.published = shielded
  }
}
