import type { Effect, Scope } from "effect"

/** Makes what one side needs, and gives the function that does the operation at a size and returns a checksum. */
export type Side = Effect.Effect<(size: number) => Effect.Effect<number, unknown, Scope.Scope>, unknown, Scope.Scope>

/** A public operation beside what a user would otherwise have. Each runs at `size` and at ten times that. */
export interface Operation {
  readonly size: number
  readonly against: string
  readonly sides: readonly [heddle: Side, other: Side]
  readonly checksum: (size: number) => number
}

export const upTo = (size: number): Array<number> => Array.from({ length: size }, (_, i) => i)

export const total = (values: Iterable<number>): number => {
  let sum = 0
  for (const value of values) sum += value
  return sum
}

/** The sum of `upTo(size)` with 1 added to each. */
export const triangle = (size: number): number => (size * (size + 1)) / 2
