/** Fork/join whose subtasks are Effects. Its joins can interleave, so its forks are a set rather than a stack. */
import * as Effect from "effect/Effect"
import * as Effectable from "effect/Effectable"
import type * as Exit from "effect/Exit"
import * as Latch from "effect/Latch"
import { isDefinition, type Route } from "../task.ts"
import { load } from "../transport/atomics.ts"
import { Activity } from "../worker/activity.ts"
import type { Candidate, ForkSource, Handoff } from "./peers.ts"

type AnyEffect = Effect.Effect<unknown, unknown>
export type ComputeEffect = (payload: any, cx: any) => Effect.Effect<unknown, unknown, any>

/** As an Effect it gives itself, so that `yield* cx.fork(x)` and `cx.fork(x)` mean the same. */
class Fork extends Effectable.Class<unknown> {
  handoff: Handoff | undefined = undefined
  joined: boolean = false
  readonly route: Route
  readonly payload: unknown

  constructor(route: Route, payload: unknown) {
    super()
    this.route = route
    this.payload = payload
  }

  asEffect(): Effect.Effect<unknown> {
    return Effect.succeed(this)
  }
}

/** The forks of one activity that no thread has begun, oldest first. */
class Forks implements ForkSource {
  readonly held: Set<Fork> = new Set()
  readonly activity: Activity
  readonly body: ComputeEffect

  constructor(activity: Activity, body: ComputeEffect) {
    this.activity = activity
    this.body = body
  }

  get size(): number {
    return this.held.size
  }

  oldest(): Candidate | undefined {
    const fork = this.held.values().next().value
    return (
      fork && {
        owner: this.activity,
        route: fork.route,
        isPart: false,
        pack: () => fork.route.payload.encodeFork(fork.payload),
        handOff: (handoff) => {
          fork.handoff = handoff
          this.held.delete(fork)
        }
      }
    )
  }

  /** Runs a subtask here, in a Scope of its own. */
  run(route: Route, payload: unknown): AnyEffect {
    const { activity } = this
    if (route !== activity.route) {
      const subtask = new Activity(activity.station, activity.job, route, activity.ref, activity)
      return subtask.asEffect(() => route.definition.start(payload, subtask))
    }
    return Effect.scoped(
      Effect.suspend(() => {
        const frame = new Frame(this)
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
  private readonly own: Array<Fork> = []
  /** No fork from here on is still held. */
  private heldBelow: number = 0
  private closed: boolean = false

  constructor(forks: Forks) {
    this.forks = forks
    this.checkpoint = forks.activity.checkpoint
  }

  get signal(): AbortSignal {
    return this.forks.activity.signal
  }

  get progress(): (amount: number, total?: number) => void {
    return this.forks.activity.progress
  }

  get initialData(): unknown {
    return this.forks.activity.initialData
  }

  readonly fork = (taskOrPayload: unknown, payload?: unknown): Fork => {
    const { activity, held } = this.forks
    if (this.closed) throw activity.route.defect("cx.fork was called after its compute had ended")
    const fork = new Fork(...this.resolve(taskOrPayload, payload))
    this.heldBelow = this.own.push(fork)
    held.add(fork)
    const { peers } = activity.station
    if (load(peers.attention, 0) !== 0) peers.attend()
    return fork
  }

  readonly compute = (taskOrPayload: unknown, payload?: unknown): AnyEffect =>
    Effect.suspend(() => this.forks.run(...this.resolve(taskOrPayload, payload)))

  readonly join = (fork: Fork): AnyEffect =>
    Effect.suspend(() => {
      const { activity, held } = this.forks
      if (fork.joined) throw activity.route.defect("a fork was joined twice, or outside the call that made it")
      fork.joined = true
      if (held.delete(fork)) return this.forks.run(fork.route, fork.payload)
      if (fork.handoff!.outcome === undefined && !(fork.handoff instanceof Ahead))
        activity.station.peers.reclaim(fork.handoff!)
      return this.await(fork)
    })

  /** Stops the forks that are left, and waits for those that were running elsewhere. */
  close(): Effect.Effect<void> | undefined {
    const { peers } = this.forks.activity.station
    const running: Array<Handoff> = []
    this.closed = true
    for (const fork of this.own) {
      fork.joined = true
      this.forks.held.delete(fork)
      if (fork.handoff === undefined || fork.handoff.outcome !== undefined || fork.handoff instanceof Ahead) continue
      peers.discard(fork.handoff)
      running.push(fork.handoff)
    }
    return running.length === 0
      ? undefined
      : Effect.forEach(running, (one) => peers.wait(one, undefined), { discard: true })
  }

  /** Works while the thief does: first on this call's newest forks, and then on whatever the job's threads offer. */
  private await(fork: Fork): AnyEffect {
    const { activity, held } = this.forks
    const handoff = fork.handoff!
    if (handoff.outcome !== undefined) {
      return handoff.outcome === "returned" ? this.forks.run(fork.route, fork.payload) : handoff.outcome
    }
    const again = (): AnyEffect => this.await(fork)
    if (handoff instanceof Ahead) return Effect.flatMap(handoff.ended, again)
    while (this.heldBelow > 0) {
      const own = this.own[--this.heldBelow]
      if (!held.delete(own)) continue
      own.handoff = new Ahead()
      return Effect.flatMap((own.handoff as Ahead).run(this.forks.run(own.route, own.payload)), again)
    }
    return Effect.flatMap(activity.station.peers.wait(handoff, activity), again)
  }

  private resolve(taskOrPayload: unknown, payload: unknown): [Route, unknown] {
    const { route, station } = this.forks.activity
    if (!isDefinition(taskOrPayload)) return [route, taskOrPayload]
    const other = station.routes.find((candidate) => candidate.definition === taskOrPayload)
    if (other === undefined) throw route.defect("it forked a task that is not in its TaskSet. Add that task to the set")
    return [other, payload]
  }
}

/** A fork that its owner runs ahead of its join, while waiting for another. */
class Ahead implements Handoff {
  outcome: Exit.Exit<unknown, unknown> | "returned" | undefined = undefined
  private readonly done: Latch.Latch = Latch.makeUnsafe(false)

  get ended(): Effect.Effect<void> {
    return this.done.await
  }

  /** If the other join is interrupted, this fork is interrupted with it and starts afresh at its own. */
  run(subtask: AnyEffect): Effect.Effect<void> {
    const note = Effect.map(Effect.exit(subtask), (exit) => void (this.outcome = exit))
    return Effect.ensuring(
      note,
      Effect.suspend(() => {
        this.outcome ??= "returned"
        return this.done.open
      })
    )
  }
}

export const runEffectFrames = (body: ComputeEffect, payload: unknown, activity: Activity): AnyEffect =>
  Effect.suspend(() => {
    const forks = new Forks(activity, body)
    const { peers } = activity.station
    peers.addSource(forks)
    return Effect.onExitPrimitive(forks.run(activity.route, payload), () => void peers.removeSource(forks))
  })
