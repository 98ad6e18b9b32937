/** The sequential code of each workload. The parallel forms call it below their cutoffs. ForkJoinBench.java mirrors it. */
import { merge } from "@heddle/examples/tasks/merge"

export const fib = (n: number): number => (n < 2 ? n : fib(n - 1) + fib(n - 2))

/** The columns and the two diagonals that are attacked, as bits. */
export type Board = readonly [columns: number, left: number, right: number]
const ALL_COLUMNS = 2 ** 13 - 1

export const queens = (columns: number, left: number, right: number): number => {
  if (columns === ALL_COLUMNS) return 1
  let ways = 0
  for (let free = ALL_COLUMNS & ~(columns | left | right); free !== 0; free &= free - 1) {
    const bit = free & -free
    ways += queens(columns | bit, (left | bit) << 1, (right | bit) >> 1)
  }
  return ways
}

export const nextBoards = ([columns, left, right]: Board): Array<Board> => {
  const boards: Array<Board> = []
  for (let free = ALL_COLUMNS & ~(columns | left | right); free !== 0; free &= free - 1) {
    const bit = free & -free
    boards.push([columns | bit, (left | bit) << 1, (right | bit) >> 1])
  }
  return boards
}

export type Node = readonly [id: number, depth: number]
export const ROOT: Node = [6, 15]

const childOf = (id: number, index: number): number => {
  const mixed = Math.imul(id ^ (id >>> 15), 0x2c1b3c6d) + Math.imul(index + 1, 0x297a2d39)
  return (mixed ^ (mixed >>> 13)) & 0x3fffffff
}

/** A node has 0 to 6 children, so subtrees differ in size by orders of magnitude. */
export const countNodes = (id: number, depth: number): number => {
  let nodes = 1
  for (let i = depth === 0 ? 0 : id % 7; i > 0; i--) nodes += countNodes(childOf(id, i), depth - 1)
  return nodes
}

export const children = ([id, depth]: Node): Array<Node> =>
  Array.from({ length: id % 7 }, (_, i) => [childOf(id, i + 1), depth - 1])

export type Interval = readonly [from: number, to: number]
export const WHOLE: Interval = [1e-4, 1]

const area = (a: number, fa: number, b: number, fb: number): number => {
  const m = (a + b) / 2
  const fm = Math.sin(1 / m)
  const halves = ((fa + 2 * fm + fb) * (b - a)) / 4
  return Math.abs(halves - ((fa + fb) * (b - a)) / 2) < 1e-15 ? halves : area(a, fa, m, fm) + area(m, fm, b, fb)
}

/** The integral of sin(1/x), most of whose work is near 0. */
export const integrate = ([a, b]: Interval): number => area(a, Math.sin(1 / a), b, Math.sin(1 / b))

export const halves = ([a, b]: Interval): [Interval, Interval] => [
  [a, (a + b) / 2],
  [(a + b) / 2, b]
]

export const sort = (values: Float64Array, spare: Float64Array, low: number, high: number): void => {
  if (high - low <= 8192) return void values.subarray(low, high).sort()
  const middle = (low + high) >>> 1
  sort(values, spare, low, middle)
  sort(values, spare, middle, high)
  merge(values, spare, low, middle, high)
}

/** The last tenth of the elements has nine tenths of the work. */
export const skewedRounds = (i: number): number => (i < 900_000 ? 22 : 1800)

/** About 100 µs of the kernel. */
export const LEAF_ROUNDS = 66_000
export const LEAVES = 2048
