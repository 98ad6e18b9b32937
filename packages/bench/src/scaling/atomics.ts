/** Takes the place of core's `shm/atomics.ts` in a simulated worker: the same operations, in virtual time. */
import type * as Shipped from "../../../core/src/internal/shm/atomics.ts"
import type { Costs } from "./costs.ts"
import { ASLEEP, type Processor, SPINNING } from "./machine.ts"

/** Operations this close in time may be run out of order. Passing the baton for each would take many times longer. */
const LEAD_MILLIS = 0.001
/** A thread that reads one word between this many readings of the clock, and does nothing else, is spinning on it. */
const SPIN_READINGS = 3
/** It skips ahead to the next write of that word, but looks at the clock this often. */
const SPIN_STEP_MILLIS = 0.025
/** As in the shipped `awaitChange`. */
const GIVE_UP_MILLIS = 100

export interface Thread {
  readonly processor: Processor
  readonly costs: Costs
  /** Which of the measured delays follows a wait: that of an idle worker, or that of a joiner. */
  readonly step: () => "start" | "resume"
  /** Resolves from the thread's event loop, once the word has changed. */
  readonly listen: (at: number, expected: number) => Promise<string>
}

let thread: Thread
let lastLoaded = -1
let spin = { at: -1, readings: 0 }

export const attach = (to: Thread): void => {
  thread = to
  endSpin()
}

export const endSpin = (): void => {
  lastLoaded = -1
  spin.readings = 0
}

const access = (): void => {
  thread.processor.time += thread.costs.atomic
  thread.processor.keepWithin(LEAD_MILLIS)
}

export const now = (): number => {
  const { costs, processor } = thread
  processor.time += costs.clock
  if (lastLoaded >= 0 && lastLoaded === spin.at) spin.readings++
  else spin = { at: lastLoaded, readings: 1 }
  if (spin.readings >= SPIN_READINGS) processor.wait(SPINNING, spin.at, SPIN_STEP_MILLIS, costs.awake[thread.step()])
  lastLoaded = -1
  return processor.time
}

/** Gives what the word held. */
const update = (words: Int32Array, at: number, change: (held: number) => number): number => {
  access()
  endSpin()
  const held = words[at]
  words[at] = change(held)
  if (words[at] !== held) thread.processor.wake(SPINNING, at, 0)
  return held
}

export const peek: typeof Shipped.peek = (words, at) => words[at]

export const load: typeof Shipped.load = (words, at) => {
  access()
  return words[(lastLoaded = at)]
}

export const store: typeof Shipped.store = (words, at, value) => (exchange(words, at, value), value)
export const exchange: typeof Shipped.exchange = (words, at, value) => update(words, at, () => value)
export const compareExchange: typeof Shipped.compareExchange = (words, at, expected, value) =>
  update(words, at, (held) => (held === expected ? value : held))
export const add: typeof Shipped.add = (words, at, value) => update(words, at, (held) => held + value)
export const or: typeof Shipped.or = (words, at, bits) => update(words, at, (held) => held | bits)
export const and: typeof Shipped.and = (words, at, bits) => update(words, at, (held) => held & bits)

export const notify: typeof Shipped.notify = (_, at) => {
  const { costs, processor } = thread
  const systemCall = Math.max(0, costs.asleep.offerFork - costs.awake.offerFork)
  if (!processor.wake(ASLEEP, at, systemCall)) return 0
  processor.time += systemCall
  return 1
}

export const wait: typeof Shipped.wait = (words, at, expected, millis) => {
  access()
  endSpin()
  if (words[at] !== expected) return "not-equal"
  return thread.processor.wait(ASLEEP, at, millis, thread.costs.asleep[thread.step()]) ? "ok" : "timed-out"
}

export const waitAsync: typeof Shipped.waitAsync = (_, at, expected) => ({ value: thread.listen(at, expected) })

export const awaitChange: typeof Shipped.awaitChange = (words, at, from) => {
  if (load(words, at) === from) thread.processor.wait(SPINNING, at, GIVE_UP_MILLIS, 0)
  return load(words, at)
}
