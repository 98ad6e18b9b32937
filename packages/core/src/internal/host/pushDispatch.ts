import * as Exit from "effect/Exit"
import type { JobId } from "../base/ids.ts"
import { copyOfJobSlot } from "../shm/jobSlot.ts"
import { Claimer } from "../shm/lanes.ts"
import { remoteReceipt, remoteStop } from "../shm/remote.ts"
import { resetJob } from "../shm/workerSlot.ts"
import { cannotCross } from "../task/route.ts"
import type { Dispatch, Pumped } from "./dispatch.ts"
import type { Worker } from "./worker.ts"

/**
 * For processes, which cannot reach the control block. The host claims the next job for each that is free, and sends
 * it.
 */
export class PushDispatch implements Dispatch {
  readonly kind = "processes"
  readonly arena: undefined = undefined
  readonly attachAbove: undefined = undefined
  readonly canPoll: boolean = false
  private readonly words: Int32Array
  private readonly claimers: WeakMap<Worker, Claimer> = new WeakMap()

  constructor(words: Int32Array) {
    this.words = words
  }

  share(): undefined {}

  pump({ broadcasts, calls, queue, supervisor }: Pumped): void {
    for (const worker of supervisor.workers) {
      // A job would wait behind the broadcast, where it could be neither withdrawn nor stopped.
      if (broadcasts.awaits(worker)) continue
      while (worker.isInService && worker.job === 0) {
        const jobId = this.claimerOf(worker).claim()
        if (jobId === 0) break
        const job = queue.get(jobId)!
        try {
          worker.send({
            type: "Job",
            jobId,
            slot: copyOfJobSlot(this.words, jobId),
            packet: queue.takePayload(job).packet
          })
          resetJob(this.words, worker.slot, jobId)
        } catch (problem) {
          calls.complete(jobId, Exit.die(cannotCross(job.owner.route, "payload", problem)))
        }
      }
    }
  }

  onJobEnd(worker: Worker): void {
    resetJob(this.words, worker.slot, 0)
  }

  requestStop(worker: Worker, jobId: JobId): void {
    worker.writeRemote(remoteStop(worker.slot, jobId))
  }

  giveReceipt(worker: Worker, weight: number): void {
    worker.writeRemote(remoteReceipt(worker.slot, weight))
  }

  describeStuck(where: string): string {
    return `a process that was killed${where} has not ended, and has been replaced`
  }

  private claimerOf(worker: Worker): Claimer {
    let claimer = this.claimers.get(worker)
    if (claimer === undefined) this.claimers.set(worker, (claimer = new Claimer(this.words, worker.slot, worker.lane)))
    return claimer
  }
}
