/** How idle workers fall asleep and are woken. See README.md in this folder for why no wake-up is lost. */
import type { WorkerSlot } from "../base/ids.ts"
import { add, and, compareExchange, load, notify, or, store, wait, waitAsync } from "./atomics.ts"
import { PARKED_MASK, SPINNER, TIMED_WAITER, WAKE_WORD, WORKER_SLOTS_USED, workerSlotAt } from "./layout.ts"

export const setBit = (words: Int32Array, mask: number, workerSlot: WorkerSlot): void =>
  void or(words, mask + (workerSlot >> 5), 1 << workerSlot)

/** Returns whether the bit was set. */
export const clearBit = (words: Int32Array, mask: number, workerSlot: WorkerSlot): boolean =>
  (and(words, mask + (workerSlot >> 5), ~(1 << workerSlot)) & (1 << workerSlot)) !== 0

/** The first worker slot from `from` on whose bit is set, or -1. */
export const nextBit = (words: Int32Array, mask: number, from: number): number => {
  for (let base = from & ~31, workerSlots = words[WORKER_SLOTS_USED]; base < workerSlots; base += 32) {
    const bits = load(words, mask + (base >> 5)) & (base < from ? -1 << from : -1)
    if (bits !== 0) return base + 31 - Math.clz32(bits & -bits)
  }
  return -1
}

export const unpark = (words: Int32Array, workerSlot: WorkerSlot): void => {
  // Pairs with the comparison that `wait` and `waitAsync` make before they sleep.
  add(words, workerSlotAt(workerSlot) + WAKE_WORD, 1)
  notify(words, workerSlotAt(workerSlot) + WAKE_WORD)
}

export const wakeCountOf = (words: Int32Array, workerSlot: WorkerSlot): number =>
  load(words, workerSlotAt(workerSlot) + WAKE_WORD)

/** Blocks until the worker has been unparked since it read `wakeCount`, or the time is up. */
export const parkOn = (words: Int32Array, workerSlot: WorkerSlot, wakeCount: number, millis: number): void =>
  void wait(words, workerSlotAt(workerSlot) + WAKE_WORD, wakeCount, millis)

/** Calls `listener` from the event loop after every `unpark`. It listens again first, so none falls in between. */
export const listen = (words: Int32Array, workerSlot: WorkerSlot, listener: () => void): void => {
  const wakeCount = waitAsync(words, workerSlotAt(workerSlot) + WAKE_WORD, wakeCountOf(words, workerSlot)).value
  void Promise.resolve(wakeCount).then(() => {
    listen(words, workerSlot, listener)
    listener()
  })
}

/** Calls `listener` from the event loop after `millis`, or sooner if the worker is unparked. No fake timer affects it. */
export const setAlarm = (words: Int32Array, workerSlot: WorkerSlot, millis: number, listener: () => void): void => {
  const woken = waitAsync(words, workerSlotAt(workerSlot) + WAKE_WORD, wakeCountOf(words, workerSlot), millis).value
  void Promise.resolve(woken).then(listener)
}

/**
 * Sees to it that an idle worker, if there is one, looks at the shared lanes. Call it after publishing, and after
 * leaving the idle state with jobs still queued. A job that `canWait` is left to the timed waiter, which saves a system
 * call.
 */
export const wakeOne = (words: Int32Array, canWait: boolean): void => {
  if (load(words, SPINNER) !== 0 || (canWait && load(words, TIMED_WAITER) !== 0)) return
  for (
    let workerSlot = nextBit(words, PARKED_MASK, 0);
    workerSlot >= 0;
    workerSlot = nextBit(words, PARKED_MASK, workerSlot + 1)
  ) {
    if (clearBit(words, PARKED_MASK, workerSlot)) return unpark(words, workerSlot)
  }
}

/** Takes the role of `SPINNER` or `TIMED_WAITER` if it is vacant. */
export const takeRole = (words: Int32Array, role: number, workerSlot: WorkerSlot): boolean =>
  compareExchange(words, role, 0, workerSlot + 1) === 0

export const leaveRole = (words: Int32Array, role: number, workerSlot: WorkerSlot): void =>
  void compareExchange(words, role, workerSlot + 1, 0)

/** Announces that the worker is going to sleep. Returns false, with the announcement undone, if it must not. */
export const prepareToPark = (words: Int32Array, workerSlot: WorkerSlot, hasWork: () => boolean): boolean => {
  // Pairs with the load in `wakeOne`: either that sees this bit, or the check below sees the job.
  setBit(words, PARKED_MASK, workerSlot)
  if (!hasWork()) return true
  cancelPark(words, workerSlot)
  return false
}

export const cancelPark = (words: Int32Array, workerSlot: WorkerSlot): void =>
  void clearBit(words, PARKED_MASK, workerSlot)

/**
 * Jobs are left to the timed waiter only while another worker is awake to run them sooner. Call it before a long sleep.
 */
export const dismissTimedWaiter = (words: Int32Array): void => void store(words, TIMED_WAITER, 0)

/** For a job that only this worker can take. */
export const wakeIfParked = (words: Int32Array, workerSlot: WorkerSlot): void => {
  if (clearBit(words, PARKED_MASK, workerSlot)) unpark(words, workerSlot)
}
