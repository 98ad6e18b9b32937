/**
 * How a fork moves between threads. Its owner writes it into one of its own steal slots and offers that to one thread
 * that wants work. That thread's `WANT` word alone decides whether the thief gets it or the owner takes it back.
 */
import type { ForkId, JobId, WorkerSlot } from "../base/ids.ts"
import { awaitChange, compareExchange, load, store } from "./atomics.ts"
import { hasSharedJob } from "./lanes.ts"
import * as L from "./layout.ts"
import { clearBit, nextBit, setBit, unpark } from "./parking.ts"
import { requestSafepoint } from "./safepoint.ts"

/**
 * `WANT` is `NOTHING`; or `DECIDING`; or the fork id on offer; or minus the job id of the only job that a joiner helps
 * with; or, for a fork of any job, `ANYTHING` less the worker slot's generation, so that an offer for a dead worker
 * misses its successor.
 */
export const NOTHING = 0
const ANYTHING = -1
/** The thread has run out of work, and is about to find a job or else to want a fork. */
export const DECIDING = -(2 ** 31)

/** A steal slot's state is its fork id while the fork is out, and then one of these. */
export const VALUE = -1
export const FAILED = -2
export const ABORTED = -3
/** The thief could not run the fork or send its value. The owner runs it itself. */
export const RETURNED = -4
/** The thief is in no position to run the fork. Unlike `RETURNED`, it says nothing of the job. */
export const DECLINED = -5

const tellOwners = (words: Int32Array): void => {
  for (let other = nextBit(words, L.FORKING_MASK, 0); other >= 0; other = nextBit(words, L.FORKING_MASK, other + 1)) {
    requestSafepoint(words, other)
  }
}

/** From now on threads that run out of work tell this one. Its first fork looks for those that already have. */
export const startForking = (words: Int32Array, workerSlot: WorkerSlot): void => {
  setBit(words, L.FORKING_MASK, workerSlot)
  requestSafepoint(words, workerSlot)
}

export const stopForking = (words: Int32Array, workerSlot: WorkerSlot): void =>
  void clearBit(words, L.FORKING_MASK, workerSlot)

/** Call it while wanting nothing, and before any other thread can learn that this one's work is done. */
export const startDeciding = (words: Int32Array, workerSlot: WorkerSlot): void =>
  void store(words, L.workerSlotAt(workerSlot) + L.WANT, DECIDING)

/** The thread has found something to do other than a fork. */
export const stopDeciding = (words: Int32Array, workerSlot: WorkerSlot): void =>
  void compareExchange(words, L.workerSlotAt(workerSlot) + L.WANT, DECIDING, NOTHING)

/** Returns false if the thread was held up for too long. */
export const awaitDecision = (words: Int32Array, workerSlot: WorkerSlot): boolean =>
  awaitChange(words, L.workerSlotAt(workerSlot) + L.WANT, DECIDING) !== DECIDING

/** Asks for a fork: of any job if `jobId` is 0, and else of that job only. */
export const startWanting = (words: Int32Array, workerSlot: WorkerSlot, jobId: JobId): void => {
  const at = L.workerSlotAt(workerSlot)
  const want = jobId === 0 ? ANYTHING - words[at + L.GENERATION] : -jobId
  // Pairs with the load in `wantOf`: either a forking thread sees this, or it is seen below and told.
  if (compareExchange(words, at + L.WANT, DECIDING, want) === NOTHING) store(words, at + L.WANT, want)
  for (let other = nextBit(words, L.FORKING_MASK, 0); other >= 0; other = nextBit(words, L.FORKING_MASK, other + 1)) {
    if (other !== workerSlot && (jobId === 0 || load(words, L.workerSlotAt(other) + L.JOB) === jobId))
      requestSafepoint(words, other)
  }
}

export const hasOffer = (words: Int32Array, workerSlot: WorkerSlot): boolean =>
  load(words, L.workerSlotAt(workerSlot) + L.WANT) > 0

/**
 * Stops asking. Returns the fork id of the fork that this thread now has to run, or else 0 and leaves it as
 * `otherwise`.
 */
export const stopWanting = (words: Int32Array, workerSlot: WorkerSlot, otherwise: number = NOTHING): ForkId => {
  const at = L.workerSlotAt(workerSlot)
  for (;;) {
    const want = load(words, at + L.WANT)
    // The job is written first, so that the host knows which one is hurt if this thread dies a moment later.
    const job = want > 0 ? load(words, L.stealSlotAt(want) + L.FORK_JOB) : 0
    const joined = job !== 0 && compareExchange(words, at + L.JOB, 0, job) === 0
    // Races with `offer` and `reclaim`.
    if (compareExchange(words, at + L.WANT, want, want > 0 ? NOTHING : otherwise) === want) return Math.max(want, 0)
    // Races with `tryCondemn`. A thread that loses is about to be killed, and must not take another job's fork.
    if (joined && compareExchange(words, at + L.JOB, job, 0) !== job) return 0
  }
}

