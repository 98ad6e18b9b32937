import type { Stats, ThreadStats, WorkerStats } from "../../Stats.ts"
import { claimant } from "../shm/lanes.ts"
import { isRunning, statusOf } from "../shm/multiplexing.ts"
import { forkCounters } from "../shm/workerSlot.ts"
import type { Broadcasts } from "./broadcasts.ts"
import type { CallTable } from "./callTable.ts"
import type { Liveness } from "./liveness.ts"
import type { WorkerSupervisor } from "./supervisor.ts"
import type { Worker } from "./worker.ts"

interface Parts {
  readonly words: Int32Array
  readonly isMultiplexed: boolean
  readonly supervisor: WorkerSupervisor
  readonly calls: CallTable
  readonly broadcasts: Broadcasts
  readonly liveness: Liveness
}

export const describeWorker = ({ calls, isMultiplexed, liveness, words }: Parts, worker: Worker): ThreadStats => {
  const { holdUp, job, phase, slot, standsBy } = worker
  const held = isMultiplexed ? calls.claimedBy(slot) : []
  const call = calls.get(job) ?? held.find(({ job }) => isRunning(statusOf(words, slot, job!.id), job!.id))
  const busy = job === 0 || claimant(words, job) === slot ? "running" : "helping"
  const empty = liveness.ignoresGlance(worker) ? "blocked" : standsBy ? "spare" : "idle"
  const free = phase !== "ready" ? "stopping" : held.length > 0 ? "waiting" : empty
  const isHeldUp = holdUp === "overdue" || holdUp === "blocked"
  const state = phase === "starting" ? phase : isHeldUp ? holdUp : call ? busy : free
  return { id: slot, state, task: (call ?? held[0])?.route.name }
}

/** Adds the workers to what admission knows. A permit alone runs nothing: a keyed call may wait for a busy worker. */
export const withWorkers = (stats: Stats, pool: Parts): WorkerStats => {
  pool.liveness.glance()
  const { kills, positions, recycled, skippedFinalizers, workers } = pool.supervisor
  const claims = pool.calls.countRunning((slot) => workers.find((worker) => worker.slot === slot)?.lane)
  const held = (): number =>
    workers.flatMap(({ slot }) => pool.calls.claimedBy(slot)).filter(({ phase }) => phase !== "released").length
  const running = pool.isMultiplexed ? held() : Math.min(stats.running, claims)
  // While starts are failing, an attempt is not yet a worker.
  const startsFail = positions.hasOutage || pool.broadcasts.obstacle !== undefined
  const existing = workers.filter(({ isGone, phase }) => !isGone && !(startsFail && phase === "starting"))
  return {
    ...stats,
    workers: Math.min(stats.workers, existing.length),
    running,
    queued: stats.queued + stats.running - running,
    ...forkCounters(pool.words),
    kills,
    skippedFinalizers,
    restarts: positions.restarts,
    reruns: pool.calls.reruns.count,
    recycled,
    stuck: workers.filter((worker) => worker.phase === "stuck").length,
    threads: workers.filter((worker) => !worker.isGone).map((worker) => describeWorker(pool, worker))
  }
}
