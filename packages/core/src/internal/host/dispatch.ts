import type { Admission } from "../admission/admission.ts"
import type { JobId } from "../base/ids.ts"
import type { Host } from "../base/platform.ts"
import type { SharedBuffers } from "../protocol/commands.ts"
import type { Arena } from "../shm/arena.ts"
import type { Broadcasts } from "./broadcasts.ts"
import type { CallRecord } from "./call.ts"
import type { CallTable } from "./callTable.ts"
import type { JobQueue } from "./jobQueue.ts"
import type { Worker } from "./worker.ts"

/** How jobs and requests reach workers. Nothing else on the host knows whether they are threads or processes. */
export interface Dispatch {
  readonly kind: "threads" | "processes"
  /** Where payloads wait for their workers, if they can read them there. */
  readonly arena: Arena | undefined
  /** Longer strings and buffers go beside a payload's bytes. */
  readonly attachAbove: number | undefined
  /** Whether mail can arrive without a turn of the event loop. */
  readonly canPoll: boolean
  /** What a new worker has in common with the host. */
  share(): SharedBuffers | undefined
  /** Hands published jobs to the workers that cannot claim them. */
  pump(): void
  /** The worker has sent the last mail of its job. */
  onJobEnd(worker: Worker, jobId: JobId): void
  /** How many unclaimed jobs so many workers that hold several have a use for. If absent, one each. */
  jobsWanted?(workers: number): number
  /** The worker has set the job aside, and can take another. */
  onWaiting?(worker: Worker, jobId: JobId): void
  /** A worker that may hold several jobs will start no more. Unless it is draining, it has none. */
  onRetiring?(worker: Worker, isDraining: boolean): void
  /** The worker's last mail has been read. Takes back the jobs that it was sent and cannot have started. */
  onLost?(worker: Worker): void
  /** The job has been told to stop. If it was sent and has not started, it soon comes to the call table's `recalled`. */
  recall?(jobId: JobId): void
  /** Calls `done` once the jobs that were sent ahead of time have started, or can be withdrawn again. */
  recallAll?(done: () => void): void
  /** Recalls the jobs that were sent long ago, in case their workers are too blocked to start them. */
  recallStale?(): void
  /** Follows `stopJob`, and is repeated while the worker stays in the job. Calls `then` with the worker's status. */
  requestStop(worker: Worker, jobId: JobId, then: (status: number) => void): void
  giveReceipt(worker: Worker, weight: number): void
  /** `where` names the task, if one is known. */
  describeStuck(where: string): string
}

export interface Pumped {
  readonly host: Host
  readonly admission: Pick<Admission, "settings" | "permits">
  readonly isMultiplexed: boolean
  readonly supervisor: { readonly workers: ReadonlyArray<Worker> }
  readonly broadcasts: Pick<Broadcasts, "awaits" | "pendingCount">
  readonly queue: JobQueue<CallRecord>
  readonly calls: Pick<CallTable, "complete" | "recalled">
  readonly liveness: { probe(worker: Worker): void }
  handleMail(): void
  proceed(): void
}
