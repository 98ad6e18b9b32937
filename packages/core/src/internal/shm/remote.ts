/**
 * A worker process has its own control block. The host writes to it through a helper thread there, which is never busy.
 */
import type { JobId, WorkerSlot } from "../base/ids.ts"
import type { RemoteWrite } from "../base/platform.ts"
import * as L from "./layout.ts"

/** What `stopJob` does. The answer is the worker's kill mask. */
export const remoteStop = (workerSlot: WorkerSlot, jobId: JobId): RemoteWrite => {
  const at = L.workerSlotAt(workerSlot)
  return {
    swap: [L.jobSlotAt(jobId) + L.LIVE, jobId, 0],
    store: [at + L.SAFEPOINT_FLAG, 1],
    wake: at + L.WAKE_WORD,
    read: at + L.KILL_MASK
  }
}

/** What `giveReceipt` does. */
export const remoteReceipt = (workerSlot: WorkerSlot, weight: number): RemoteWrite => {
  const at = L.workerSlotAt(workerSlot)
  return { store: [at + L.RECEIPTED, weight], wake: at + L.WAKE_WORD }
}

/** The helper thread's side. It may be sent there as source text, so it uses no outside names. */
export function applyRemoteWrite(
  atomics: Pick<typeof Atomics, "add" | "compareExchange" | "load" | "notify" | "store">,
  words: Int32Array,
  { read, store, swap, wake }: RemoteWrite
): number | undefined {
  if (swap !== undefined) atomics.compareExchange(words, swap[0], swap[1], swap[2])
  atomics.store(words, store[0], store[1])
  atomics.add(words, wake, 1)
  atomics.notify(words, wake)
  return read === undefined ? undefined : atomics.load(words, read)
}
