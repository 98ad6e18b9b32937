import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import { vet } from "../codec/vet.ts"
import type { Deadline } from "../deadline.ts"
import type { Candidate, ForkSource, Handoff, Peers } from "../forkjoin/peers.ts"
import { cannotCross } from "../task.ts"
import { Activity, exitOfThrown, Job } from "../worker/activity.ts"

class Copied implements Handoff {
  outcome: Handoff["outcome"] = undefined
  readonly fork: Candidate
  readonly work: unknown

  constructor(fork: Candidate, work: unknown) {
    this.fork = fork
    this.work = work
  }

  start(thief: Activity): unknown {
    return this.fork.route.startFork(this.fork.isPart, this.work, thief)
  }
}

const STOLEN = 1

/** With `unchanged` this throws for a class instance, and the fork then stays with its owner, as it does on threads. */
const copyOf = (value: unknown, unchanged: boolean): unknown => {
  vet(value, unchanged)
  return structuredClone(value)
}

/** A scheduler with no threads in which every fork is stolen: it is copied when made, and run when joined. */
export class InlinePeers implements Peers {
  readonly attention: Int32Array = Int32Array.of(1)
  readonly now = (): number => performance.now()
  steals: number = 0
  private readonly sources: Array<ForkSource> = []
  private readonly deadlines: Map<Activity, Deadline> = new Map()

  /** No timer can fire during a synchronous loop, so its checkpoints look at the deadline. */
  watch(activity: Activity, deadline: Deadline | undefined): () => void {
    if (deadline !== undefined) this.deadlines.set(activity, deadline)
    return () => void this.deadlines.delete(activity)
  }

  attend(): void {
    for (const [activity, deadline] of this.deadlines) if (deadline.remaining() === 0) activity.stop()
    for (const source of this.sources) {
      // Each part of a pipeline copies the whole payload, so parts are not split further.
      for (
        let fork = source.oldest();
        fork !== undefined && !(fork.isPart && fork.owner.ref === STOLEN);
        fork = source.oldest()
      ) {
        try {
          fork.handOff(new Copied(fork, copyOf(fork.pack(), true)))
        } catch {
          fork.handOff({ outcome: "returned" })
        }
      }
    }
  }

  addSource(source: ForkSource): void {
    this.sources.push(source)
  }

  removeSource(source: ForkSource): void {
    this.sources.splice(this.sources.lastIndexOf(source), 1)
  }

  reclaim(): void {}

  discard(handoff: Handoff): void {
    ;(handoff as Copied).outcome = "returned"
  }

  settle(): void {}

  block(handoff: Handoff): void {
    const copied = handoff as Copied
    if (copied.outcome !== undefined) return
    let exit: Exit.Exit<unknown, unknown>
    try {
      const result = copied.start(this.thiefOf(copied))
      exit = Exit.isExit(result) ? result : Exit.succeed(result)
    } catch (thrown) {
      exit = exitOfThrown(thrown)
    }
    this.finish(copied, exit)
    if (Exit.isFailure(exit) && !copied.fork.owner.isHalted) copied.fork.owner.fail(exit.cause)
  }

  wait(handoff: Handoff): Effect.Effect<void> {
    const copied = handoff as Copied
    if (copied.outcome !== undefined) return Effect.void
    const thief = this.thiefOf(copied)
    return Effect.map(Effect.exit(thief.asEffect(() => copied.start(thief))), (exit) => this.finish(copied, exit))
  }

  jobIsWaiting(): boolean {
    return false
  }

  private thiefOf({ fork: { owner, route } }: Copied): Activity {
    const job = Object.assign(new Job(owner.job.entry, owner.job.route), { flags: owner.job.flags })
    this.steals++
    return new Activity(owner.station, job, route, STOLEN, owner)
  }

  private finish(copied: Copied, exit: Exit.Exit<unknown, unknown>): void {
    const { isPart, owner, route } = copied.fork
    const copy = (value: unknown): unknown => copyOf(value, owner.failsFast)
    try {
      copied.outcome = Exit.map(exit, (value) =>
        isPart ? copy(value) : route.success.decodeFork(copy(route.success.encodeFork(value)))
      )
    } catch (problem) {
      copied.outcome = owner.failsFast ? "returned" : Exit.die(cannotCross(route, "result", problem))
    }
  }
}
