/**
 * How a fork moves between threads. Its owner writes it into one of its own cells and offers that to one thread that
 * wants work. That thread's `WANT` word alone decides whether the thief gets it or the owner takes it back.
 */
import { awaitChange, compareExchange, load, store } from "./atomics.ts"
import { hasSharedJob } from "./lanes.ts"
import * as L from "./layout.ts"
import { clearBit, nextBit, ring, setBit } from "./sleep.ts"

/**
 * `WANT` is `NOTHING`; or `DECIDING`; or the ref on offer; or minus the entry of the only job that a joiner helps with;
 * or, for a fork of any job, `ANYTHING` less the seat's tenancy, so that an offer for a dead worker misses its successor.
 */
export const NOTHING = 0
const ANYTHING = -1
/** The thread has run out of work, and is about to find a job or else to want a fork. */
export const DECIDING = -(2 ** 31)

/** A cell's state is its ref while the fork is out, and then one of these. */
export const VALUE = -1
export const FAILED = -2
export const ABORTED = -3
/** The thief could not run the fork or send its value. The owner runs it itself. */
export const RETURNED = -4
/** The thief is in no position to run the fork. Unlike `RETURNED`, it says nothing of the job. */
export const DECLINED = -5

export const raiseAttention = (words: Int32Array, seat: number): void =>
  void store(words, L.seatAt(seat) + L.ATTENTION, 1)

const tellOwners = (words: Int32Array): void => {
  for (let other = nextBit(words, L.FORKING, 0); other >= 0; other = nextBit(words, L.FORKING, other + 1)) {
    raiseAttention(words, other)
  }
}

/** From now on threads that run out of work tell this one. Its first fork looks for those that already have. */
export const startForking = (words: Int32Array, seat: number): void => {
  setBit(words, L.FORKING, seat)
  raiseAttention(words, seat)
}

export const stopForking = (words: Int32Array, seat: number): void => void clearBit(words, L.FORKING, seat)

/** Call it while wanting nothing, and before any other thread can learn that this one's work is done. */
export const startDeciding = (words: Int32Array, seat: number): void =>
  void store(words, L.seatAt(seat) + L.WANT, DECIDING)

/** The thread has found something to do other than a fork. */
export const stopDeciding = (words: Int32Array, seat: number): void =>
  void compareExchange(words, L.seatAt(seat) + L.WANT, DECIDING, NOTHING)

/** Returns false if the thread was held up for too long. */
export const awaitDecision = (words: Int32Array, seat: number): boolean =>
  awaitChange(words, L.seatAt(seat) + L.WANT, DECIDING) !== DECIDING

/** Asks for a fork: of any job if `entry` is 0, and else of that job only. */
export const startWanting = (words: Int32Array, seat: number, entry: number): void => {
  const at = L.seatAt(seat)
  const want = entry === 0 ? ANYTHING - words[at + L.TENANCY] : -entry
  // Pairs with the load in `wantOf`: either a forking thread sees this, or it is seen below and told.
  if (compareExchange(words, at + L.WANT, DECIDING, want) === NOTHING) store(words, at + L.WANT, want)
  for (let other = nextBit(words, L.FORKING, 0); other >= 0; other = nextBit(words, L.FORKING, other + 1)) {
    if (other !== seat && (entry === 0 || load(words, L.seatAt(other) + L.JOB) === entry)) raiseAttention(words, other)
  }
}

export const hasOffer = (words: Int32Array, seat: number): boolean => load(words, L.seatAt(seat) + L.WANT) > 0

/** Stops asking. Returns the ref of the fork that this thread now has to run, or else 0 and leaves it as `otherwise`. */
export const stopWanting = (words: Int32Array, seat: number, otherwise: number = NOTHING): number => {
  const at = L.seatAt(seat)
  for (;;) {
    const want = load(words, at + L.WANT)
    // The job is written first, so that the host knows which one is hurt if this thread dies a moment later.
    const job = want > 0 ? load(words, L.cellAt(want) + L.CELL_JOB) : 0
    const joined = job !== 0 && compareExchange(words, at + L.JOB, 0, job) === 0
    // Races with `offer` and `reclaim`.
    if (compareExchange(words, at + L.WANT, want, want > 0 ? NOTHING : otherwise) === want) return Math.max(want, 0)
    if (joined) compareExchange(words, at + L.JOB, job, 0)
  }
}

