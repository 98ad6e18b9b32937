/** The word that makes a worker leave its fast path at its next fork or checkpoint. */
import type { WorkerSlot } from "../base/ids.ts"
import { compareExchange, load, peek, store } from "./atomics.ts"
import { SAFEPOINT_FLAG, workerSlotAt } from "./layout.ts"

/** A view of that one word. The fast path of fork/join reads it directly, as a hint. */
export type SafepointFlag = Int32Array

const REQUESTED = 1
/** Raised by the thread for itself, because a thief is still waiting for a fork. */
const UNMET = 2

export const safepointFlagOf = (words: Int32Array, workerSlot: WorkerSlot): SafepointFlag =>
  words.subarray(workerSlotAt(workerSlot) + SAFEPOINT_FLAG).subarray(0, 1)

/** For a scheduler with no threads, which acts at every safepoint. */
export const alwaysRaised = (): SafepointFlag => Int32Array.of(REQUESTED)

export const requestSafepoint = (words: Int32Array, workerSlot: WorkerSlot): void =>
  void store(words, workerSlotAt(workerSlot) + SAFEPOINT_FLAG, REQUESTED)

export const isRaised = (flag: SafepointFlag): boolean => load(flag, 0) !== 0

export const isRequested = (flag: SafepointFlag): boolean => load(flag, 0) === REQUESTED

export const isOnlyUnmet = (flag: SafepointFlag): boolean => peek(flag, 0) === UNMET

export const raise = (flag: SafepointFlag): void => void store(flag, 0, REQUESTED)

/** Call it before looking for what it was raised for, so that a request in between is not missed. */
export const lower = (flag: SafepointFlag): void => void store(flag, 0, 0)

export const markUnmet = (flag: SafepointFlag): void => void compareExchange(flag, 0, 0, UNMET)
