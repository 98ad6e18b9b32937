import { kernel } from "@heddle/examples/tasks/kernel"
import { median } from "./harness.ts"

/** How many rounds of the kernel take this long on this machine. */
export const roundsFor = (millis: number): number => {
  const SAMPLE = 10_000_000
  const times = Array.from({ length: 9 }, (_, seed) => {
    const began = performance.now()
    return kernel(seed, SAMPLE) >= 0 ? performance.now() - began : NaN
  })
  return Math.round((SAMPLE * millis) / median(times))
}
