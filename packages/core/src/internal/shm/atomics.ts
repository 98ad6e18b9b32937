/** Every access to a word that two threads race on goes through here, so that a model checker can take its place. */
type Words = Int32Array

/** A read that may be stale, for hints. Every decision that must be right is confirmed with one of the others. */
export const peek = (words: Words, at: number): number => words[at]
export const load: (words: Words, at: number) => number = Atomics.load
export const store: (words: Words, at: number, value: number) => number = Atomics.store
export const exchange: (words: Words, at: number, value: number) => number = Atomics.exchange
export const compareExchange: (words: Words, at: number, expected: number, value: number) => number =
  Atomics.compareExchange
export const add: (words: Words, at: number, value: number) => number = Atomics.add
export const or: (words: Words, at: number, bits: number) => number = Atomics.or
export const and: (words: Words, at: number, bits: number) => number = Atomics.and
export const notify: (words: Words, at: number) => number = Atomics.notify
export const wait: (words: Words, at: number, expected: number, millis: number) => string = Atomics.wait
export const waitAsync: (
  words: Words,
  at: number,
  expected: number,
  millis?: number
) => { value: Promise<string> | string } = Atomics.waitAsync

const SPINS = 500
const NAP_MILLIS = 0.05
const MAX_NAPS = 1000

/** Waits for a word that is about to change, and that nobody will `notify`. Gives up after about 0.1 s. */
export const awaitChange = (words: Words, at: number, from: number): number => {
  for (let spins = 0; spins < SPINS && load(words, at) === from; spins++);
  // The writer may be waiting for this very processor.
  for (let naps = 0; naps < MAX_NAPS && wait(words, at, from, NAP_MILLIS) === "timed-out"; naps++);
  return load(words, at)
}