/**
 * What `workerSlot` wants, if a fork of this job would do and none is being packed for it; or `DECIDING`; or `NOTHING`.
 */
export const wantOf = (words: Int32Array, workerSlot: WorkerSlot, jobId: JobId): number => {
  const want = load(words, L.workerSlotAt(workerSlot) + L.WANT)
  if (want === DECIDING) return want
  if (want > ANYTHING || (want <= -L.JOB_SLOTS && want !== -jobId)) return NOTHING
  const reserved = load(words, L.workerSlotAt(workerSlot) + L.RESERVED)
  // A fork that could not be packed is never offered, so its reservation ends with its steal slot.
  return reserved !== 0 && stateOf(words, reserved) === reserved ? NOTHING : want
}

/** Marks a steal slot as in use, before its fork is written or sent. */
export const openStealSlot = (
  words: Int32Array,
  forkId: ForkId,
  jobId: JobId,
  task: number,
  thief: WorkerSlot
): void => {
  const stealSlot = L.stealSlotAt(forkId)
  words[stealSlot + L.FORK_CANCELLED] = words[stealSlot + L.FORK_RAN] = 0
  words[stealSlot + L.FORK_TASK] = task
  words[stealSlot + L.FORK_THIEF] = thief
  words[stealSlot + L.FORK_ID] = forkId
  store(words, stealSlot + L.FORK_JOB, jobId)
  store(words, stealSlot + L.FORK_STATE, forkId)
  // Every owner hears of an idle thread at once. Without this hint they would all pack a fork, and all but one in vain.
  store(words, L.workerSlotAt(thief) + L.RESERVED, forkId)
}

/** Returns false if the thief no longer wants what it wanted. Otherwise the caller must `alert` it. */
export const offer = (words: Int32Array, thief: WorkerSlot, want: number, forkId: ForkId): boolean => {
  compareExchange(words, L.workerSlotAt(thief) + L.RESERVED, forkId, 0)
  let found: number
  do found = compareExchange(words, L.workerSlotAt(thief) + L.WANT, want, forkId)
  while (found === DECIDING && !hasSharedJob(words) && awaitDecision(words, thief))
  // It wants something else now, and an owner that has that may have passed it over as reserved.
  if (found !== want && found < NOTHING) tellOwners(words)
  return found === want
}

/**
 * The spinner and the timed waiter look for an offer when they leave their role, so they may go without the wake word.
 */
export const alert = (words: Int32Array, thief: WorkerSlot, canWait: boolean): void => {
  if (load(words, L.SPINNER) !== thief + 1 && !(canWait && load(words, L.TIMED_WAITER) === thief + 1))
    unpark(words, thief)
}

/** Returns false if the thief has taken the fork. */
export const reclaim = (words: Int32Array, thief: WorkerSlot, want: number, forkId: ForkId): boolean => {
  if (compareExchange(words, L.workerSlotAt(thief) + L.WANT, forkId, want) !== forkId) return false
  // Another owner may have passed the thief over while this offer stood.
  tellOwners(words)
  return true
}

export const stateOf = (words: Int32Array, forkId: ForkId): number => load(words, L.stealSlotAt(forkId) + L.FORK_STATE)

/** Gives the steal slot back to its owner, with the outcome already written or sent. */
export const closeStealSlot = (words: Int32Array, forkId: ForkId, state: number): void => {
  // Pairs with `stateOf`, which a joiner calls after it has read its wake word and before it sleeps.
  compareExchange(words, L.stealSlotAt(forkId) + L.FORK_STATE, forkId, state)
  requestSafepoint(words, L.ownerOf(forkId))
  unpark(words, L.ownerOf(forkId))
}

export const cancelStolen = (words: Int32Array, forkId: ForkId, thief: WorkerSlot): void => {
  store(words, L.stealSlotAt(forkId) + L.FORK_CANCELLED, 1)
  requestSafepoint(words, thief)
  unpark(words, thief)
}

export const isCancelled = (words: Int32Array, forkId: ForkId): boolean =>
  load(words, L.stealSlotAt(forkId) + L.FORK_CANCELLED) !== 0

/** The owner is done with it. */
export const freeStealSlot = (words: Int32Array, forkId: ForkId): void =>
  void store(words, L.stealSlotAt(forkId) + L.FORK_STATE, 0)

/** Asked by the thread of itself, so it cannot be stale in a way that matters. */
export const isWanting = (words: Int32Array, workerSlot: WorkerSlot): boolean =>
  words[L.workerSlotAt(workerSlot) + L.WANT] !== NOTHING
