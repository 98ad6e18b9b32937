import type { WorkerSlot } from "../base/ids.ts"
import { compareExchange, exchange, load, store } from "./atomics.ts"
import * as L from "./layout.ts"
import { ABORTED, closeStealSlot, DECLINED, HANDED, NOTHING, stateOf, stopForking } from "./offers.ts"
import { cancelPark, dismissTimedWaiter, leaveRole, unpark } from "./parking.ts"
import { resetJob } from "./workerSlot.ts"

/**
 * Host only: undoes the traces of a worker that has ended, wherever in the protocol that happened. The caller must also
 * wake its poller, because the worker may have cleared `HOST_PARKED` and died before sending its message.
 */
export const vacateWorkerSlot = (words: Int32Array, workerSlot: WorkerSlot): void => {
  const workerSlots = words[L.WORKER_SLOTS_USED]
  resetJob(words, workerSlot, 0)
  leaveRole(words, L.SPINNER, workerSlot)
  dismissTimedWaiter(words)
  cancelPark(words, workerSlot)
  stopForking(words, workerSlot)
  store(words, L.workerSlotAt(workerSlot) + L.FORKS, 0)
  words[L.workerSlotAt(workerSlot) + L.GENERATION] =
    (words[L.workerSlotAt(workerSlot) + L.GENERATION] + 1) % (L.JOB_SLOTS - 1)

  // After this no offer to it can be made or taken back. An owner that has opened a steal slot and not yet offered it
  // will fail to, and ignores the steal slot's state; each other open steal slot was either on offer or taken.
  const offered = exchange(words, L.workerSlotAt(workerSlot) + L.WANT, NOTHING)
  for (let stealSlot = 0; stealSlot < workerSlots * L.STEAL_SLOTS_PER_WORKER; stealSlot++) {
    const forkId = stateOf(words, stealSlot)
    if (forkId > 0 && words[L.stealSlotAt(forkId) + L.FORK_THIEF] === workerSlot)
      closeStealSlot(words, forkId, forkId === offered ? DECLINED : ABORTED)
  }

  for (let other = 0; other < workerSlots; other++) {
    if (other === workerSlot) continue
    const want = load(words, L.workerSlotAt(other) + L.WANT)
    if (want > HANDED && L.ownerOf(want) === workerSlot)
      compareExchange(words, L.workerSlotAt(other) + L.WANT, want, NOTHING)
    const reserved = load(words, L.workerSlotAt(other) + L.RESERVED)
    if (L.ownerOf(reserved) === workerSlot) compareExchange(words, L.workerSlotAt(other) + L.RESERVED, reserved, 0)
    // It may have died after choosing a sleeper to wake and before ringing.
    unpark(words, other)
  }
}
