/**
 * Runs ordinary code as a modelled thread, and stands in for `transport/atomics.ts`. To learn what a thread does next,
 * it is run from its start with the results that it has had so far, and unwound when it asks for one more.
 */
export type Read = (at: number) => number

export type Operation =
  /** Gives the word's old value, unless it is `blind`. Without `change` it is a load. */
  | {
      readonly kind: "access"
      readonly at: number
      readonly change?: (old: number) => number
      readonly blind?: true
    }
  | { readonly kind: "until"; readonly holds: (read: Read) => boolean }
  | { readonly kind: "choose"; readonly ways: number }
  | { readonly kind: "forget"; readonly label: string }
  | { readonly kind: "end" }

/** Addresses below 0 are the model's own. Writing one is part of the step before. */
export const deathOf = (thread: number): number => -1 - thread
let lastGhost = -16
export const ghost = (): number => --lastGhost

const UNWIND = Symbol("unwind")
let history: ReadonlyArray<number> = []
let position = 0
let next: Operation | undefined
let constantAt: (at: number) => number | undefined = () => undefined

export const nextOperation = (
  body: () => void,
  results: ReadonlyArray<number>,
  constants: typeof constantAt
): Operation => {
  ;[history, position, next, constantAt] = [results, 0, undefined, constants]
  try {
    body()
  } catch (thrown) {
    if (thrown !== UNWIND) throw thrown
  }
  return next ?? { kind: "end" }
}

const perform = (operation: Operation): number => {
  if (position < history.length) return history[position++]
  next ??= operation
  throw UNWIND
}

export const until = (holds: (read: Read) => boolean): void => void perform({ kind: "until", holds })
export const forever = (): void => until(() => false)
export const choose = (ways: number): number => perform({ kind: "choose", ways })
export const count = (at: number): void => void perform({ kind: "access", at, change: (old) => old + 1, blind: true })

/** Stops another thread wherever it is. */
export const kill = (thread: number): void => {
  until(() => true)
  count(deathOf(thread))
}

/** Declares that the thread's future depends on `state` alone, so that the histories that lead here are merged. */
export const forget = (state: () => unknown): void =>
  void perform({ kind: "forget", label: position < history.length ? "" : JSON.stringify(state()) })

const bases = new WeakMap<object, number>()
const addressOf = (words: Int32Array, at: number): number => (bases.get(words) ?? bases.get(words.buffer)!) + at

/** Atomic accesses to a real buffer go to the model's words from `base` on. */
export const mapBuffer = (buffer: SharedArrayBuffer, base: number): void => void bases.set(buffer, base)

const viewAt = (base: number): Int32Array => {
  const view: Int32Array = new Proxy({} as Int32Array, {
    get: (_, key) => (key === "subarray" ? (from: number) => viewAt(base + from) : load(view, Number(key))),
    set: (_, key, value) => (store(view, Number(key), value), true)
  })
  bases.set(view, base)
  return view
}

/** The control block. Plain reads and writes of it are steps too. */
export const words: Int32Array = viewAt(0)

const update = (words: Int32Array, at: number, change: (old: number) => number): number =>
  perform({ kind: "access", at: addressOf(words, at), change })

export const load = (words: Int32Array, at: number): number =>
  constantAt(addressOf(words, at)) ?? perform({ kind: "access", at: addressOf(words, at) })
export const peek = load
export const store = (words: Int32Array, at: number, value: number): number =>
  perform({ kind: "access", at: addressOf(words, at), change: () => value, blind: true })
export const exchange = (words: Int32Array, at: number, value: number): number => update(words, at, () => value)
export const compareExchange = (words: Int32Array, at: number, expected: number, value: number): number =>
  update(words, at, (old) => (old === expected ? value : old))
export const or = (words: Int32Array, at: number, bits: number): number => update(words, at, (old) => old | bits)
export const and = (words: Int32Array, at: number, bits: number): number => update(words, at, (old) => old & bits)
export const add = (words: Int32Array, at: number, value: number): number =>
  update(words, at, (old) => (old + value) | 0)

/** A sleeper can go on once its word has changed, so there is nothing left for this to do. */
export const notify = (): number => 0

/** A wait with a time limit may end at any moment. */
export const wait = (words: Int32Array, at: number, expected: number, millis: number): string => {
  if (millis === Infinity) until((read) => read(addressOf(words, at)) !== expected)
  return "ok"
}

/** Never gives up. */
export const awaitChange = (words: Int32Array, at: number, from: number): number => {
  until((read) => read(addressOf(words, at)) !== from)
  return ~from
}

/** The running thread's pending `waitAsync`, for its event loop to act on. */
export const listening = { at: 0, expected: 0, resume: (): void => {} }

export const waitAsync = (words: Int32Array, at: number, expected: number): { value: Promise<string> } => {
  const then = (resume: () => void): unknown => Object.assign(listening, { at: addressOf(words, at), expected, resume })
  // oxlint-disable-next-line unicorn/no-thenable -- `Promise.resolve` returns a real promise as it is, with this `then`.
  return { value: Object.assign(Promise.resolve("ok"), { then }) }
}
