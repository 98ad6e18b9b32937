import { describe, expect, it } from "vitest"
import { Hoard } from "../src/internal/forkjoin/policy.ts"

/** Lends that take 1 each, with `gap` between them. Gives the time at the end. */
const lend = (hoard, count, gap, seats) => {
  for (let i = 0; i < count; i++) hoard.lent(i * (1 + gap), i * (1 + gap) + 1, seats)
  return (count - 1) * (1 + gap) + 1
}

describe("an owner that lends each fork as it makes it", () => {
  it("keeps its forks once lending is most of what it does, for as long as that took or until it joins", () => {
    const hoard = new Hoard()
    const time = lend(hoard, 80, 0, 64)
    expect([time, time + 79, time + 80].map((now) => hoard.holds(now))).toEqual([true, true, false])
    expect([hoard.end(), hoard.holds(time), hoard.end()]).toEqual([true, false, false])
  })

  it("goes on lending while some thread has yet to get a fork, or if forks are slow to come", () => {
    const [first, slow] = [new Hoard(), new Hoard()]
    expect(first.holds(lend(first, 63, 0, 64))).toBe(false)
    expect(slow.holds(lend(slow, 80, 2, 64))).toBe(false)
  })
})