/** What `seat` wants, if a fork of this job would do and none is being packed for it; or `DECIDING`; or `NOTHING`. */
export const wantOf = (words: Int32Array, seat: number, entry: number): number => {
  const want = load(words, L.seatAt(seat) + L.WANT)
  if (want === DECIDING) return want
  if (want > ANYTHING || (want <= -L.SLOTS && want !== -entry)) return NOTHING
  const reserved = load(words, L.seatAt(seat) + L.RESERVED)
  // A fork that could not be packed is never offered, so its reservation ends with its cell.
  return reserved !== 0 && stateOf(words, reserved) === reserved ? NOTHING : want
}

/** Marks a cell as in use, before its fork is written or sent. */
export const openCell = (words: Int32Array, ref: number, entry: number, task: number, thief: number): void => {
  const cell = L.cellAt(ref)
  words[cell + L.CELL_CANCELLED] = words[cell + L.CELL_RAN] = 0
  words[cell + L.CELL_TASK] = task
  words[cell + L.CELL_THIEF] = thief
  words[cell + L.CELL_REF] = ref
  store(words, cell + L.CELL_JOB, entry)
  store(words, cell + L.CELL_STATE, ref)
  // Every owner hears of an idle thread at once. Without this hint they would all pack a fork, and all but one in vain.
  store(words, L.seatAt(thief) + L.RESERVED, ref)
}

/** Returns false if the thief no longer wants what it wanted. Otherwise the caller must `alert` it. */
export const offer = (words: Int32Array, thief: number, want: number, ref: number): boolean => {
  compareExchange(words, L.seatAt(thief) + L.RESERVED, ref, 0)
  let found: number
  do found = compareExchange(words, L.seatAt(thief) + L.WANT, want, ref)
  while (found === DECIDING && !hasSharedJob(words) && awaitDecision(words, thief))
  // It wants something else now, and an owner that has that may have passed it over as reserved.
  if (found !== want && found < NOTHING) tellOwners(words)
  return found === want
}

/** The spinner and the dozer look for an offer when they leave their role, so they may go without the bell. */
export const alert = (words: Int32Array, thief: number, canWait: boolean): void => {
  if (load(words, L.SPINNER) !== thief + 1 && !(canWait && load(words, L.DOZER) === thief + 1)) ring(words, thief)
}

/** Returns false if the thief has taken the fork. */
export const reclaim = (words: Int32Array, thief: number, want: number, ref: number): boolean => {
  if (compareExchange(words, L.seatAt(thief) + L.WANT, ref, want) !== ref) return false
  // Another owner may have passed the thief over while this offer stood.
  tellOwners(words)
  return true
}

export const stateOf = (words: Int32Array, ref: number): number => load(words, L.cellAt(ref) + L.CELL_STATE)

/** Gives the cell back to its owner, with the outcome already written or sent. */
export const closeCell = (words: Int32Array, ref: number, state: number): void => {
  // Pairs with `stateOf`, which a joiner calls after it has read its bell and before it sleeps.
  compareExchange(words, L.cellAt(ref) + L.CELL_STATE, ref, state)
  raiseAttention(words, L.ownerOf(ref))
  ring(words, L.ownerOf(ref))
}

export const cancelCell = (words: Int32Array, ref: number, thief: number): void => {
  store(words, L.cellAt(ref) + L.CELL_CANCELLED, 1)
  raiseAttention(words, thief)
  ring(words, thief)
}

export const isCancelled = (words: Int32Array, ref: number): boolean =>
  load(words, L.cellAt(ref) + L.CELL_CANCELLED) !== 0

export const isLive = (words: Int32Array, entry: number): boolean => load(words, L.slotAt(entry) + L.LIVE) === entry

/** Tells every thread that works on a job to stop. */
export const stopJob = (words: Int32Array, entry: number): void => {
  // Pairs with `isLive`, which a thread calls after it has written its `JOB` word and whenever it attends.
  compareExchange(words, L.slotAt(entry) + L.LIVE, entry, 0)
  for (let seat = 0; seat < words[L.SEATS_USED]; seat++) {
    if (load(words, L.seatAt(seat) + L.JOB) !== entry) continue
    raiseAttention(words, seat)
    ring(words, seat)
  }
}
