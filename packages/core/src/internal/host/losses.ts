/** What becomes of calls and broadcasts when their worker has gone, or none can start. */
import * as Cause from "effect/Cause"
import type { Lane } from "../base/ids.ts"
import type { Loss } from "../base/platform.ts"
import type { PoolCore } from "../lifecycle/poolCore.ts"
import type { AnyExit } from "../lifecycle/submission.ts"
import { workerLost } from "../pool/losses.ts"
import { vacateWorkerSlot } from "../shm/recovery.ts"
import type { Route } from "../task/route.ts"
import type { Broadcasts } from "./broadcasts.ts"
import type { CallTable } from "./callTable.ts"
import type { Whereabouts } from "./locator.ts"
import type { WorkerSupervisor } from "./supervisor.ts"
import type { Worker } from "./worker.ts"

interface Parts extends Pick<PoolCore, "log"> {
  readonly words: Int32Array
  readonly supervisor: WorkerSupervisor
  readonly calls: CallTable
  readonly broadcasts: Broadcasts
  readonly abandoned: boolean
}

const IF_CLEANING = `If it has cleaning up to do, give it killAfter: "never"`
const IN_GENERAL = `Call cx.checkpoint() in its long loops, or pass cx.signal to what it awaits. ${IF_CLEANING}`

const remedies: Record<Whereabouts["kind"], string> = {
  computing: IN_GENERAL,
  waiting: `Pass cx.signal to what it awaits, or give it a short killAfter if that may never settle. ${IF_CLEANING}`,
  stranded: "Look for a path on which neither resolve nor reject is called, and reject when cx.signal aborts",
  silent:
    "If so, use the asynchronous form of that call, and pass it cx.signal. If not, call cx.checkpoint() in its long " +
    `loops. ${IF_CLEANING}`,
  unknown: IN_GENERAL
}

/** A worker is being ended in a task, `millis` after that was cancelled. */
export const reportKill = (
  pool: Pick<PoolCore, "admission" | "log">,
  route: Route,
  millis: number,
  { kind, sentence }: Whereabouts
): void => {
  pool.admission.logs.of(route).kills++
  pool.log(
    "Warn",
    `task "${route.name}" was still running ${Math.round(millis)} ms after it was cancelled, so its worker is ` +
      `${kind === "stranded" ? "retiring" : "being replaced"}.${sentence} ${remedies[kind]}`
  )
}

/** Logs a loss that no caller will hear of. */
const reportUnnoticed = (pool: Parts, { killed, phase }: Worker, loss: Loss): void => {
  const cause = loss.cause === undefined ? Cause.empty : Cause.die(loss.cause)
  if (phase === "ready" && killed === undefined) pool.log("Warn", `an idle worker was lost: ${loss.detail}`, cause)
  else if (phase === "retiring" && loss.code !== 0 && !pool.abandoned)
    pool.log("Warn", `a worker was lost while it retired: ${loss.detail}`, cause)
}

/**
 * Fails what a worker held. Its last mail has been read. Its slot is vacated only when its jobs have settled, because
 * their other threads may still write to its steal slots.
 */
export const failWorkOf = (pool: Parts, worker: Worker, loss: Loss, onVacated: () => void): void => {
  const { broadcasts, calls, words } = pool
  const wasBroadcasting = broadcasts.onLost(worker, (route) => workerLost(route, loss))
  const jobs = calls.loseWorker(worker.slot, worker.job, loss, () => vacateWorkerSlot(words, worker.slot), onVacated)
  if (jobs === 0 && !wasBroadcasting) reportUnnoticed(pool, worker, loss)
}

/** Fails what would otherwise wait for a worker that has just failed to start. Returns whether there was any. */
export const failUnservable = ({ broadcasts, calls, supervisor }: Parts): boolean => {
  const { obstacle } = broadcasts
  const repair = obstacle
    ? `. They fail to replay the broadcast "${obstacle.name}". To repair the pool, call ` +
      `broadcast.${obstacle.name}(payload, { replace: true })`
    : ""
  const failureOf = (route: Route, lane: Lane, note: string = ""): AnyExit | undefined => {
    const loss = supervisor.positions.outageOf(lane)
    if (loss === undefined) return undefined
    const detail = `no worker can start (${loss.detail})${repair}${note}`
    return workerLost(route, { reason: "unavailable", detail, cause: loss.cause })
  }
  const pending = broadcasts.pendingCount
  if (supervisor.positions.outageOf(0) !== undefined)
    broadcasts.failUnassigned((route, isKept) =>
      failureOf(route, 0, isKept ? ". This broadcast is kept, and will run then" : "")!
    )
  let failed = broadcasts.pendingCount < pending
  // Each call that fails makes room for a waiting caller, who would fare no better.
  while (calls.failUnclaimed(failureOf) > 0) failed = true
  return failed
}
