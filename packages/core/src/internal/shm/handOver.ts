/**
 * A job whose payloads must go by message can go straight to an idle worker, which then need not ask for them. The
 * worker's `WANT` word decides that, as it does for a fork.
 */
import type { JobId, Lane, WorkerSlot } from "../base/ids.ts"
import { compareExchange, store } from "./atomics.ts"
import { hasJobFor } from "./lanes.ts"
import * as L from "./layout.ts"
import { HANDED, idleWant } from "./offers.ts"
import { cancelPark, unpark } from "./parking.ts"
import { enterJob } from "./workerSlot.ts"

/**
 * Host only, for a job that is in no lane. Returns false unless the worker is idle, with no older job to take.
 * Otherwise it has claimed the job, and takes nothing else until the host has sent that.
 */
export const handOver = (words: Int32Array, workerSlot: WorkerSlot, lane: Lane, jobId: JobId): boolean => {
  const idle = idleWant(words, workerSlot)
  // Races with `stopWanting` and `offer`.
  if (hasJobFor(words, lane) || compareExchange(words, L.workerSlotAt(workerSlot) + L.WANT, idle, HANDED) !== idle)
    return false
  store(words, L.jobSlotAt(jobId) + L.STATE, -workerSlot - 1)
  // From now on it can be killed for the job, even if a timer of its own keeps it from beginning.
  enterJob(words, workerSlot, jobId)
  cancelPark(words, workerSlot)
  // It may be blocked in a wait, which a message does not end.
  unpark(words, workerSlot)
  return true
}
