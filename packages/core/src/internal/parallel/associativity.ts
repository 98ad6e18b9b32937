/**
 * Chunks are combined in a tree, so a function that is not associative gives nonsense. This catches the plain cases.
 */

export type Combine = (left: any, right: any) => unknown

/** Rounding stays far below this share of the numbers involved, even in single precision. */
const TOLERANCE = 1e-6
/** Longer strings and integers would make the check cost as much as the work. */
const LONGEST = 256
const LARGEST = 1n << 256n

const isCheap = (value: unknown): boolean =>
  typeof value === "string"
    ? value.length <= LONGEST
    : typeof value === "number" || (typeof value === "bigint" && value < LARGEST && value > -LARGEST)

const differ = (x: unknown, y: unknown, operands: ReadonlyArray<unknown>): boolean => {
  if (typeof x !== "number" || typeof y !== "number") return x !== y && (typeof x !== "object" || typeof y !== "object")
  // False if anything is NaN or has overflowed.
  return Math.abs(x - y) > TOLERANCE * Math.max(...[x, y, ...(operands as Array<number>)].map(Math.abs))
}

const checkTriple = (end: string, f: Combine, a: unknown, b: unknown, c: unknown): void => {
  const [leftFirst, rightFirst] = [f(f(a, b), c), f(a, f(b, c))]
  if (leftFirst === rightFirst || !differ(leftFirst, rightFirst, [a, b, c])) return
  const [x, y, z, left, right] = [a, b, c, leftFirst, rightFirst].map((value) =>
    typeof value === "string" ? JSON.stringify(value) : String(value)
  )
  throw new TypeError(
    `The function given to ${end} is not associative: f(f(${x}, ${y}), ${z}) is ${left}, and f(${x}, f(${y}, ${z})) is ` +
      `${right}. It has to combine two partial results. To add an element to a total, use fold, or map first`
  )
}

/** Throws if `f` shows itself not to be associative on two values that it is about to combine. */
export const checkAssociative = (end: string, f: Combine, left: unknown, right: unknown, initial?: unknown): void => {
  if (typeof left !== typeof right || !isCheap(left) || !isCheap(right)) return
  checkTriple(end, f, left, right, right)
  if (typeof initial === typeof left && isCheap(initial)) checkTriple(end, f, initial, left, right)
}
