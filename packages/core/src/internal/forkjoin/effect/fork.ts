/** One subtask of `ForkJoin.effect`, from its fork to its end, wherever it runs. */
import type * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Effectable from "effect/Effectable"
import * as Fiber from "effect/Fiber"
import type { AnyFiber } from "../../effect/fiber.ts"
import type { ForkScheduler, Handoff } from "../../task/forkScheduler.ts"
import type { Invocation } from "../../task/invocation.ts"
import { watch } from "../../task/lostWrites.ts"
import type { Outcome } from "../../task/outcome.ts"
import type { Route } from "../../task/route.ts"
import type { Snapshot } from "../../task/snapshot.ts"

export type AnyEffect = Effect.Effect<unknown, unknown>

/** Ends when the fork has an outcome. `helper` meanwhile takes forks of its own job. */
export const awaitHandoff = (
  scheduler: ForkScheduler,
  handoff: Handoff,
  helper: Invocation | undefined
): Effect.Effect<void> =>
  (handoff.runInJoiner?.() as Effect.Effect<void> | undefined) ??
  Effect.callback((resume) => Effect.sync(scheduler.whenDone(handoff, helper, () => resume(Effect.void))))

/**
 * As an Effect it first gives itself, so that `yield* cx.fork(x)` and `cx.fork(x)` mean the same. Each later run forks
 * anew.
 */
export class Fork extends Effectable.Class<unknown> {
  joined: boolean = false
  /** Set if it has been given to another thread. */
  handoff: Handoff | undefined = undefined
  /** Its payload as it was then, or when it was begun ahead of its join. */
  snapshot: Snapshot | undefined = undefined
  /** Set if its owner has begun it ahead of its join, while waiting for another. */
  fiber: AnyFiber | undefined = undefined
  readonly route: Route
  readonly payload: unknown
  readonly depth: number
  /** Forks the same subtask once more. */
  readonly again: () => Fork
  private wasGiven: boolean = false

  constructor(route: Route, payload: unknown, depth: number, again: () => Fork) {
    super()
    this.route = route
    this.payload = payload
    this.depth = depth
    this.again = again
  }

  asEffect(): Effect.Effect<unknown> {
    return Effect.sync(() => {
      const fork = this.wasGiven || this.joined ? this.again() : this
      fork.wasGiven = true
      return fork
    })
  }

  /** Whether it has been begun, other than by its join, and has not ended. */
  get isRunning(): boolean {
    return (this.fiber !== undefined || this.handoff !== undefined) && this.outcome === undefined
  }

  get outcome(): Outcome | "returned" | undefined {
    return this.fiber === undefined ? this.handoff?.outcome : this.fiber.pollUnsafe()
  }

  /** It has a fiber of its own, so that a fork that is slow or never needed cannot hold up the join of another. */
  runAhead(subtask: AnyEffect, context: Context.Context<never>): void {
    this.snapshot = watch(this.payload)
    // The fiber must be known before its first step, in which the fork may already be told to stop.
    Effect.runForkWith(context)(
      Effect.withFiber((fiber) => {
        this.fiber = fiber
        return subtask
      })
    )
  }

  tellToStop(scheduler: ForkScheduler): void {
    if (this.fiber === undefined) scheduler.discard(this.handoff!)
    else this.fiber.interruptUnsafe()
  }

  ended(scheduler: ForkScheduler): Effect.Effect<unknown> {
    return this.fiber === undefined ? awaitHandoff(scheduler, this.handoff!, undefined) : Fiber.await(this.fiber)
  }
}

/** Stops those of the forks that are running, and waits for their finalizers. */
export const stopForks = (forks: Iterable<Fork>, scheduler: ForkScheduler): Effect.Effect<void> | undefined => {
  const running = [...forks].filter((fork) => fork.isRunning)
  if (running.length === 0) return undefined
  for (const fork of running) if (fork.isRunning) fork.tellToStop(scheduler)
  return Effect.forEach(running, (fork) => fork.ended(scheduler), { discard: true })
}
