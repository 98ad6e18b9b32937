/** What is in a steal slot beside its state. Whoever holds the fork may use these words, so none of them races. */
import type { ForkId, JobId, WorkerSlot } from "../base/ids.ts"
import type { Reader } from "../wire/reader.ts"
import type { Writer } from "../wire/writer.ts"
import type { ControlBlock } from "./controlBlock.ts"
import * as L from "./layout.ts"

export { nextForkId, ownerOf } from "./layout.ts"

const BY_MESSAGE = -1

/** The latest id of each of a worker's steal slots, so that it does not repeat one of an earlier worker's. */
export const stealSlotsOf = (words: Int32Array, workerSlot: WorkerSlot): Array<ForkId> =>
  Array.from({ length: L.STEAL_SLOTS_PER_WORKER }, (_, i) => {
    const index = (workerSlot + 1) * L.STEAL_SLOTS_PER_WORKER - 1 - i
    return words[L.stealSlotAt(index) + L.FORK_ID] || index
  })

export const jobOfFork = (words: Int32Array, forkId: ForkId): JobId => words[L.stealSlotAt(forkId) + L.FORK_JOB]

export const taskOfFork = (words: Int32Array, forkId: ForkId): number => words[L.stealSlotAt(forkId) + L.FORK_TASK]

/** How long the thief ran the fork, in milliseconds. */
export const runTimeOf = (words: Int32Array, forkId: ForkId): number => words[L.stealSlotAt(forkId) + L.FORK_RAN] / 1000

export const setRunTime = (words: Int32Array, forkId: ForkId, millis: number): void =>
  void (words[L.stealSlotAt(forkId) + L.FORK_RAN] = Math.min(1e9, millis * 1000))

/** Returns false if what `writer` holds does not fit, and has to go by message. */
export const storeValue = (block: ControlBlock, forkId: ForkId, writer: Writer): boolean => {
  const at = L.stealSlotAt(forkId)
  const fits = writer.attached === undefined && writer.size <= L.FORK_INLINE_BYTES
  block.words[at + L.FORK_SIZE] = fits ? writer.size : BY_MESSAGE
  if (fits) writer.copyTo(block, (at + L.FORK_INLINE) * 4)
  return fits
}

/** Returns false if the value has gone by message. */
export const openValue = (block: ControlBlock, forkId: ForkId, reader: Reader): boolean => {
  const at = L.stealSlotAt(forkId)
  const size = block.words[at + L.FORK_SIZE]
  if (size !== BY_MESSAGE) reader.open(block, (at + L.FORK_INLINE) * 4, size)
  return size !== BY_MESSAGE
}
