import type { ForkId, JobId } from "../base/ids.ts"
import { isLive, serialOf, stopJob } from "../shm/jobSlot.ts"
import * as Offers from "../shm/offers.ts"
import { jobOfFork, ownerOf, setRunTime, taskOfFork } from "../shm/stealSlot.ts"
import { haveSameVersion } from "../shm/version.ts"
import { countSteal } from "../shm/workerSlot.ts"
import { packFailure } from "../task/failure.ts"
import { Invocation } from "../task/invocation.ts"
import { Job } from "../task/job.ts"
import { judgeStolen, lostWrite, startStolen, staysOnOneThread, WRITING_FORK } from "../task/lostWrites.ts"
import { defect, type Failure, type Outcome } from "../task/outcome.ts"
import { cannotCross } from "../task/route.ts"
import { CLONED, UNCHANGED } from "../wire/writer.ts"
import type { WorkerContext } from "./context.ts"

/** The thief's side of fork/join: runs a fork that this thread has taken, and gives its outcome back. */
export class Thief {
  private readonly context: WorkerContext
  /** A pipeline's job is kept, so that its next fork need not build the pipeline again. */
  private lastHelped: WeakRef<Job> | undefined = undefined

  constructor(context: WorkerContext) {
    this.context = context
  }

  /** If `blocked`, the fork is finished, or given back, when this returns. */
  serve(forkId: ForkId, blocked: boolean): void {
    const { context } = this
    const { invocations, words } = context
    const jobId = jobOfFork(words, forkId)
    const route = context.routes[taskOfFork(words, forkId)]
    const began = context.now()
    if (context.job === undefined) context.enter(this.jobToHelp(jobId))
    const invocation = new Invocation(context, context.job!, route, forkId)
    const close = (state: number): void => {
      setRunTime(words, forkId, context.now() - began)
      context.flush(invocation.job)
      if (blocked || invocations.length === 0) context.scheduler.prepareToIdle()
      Offers.closeStealSlot(words, forkId, state)
      if (invocations.length === 0) context.leave()
    }
    if (!isLive(words, jobId)) return close(Offers.ABORTED)
    // Anything else may suspend, and the thread cannot return to its event loop from inside a join.
    if (blocked && !route.isSynchronous) return close(Offers.DECLINED)
    // This thread may have run a broadcast while the fork was being packed for it.
    if (!haveSameVersion(words, context.workerSlot, ownerOf(forkId))) return close(Offers.DECLINED)
    countSteal(words, context.workerSlot)

    let isPart = false
    const start = (): unknown => {
      const [part, work] = context.stealSlots.get(forkId) as [boolean, unknown]
      isPart = part
      return startStolen(invocation, part, work)
    }
    const outcome = context.run(invocation, start, undefined, (later) => {
      close(this.reply(invocation, later, isPart))
      if (context.job === undefined) context.onFree()
    })
    if (outcome !== undefined) close(this.reply(invocation, outcome, isPart))
  }

  private jobToHelp(jobId: JobId): Job {
    const { context } = this
    const last = this.lastHelped?.deref()
    if (last?.id === jobId && last.serial === serialOf(context.words, jobId)) return last
    const job = context.load(new Job(jobId, context.routeOf(jobId)))
    this.lastHelped = job.route.definition.kind === "pipeline" ? new WeakRef(job) : undefined
    return job
  }

  /** Puts the fork's outcome in its steal slot, and returns the slot's new state. */
  private reply(invocation: Invocation, outcome: Outcome, isPart: boolean): number {
    if (outcome._tag === "Failure") return this.fail(invocation, outcome.cause)
    const { context } = this
    const { forkId, route } = invocation
    const verdict = judgeStolen(invocation, outcome.value)
    if (verdict === "fail") return this.fail(invocation, defect(lostWrite(route)))
    if (verdict === "rerun") {
      context.warn(invocation, WRITING_FORK)
      return Offers.RETURNED
    }
    try {
      const value = isPart ? outcome.value : route.success.encodeFork(outcome.value)
      context.stealSlots.put(forkId, ownerOf(forkId), value, route.isSynchronous ? UNCHANGED : CLONED)
      return Offers.VALUE
    } catch (problem) {
      if (!route.isSynchronous) return this.fail(invocation, defect(cannotCross(route, "result", problem)))
      // A pure fork can simply be run again by its owner.
      context.warn(invocation, staysOnOneThread(`a fork's value cannot be sent to another thread (${String(problem)})`))
      return Offers.RETURNED
    }
  }

  private fail({ failure, forkId, halted, job, route }: Invocation, cause: Failure): number {
    const { stealSlots, words } = this.context
    if (halted && failure === undefined) return Offers.ABORTED
    stealSlots.put(forkId, ownerOf(forkId), packFailure(cause, route), CLONED)
    if (route.isSynchronous && job.route === route && !Offers.isCancelled(words, forkId)) stopJob(words, job.id)
    return Offers.FAILED
  }
}
