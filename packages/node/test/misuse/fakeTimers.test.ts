import { afterEach, expect, it, vi } from "@effect/vitest"
import { Effect } from "effect"
import { join } from "node:path"
import { startNode } from "../../../../test/programs.ts"

const kinds = ["executor", "thread", "process", "inline", "cluster"]
const realHrtime = process.hrtime

afterEach(() => void vi.useRealTimers())

it.each(kinds)("a pool of kind %s works under Vitest's fake timers, installed before or after it", async (kind) => {
  // The first case loads Heddle under the fakes.
  vi.useFakeTimers()
  const { start } = await import("./fixtures/exercise.ts")
  const before = await start(kind)
  await before.use()
  vi.useRealTimers()
  await before.use()
  await before.close()

  const after = await start(kind)
  vi.useFakeTimers()
  await after.use()
  await after.close()
})

it("the host tells the time that workers do, even if it was loaded under fake timers", async () => {
  vi.useFakeTimers()
  const { makeRuntime } = await import("../../src/internal/runtime.ts")
  const before = Number(realHrtime.bigint()) / 1e6
  // Under the fake, time would begin at 0.
  expect(makeRuntime().now()).toBeGreaterThan(before / 2)
})

it.live("pools work under the mock timers of node:test, which neither end the process early nor hold it", () =>
  Effect.gen(function* () {
    const program = yield* startNode([join(import.meta.dirname, "fixtures/fakeFirst.ts"), ...kinds])
    expect([yield* program.exit, program.output]).toEqual([0, expect.stringContaining("done")])
  })
)
