/**
 * The lists of keys that this thread has written, each with its bytes, so that writing one again is a copy. A value
 * still spells out each of its shapes once, because any thread may be the one to read it.
 */

export const MAX_SHAPE_KEYS = 128
export const MAX_SHAPE_KEY_LENGTH = 64
/** When the tree has this many, it starts again. */
const MAX_BRANCHES = 1 << 14
/** Objects whose keys never recur must not each pay for a shape. After the first few, one miss in this many does. */
const MISSES_FOR_A_SHAPE = 32
const MAX_CREDIT = 256 * MISSES_FOR_A_SHAPE

export interface Shape {
  /** A hash, a count, and that many words of keys. A key is a byte of its length plus one, then its characters. */
  readonly words: ReadonlyArray<number>
  /** The value in which it was last spelled out, and its number there. */
  numbering: number
  number: number
}

/** The shapes that begin with the same keys. */
class Branch {
  shape: Shape | undefined = undefined
  /** The way that was last taken from here, which spares a lookup. */
  lastKey: string = ""
  last: Branch | undefined = undefined
  others: Map<string, Branch> | undefined = undefined
}

let root = new Branch()
let branches = 0
let credit = MAX_CREDIT
let numberings = 0

/** A mark that no other value on this thread has. */
export const newNumbering = (): number => ++numberings

const wordsOf = (keys: ReadonlyArray<string>): Array<number> | undefined => {
  const words = [0, 0]
  let size = 8
  const add = (byte: number): void => {
    words[size >> 2] |= byte << (8 * (size & 3))
    size++
  }
  for (const key of keys) {
    if (key.length > MAX_SHAPE_KEY_LENGTH) return undefined
    add(key.length + 1)
    for (let i = 0; i < key.length; i++) {
      if (key.charCodeAt(i) > 255) return undefined
      add(key.charCodeAt(i))
    }
  }
  words[1] = words.length - 2
  words[0] = words.reduce((hash, word) => Math.imul(hash ^ (hash >>> 15) ^ word, 0x9e3779b1), 0) >>> 2
  return words
}

const learn = (keys: ReadonlyArray<string>): Shape | undefined => {
  if (++credit < MISSES_FOR_A_SHAPE) return undefined
  credit -= MISSES_FOR_A_SHAPE
  const words = wordsOf(keys)
  if (words === undefined) return undefined
  if (branches > MAX_BRANCHES) {
    root = new Branch()
    branches = 0
  }
  let branch = root
  for (const key of keys) {
    let next = branch.lastKey === key ? branch.last : branch.others?.get(key)
    if (next === undefined) {
      next = new Branch()
      branches++
      if (branch.last !== undefined) (branch.others ??= new Map([[branch.lastKey, branch.last]])).set(key, next)
    }
    branch.lastKey = key
    branch = branch.last = next
  }
  return (branch.shape = { words, numbering: 0, number: 0 })
}

/** Gives nothing for keys that are too many, too long, beyond Latin-1, or not yet worth remembering. */
export const shapeOf = (keys: ReadonlyArray<string>): Shape | undefined => {
  if (keys.length > MAX_SHAPE_KEYS) return undefined
  let branch = root
  for (let i = 0; i < keys.length; i++) {
    const key = keys[i]
    if (branch.lastKey !== key || branch.last === undefined) {
      const next = branch.others?.get(key)
      if (next === undefined) return learn(keys)
      branch.lastKey = key
      branch.last = next
    }
    branch = branch.last
  }
  return branch.shape ?? learn(keys)
}
