import { describe, expect, it } from "vitest"
import { ForkBatcher } from "../src/internal/task/stealPolicy.ts"

/** Lends that take 1 each, with `gap` between them. Gives the time at the end. */
const offerFork = (batcher, count, gap, workerSlots) => {
  for (let i = 0; i < count; i++) batcher.offered(i * (1 + gap), i * (1 + gap) + 1, workerSlots)
  return (count - 1) * (1 + gap) + 1
}

describe("an owner that offers each fork as it makes it", () => {
  it("keeps its forks once offering is most of what it does, for as long as that took or until it joins", () => {
    const batcher = new ForkBatcher()
    const time = offerFork(batcher, 80, 0, 64)
    expect([time, time + 79, time + 80].map((now) => batcher.holds(now))).toEqual([true, true, false])
    expect([batcher.end(), batcher.holds(time), batcher.end()]).toEqual([true, false, false])
  })

  it("goes on offering while some thread has yet to get a fork, or if forks are slow to come", () => {
    const [first, slow] = [new ForkBatcher(), new ForkBatcher()]
    expect(first.holds(offerFork(first, 63, 0, 64))).toBe(false)
    expect(slow.holds(offerFork(slow, 80, 2, 64))).toBe(false)
  })
})
