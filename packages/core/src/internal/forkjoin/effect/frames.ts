/** Fork/join whose subtasks are Effects. Its joins can interleave, so its forks are a set rather than a stack. */
import type * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import { isRaised } from "../../shm/safepoint.ts"
import { isDefinition } from "../../task/definition.ts"
import { invokeInFiber, toExit } from "../../task/effect/exit.ts"
import type { ForkSource, PendingFork } from "../../task/forkScheduler.ts"
import { Invocation } from "../../task/invocation.ts"
import { isStale, LATE_WRITE, lostWrite, watch, writesTo } from "../../task/lostWrites.ts"
import type { Route } from "../../task/route.ts"
import { type AnyEffect, awaitHandoff, Fork, stopForks } from "./fork.ts"
import { checkingValue } from "./valueCheck.ts"

export type ComputeEffect = (payload: any, cx: any) => Effect.Effect<unknown, unknown, any>

/** Effects recurse on the heap, so without a limit an endless recursion would take the worker with it. */
const MAX_DEPTH = 10_000

/** What a subtask that is another task of the set takes over from the one that runs it. */
const origins = new WeakMap<Invocation, { readonly depth: number; readonly context: Context.Context<never> }>()

/** The forks of one invocation that no thread has begun, oldest first. */
class Forks implements ForkSource {
  readonly held: Set<Fork> = new Set()
  readonly invocation: Invocation
  readonly body: ComputeEffect
  /** What a fork has on another thread, and so what it is given on this one. */
  readonly context: Context.Context<never>
  private isSource: boolean = false

  constructor(invocation: Invocation, body: ComputeEffect, context: Context.Context<never>) {
    this.invocation = invocation
    this.body = body
    this.context = context
  }

  get size(): number {
    return this.held.size
  }

  oldest(): PendingFork | undefined {
    const fork = this.held.values().next().value
    return (
      fork && {
        owner: this.invocation,
        route: fork.route,
        isPart: false,
        pack: () => fork.route.payload.encodeFork(fork.payload),
        handOff: (handoff) => {
          fork.handoff = handoff
          fork.snapshot = watch(fork.payload)
          this.held.delete(fork)
        }
      }
    )
  }

  hold(fork: Fork): void {
    const { scheduler } = this.invocation.env
    this.held.add(fork)
    // Each look for a fork goes through all sources, so a subtask that never forks is not made one.
    if (!this.isSource) scheduler.addSource(this)
    this.isSource = true
    if (isRaised(scheduler.safepointFlag)) scheduler.pollSafepoint()
  }

  close(): undefined {
    if (this.isSource) this.invocation.env.scheduler.removeSource(this)
  }

  runFork(fork: Fork): AnyEffect {
    const subtask = Effect.setContext(this.run(fork.route, fork.payload, fork.depth), this.context)
    return this.invocation.env.scheduler.hasThieves ? checkingValue(fork, subtask) : subtask
  }

  /** Runs a subtask here, in a Scope of its own. */
  run(route: Route, payload: unknown, depth: number): AnyEffect {
    const { invocation, context } = this
    if (depth > MAX_DEPTH) {
      return Effect.die(route.defect(`its recursion is too deep, at ${MAX_DEPTH} levels. Split the work more evenly`))
    }
    if (route !== invocation.route) {
      const subtask = new Invocation(invocation.env, invocation.job, route, invocation.forkId, invocation)
      origins.set(subtask, { depth, context })
      return invokeInFiber(subtask, route.definition.start, payload)
    }
    return Effect.scoped(
      Effect.suspend(() => {
        const frame = new Frame(this, depth)
        return Effect.onExitPrimitive(
          Effect.suspend(() => this.body(payload, frame)),
          () => frame.close()
        )
      })
    ) as AnyEffect
  }
}

/** The `cx` of one call of `compute`. */
class Frame {
  readonly checkpoint: () => void
  private readonly forks: Forks
  private readonly depth: number
  private readonly own: Array<Fork> = []
  /** No fork from here on is still held. */
  private heldBelow: number = 0
  private closed: boolean = false

  constructor(forks: Forks, depth: number) {
    this.forks = forks
    this.depth = depth
    this.checkpoint = forks.invocation.checkpoint
  }

  get signal(): AbortSignal {
    return this.forks.invocation.signal
  }

  get progress(): (amount: number, total?: number) => void {
    return this.forks.invocation.progress
  }

  get initialData(): unknown {
    return this.forks.invocation.initialData
  }

