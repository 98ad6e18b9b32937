import type { Stats, ThreadStats, WorkerStats } from "../../Stats.ts"
import { claimant } from "../transport/lanes.ts"
import * as L from "../transport/layout.ts"
import type { Dispatcher } from "./dispatcher.ts"
import type { PoolEngine } from "./engine.ts"
import type { Worker } from "./worker.ts"

const describe = (dispatcher: Dispatcher, worker: Worker): ThreadStats => {
  const call = dispatcher.callOf(worker.job)
  const busy = call && claimant(dispatcher.words, call.entry) === worker.seat ? "running" : "helping"
  const state = worker.phase === "starting" ? "starting" : call ? busy : worker.phase === "ready" ? "idle" : "stopping"
  return { id: worker.seat, state, task: call?.route.name }
}

/** What a worker pool's `stats` has beyond an executor's. */
export const snapshotOfWorkers = ({ crew, dispatcher, reaper }: PoolEngine): Omit<WorkerStats, keyof Stats> => {
  const { words } = dispatcher
  const total = (field: number): number => {
    let sum = 0
    for (let seat = 0; seat < words[L.SEATS_USED]; seat++) sum += words[L.seatAt(seat) + field] >>> 0
    return sum
  }
  const { recycled, restarts, workers } = crew
  return {
    queuedForks: total(L.FORKS),
    steals: total(L.STEALS),
    kills: reaper.kills,
    restarts,
    recycled,
    stuck: workers.filter((worker) => worker.phase === "stuck").length,
    threads: workers.filter((worker) => !worker.isGone).map((worker) => describe(dispatcher, worker))
  }
}
