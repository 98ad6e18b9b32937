import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import { copyOf } from "../codec/copy.ts"
import { CLONED, UNCHANGED } from "../codec/writer.ts"
import type { Deadline } from "../deadline.ts"
import type { Candidate, ForkSource, Handoff, Peers } from "../forkjoin/peers.ts"
import { judgeStolen, lostWrite, startStolen } from "../forkjoin/guard.ts"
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
    return startStolen(thief, this.fork.isPart, this.work)
  }
}

const STOLEN = 1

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
          fork.handOff(new Copied(fork, copyOf(fork.pack(), UNCHANGED)))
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
    const thief = this.thiefOf(copied)
    try {
      // A synchronous task gives an Exit.
      this.finish(copied, thief, copied.start(thief) as Exit.Exit<unknown, unknown>)
    } catch (thrown) {
      this.finish(copied, thief, exitOfThrown(thrown))
    }
    const outcome = copied.outcome as Handoff["outcome"]
    if (outcome !== "returned" && Exit.isFailure(outcome!) && !copied.fork.owner.isHalted)
      copied.fork.owner.fail(outcome.cause)
  }

  wait(handoff: Handoff): Effect.Effect<void> {
    const copied = handoff as Copied
    if (copied.outcome !== undefined) return Effect.void
    const thief = this.thiefOf(copied)
    return Effect.map(Effect.exit(thief.asEffect(() => copied.start(thief))), (exit) =>
      this.finish(copied, thief, exit)
    )
  }

  jobIsWaiting(): boolean {
    return false
  }

  private thiefOf({ fork: { owner, route } }: Copied): Activity {
    const job = Object.assign(new Job(owner.job.entry, owner.job.route), { flags: owner.job.flags })
    this.steals++
    return new Activity(owner.station, job, route, STOLEN, owner)
  }

  private finish(copied: Copied, thief: Activity, exit: Exit.Exit<unknown, unknown>): void {
    const { isPart, route } = copied.fork
    const copy = (value: unknown): unknown => copyOf(value, thief.failsFast ? UNCHANGED : CLONED)
    const verdict = Exit.isSuccess(exit) ? judgeStolen(thief, exit.value) : "keep"
    if (verdict !== "keep") return void (copied.outcome = verdict === "rerun" ? "returned" : Exit.die(lostWrite(route)))
    try {
      copied.outcome = Exit.map(exit, (value) =>
        isPart ? copy(value) : route.success.decodeFork(copy(route.success.encodeFork(value)))
      )
    } catch (problem) {
      copied.outcome = thief.failsFast ? "returned" : Exit.die(cannotCross(route, "result", problem))
    }
  }
}
