import { kernel } from "@heddle/examples/tasks/kernel"
import * as A from "./algorithms.ts"

/** The plain sequential form of each case. It is the baseline, and the source of the right answer. */
export const sequential = {
  fib: () => A.fib(35),
  queens: () => A.queens(0, 0, 0),
  tree: () => A.countNodes(...A.ROOT),
  integral: () => A.integrate(A.WHOLE),
  even: () => evenSum(1_000_000),
  skewed: () => skewedSum(1_000_000),
  trivial: () => trivialSum(50_000_000),
  flat: () => leafSum(A.LEAVES),
  leaves: () => leafSum(A.LEAVES)
}

const evenSum = (n: number): number => {
  let sum = 0
  for (let i = 0; i < n; i++) sum += kernel(i)
  return sum
}

const skewedSum = (n: number): number => {
  let sum = 0
  for (let i = 0; i < n; i++) sum += kernel(i, A.skewedRounds(i))
  return sum
}

const trivialSum = (n: number): number => {
  let sum = 0
  for (let i = 0; i < n; i++) if (((i * 3) & 1) === 0) sum += i * 3
  return sum
}

const leafSum = (n: number): number => {
  let sum = 0
  for (let i = 0; i < n; i++) sum += kernel(i, A.LEAF_ROUNDS)
  return sum
}

/** Sums of doubles differ in their last digits with the order of addition. */
export const isAnswer = (name: keyof typeof sequential): ((value: number) => boolean) => {
  let answer: number | undefined
  return (value) => Math.abs(value - (answer ??= sequential[name]())) < 1e-6
}
