import * as Exit from "effect/Exit"
import { cannotCross } from "../task.ts"
import * as L from "../transport/layout.ts"
import type { PoolEngine } from "./engine.ts"

/** A process cannot reach the board, so the host claims the next job for each that is free, and sends it. */
export const feedProcesses = (engine: PoolEngine): void => {
  const { broadcasts, crew, dispatcher } = engine
  for (const worker of crew.workers) {
    // A job would wait behind the broadcast, where it could be neither withdrawn nor stopped.
    if (broadcasts.awaits(worker)) continue
    while (worker.phase === "ready" && worker.job === 0 && !worker.askedToRetire && !worker.killed) {
      const entry = worker.proxy!.claim()
      if (entry === 0) break
      const call = dispatcher.callOf(entry)!
      try {
        const slot = dispatcher.words.slice(L.slotAt(entry), L.slotAt(entry) + L.SLOT_INLINE)
        worker.send({ type: "job", entry, slot, packet: call.captured!.packet })
        worker.job = entry
      } catch (problem) {
        engine.finish(call, Exit.die(cannotCross(call.route, "payload", problem)))
      }
    }
  }
}
