/** How idle workers fall asleep and are woken. See README.md in this folder for why no wake-up is lost. */
import { add, and, compareExchange, load, notify, or, store, wait, waitAsync } from "./atomics.ts"
import { ASLEEP, BELL, DOZER, seatAt, SEATS_USED, SPINNER } from "./layout.ts"

export const setBit = (words: Int32Array, mask: number, seat: number): void =>
  void or(words, mask + (seat >> 5), 1 << seat)

/** Returns whether the bit was set. */
export const clearBit = (words: Int32Array, mask: number, seat: number): boolean =>
  (and(words, mask + (seat >> 5), ~(1 << seat)) & (1 << seat)) !== 0

/** The first seat from `from` on whose bit is set, or -1. */
export const nextBit = (words: Int32Array, mask: number, from: number): number => {
  for (let base = from & ~31, seats = words[SEATS_USED]; base < seats; base += 32) {
    const bits = load(words, mask + (base >> 5)) & (base < from ? -1 << from : -1)
    if (bits !== 0) return base + 31 - Math.clz32(bits & -bits)
  }
  return -1
}

export const ring = (words: Int32Array, seat: number): void => {
  // Pairs with the comparison that `wait` and `waitAsync` make before they sleep.
  add(words, seatAt(seat) + BELL, 1)
  notify(words, seatAt(seat) + BELL)
}

export const bell = (words: Int32Array, seat: number): number => load(words, seatAt(seat) + BELL)

/** Blocks until the bell has rung since it read `rung`, or the time is up. */
export const awaitBell = (words: Int32Array, seat: number, rung: number, millis: number): void =>
  void wait(words, seatAt(seat) + BELL, rung, millis)

/** Calls `listener` from the event loop after every ring. It listens again first, so no ring falls in between. */
export const listen = (words: Int32Array, seat: number, listener: () => void): void => {
  const rung = waitAsync(words, seatAt(seat) + BELL, bell(words, seat)).value
  void Promise.resolve(rung).then(() => {
    listen(words, seat, listener)
    listener()
  })
}

/**
 * Sees to it that an idle worker, if there is one, looks at the shared lanes. Call it after publishing, and after
 * leaving the idle state with jobs still queued. A job that `canWait` is left to the dozer, which saves a system call.
 */
export const wakeOne = (words: Int32Array, canWait: boolean): void => {
  if (load(words, SPINNER) !== 0 || (canWait && load(words, DOZER) !== 0)) return
  for (let seat = nextBit(words, ASLEEP, 0); seat >= 0; seat = nextBit(words, ASLEEP, seat + 1)) {
    if (clearBit(words, ASLEEP, seat)) return ring(words, seat)
  }
}

/** Takes the role of `SPINNER` or `DOZER` if it is vacant. */
export const takeRole = (words: Int32Array, role: number, seat: number): boolean =>
  compareExchange(words, role, 0, seat + 1) === 0

export const leaveRole = (words: Int32Array, role: number, seat: number): void =>
  void compareExchange(words, role, seat + 1, 0)

/** Announces that the worker is going to sleep. Returns false, with the announcement undone, if it must not. */
export const fallAsleep = (words: Int32Array, seat: number, hasWork: () => boolean): boolean => {
  // Pairs with the load in `wakeOne`: either that sees this bit, or the check below sees the job.
  setBit(words, ASLEEP, seat)
  if (!hasWork()) return true
  wakeUp(words, seat)
  return false
}

export const wakeUp = (words: Int32Array, seat: number): void => void clearBit(words, ASLEEP, seat)

/** Jobs are left to the dozer only while another worker is awake to run them sooner. Call it before a long sleep. */
export const dismissDozer = (words: Int32Array): void => void store(words, DOZER, 0)