  get workerIndex(): number {
    return this.forks.invocation.workerIndex
  }

  get host(): Invocation["host"] {
    return this.forks.invocation.host
  }

  readonly fork = (taskOrPayload: unknown, payload?: unknown): Fork => {
    const { forks, own } = this
    const fork = new Fork(...this.resolve(taskOrPayload, payload), () => this.fork(taskOrPayload, payload))
    // Keeps a long run of forks and joins in one call from holding on to all their payloads.
    while (own.length > 0 && own.at(-1)!.joined && !own.at(-1)!.isRunning) own.pop()
    this.heldBelow = own.push(fork)
    forks.hold(fork)
    return fork
  }

  readonly compute = (taskOrPayload: unknown, payload?: unknown): AnyEffect =>
    Effect.suspend(() => this.forks.run(...this.resolve(taskOrPayload, payload)))

  readonly join = (first: Fork): AnyEffect => {
    let runs = 0
    return Effect.suspend(() => {
      // Like any Effect it can be retried or repeated, and then does its work again.
      const fork = runs++ === 0 ? first : first.again()
      const { invocation, held } = this.forks
      const { scheduler } = invocation.env
      if (fork.joined) throw invocation.route.defect("a fork was joined twice, or outside the call that made it")
      fork.joined = true
      if (held.delete(fork)) return this.forks.runFork(fork)
      if (fork.handoff !== undefined && fork.isRunning) scheduler.reclaim(fork.handoff)
      // An interrupted join stops its fork, as it would have had the fork still been held.
      return Effect.onExitPrimitive(
        Effect.suspend(() => this.await(fork)),
        () => stopForks([fork], scheduler)
      )
    })
  }

  /** Cancels the forks that are left. */
  close(): Effect.Effect<void> | undefined {
    this.closed = true
    if (this.own.length === 0) return undefined
    for (const fork of this.own) {
      fork.joined = true
      this.forks.held.delete(fork)
    }
    return stopForks(this.own, this.forks.invocation.env.scheduler)
  }

  /** Works while the thief does: first on this call's newest forks, and then on whatever the job's threads offer. */
  private await(fork: Fork): AnyEffect {
    const { invocation, context, held } = this.forks
    const { scheduler } = invocation.env
    const { outcome } = fork
    if (outcome === "returned") return this.forks.runFork(fork)
    if (outcome !== undefined) {
      const exit = toExit(outcome)
      // An Effect may not be safe to run again on the payload as it is now.
      return !Exit.hasDies(exit) && isStale(fork.snapshot) ? Effect.die(invocation.route.defect(LATE_WRITE)) : exit
    }
    const again = (): AnyEffect => this.await(fork)
    while (this.heldBelow > 0) {
      const own = this.own[--this.heldBelow]
      if (!held.delete(own)) continue
      own.runAhead(this.forks.runFork(own), context)
      return Effect.flatMap(
        own.isRunning ? Effect.raceFirst(fork.ended(scheduler), own.ended(scheduler)) : Effect.void,
        again
      )
    }
    return Effect.flatMap(
      fork.handoff === undefined ? fork.ended(scheduler) : awaitHandoff(scheduler, fork.handoff, invocation),
      again
    )
  }

  private resolve(taskOrPayload: unknown, payload: unknown): [route: Route, payload: unknown, depth: number] {
    const { route, env } = this.forks.invocation
    if (this.closed) throw route.defect("it began a subtask after its compute had ended")
    if (!isDefinition(taskOrPayload)) return [route, taskOrPayload, this.depth + 1]
    const other = env.routes.find((candidate) => candidate.definition === taskOrPayload)
    if (other === undefined) throw route.defect("it forked a task that is not in its TaskSet. Add that task to the set")
    return [other, payload, this.depth + 1]
  }
}

export const runEffectFrames = (body: ComputeEffect, payload: unknown, invocation: Invocation): AnyEffect =>
  Effect.withFiber((fiber) => {
    const { context, depth } = origins.get(invocation) ?? { context: fiber.context, depth: 0 }
    const forks = new Forks(invocation, body, context)
    const run = Effect.onExitPrimitive(forks.run(invocation.route, payload, depth), () => forks.close())
    const snapshot = depth === 0 && invocation.snapshot === undefined ? watch(payload) : undefined
    if (snapshot === undefined) return run
    return Effect.tap(run, (value) =>
      writesTo(snapshot, value) === "lost" ? Effect.die(lostWrite(invocation.route)) : Effect.void
    )
  })
