import { expect, it, vi } from "vitest"

/** Builds an executor under an Effect whose fibers `change` has altered. */
const build = async (change) => {
  vi.resetModules()
  const { Effect } = await import("effect")
  const { Executor } = await import("@heddle/core")
  const prototype = Object.getPrototypeOf(Effect.runFork(Effect.void))
  const field = change(prototype)
  const result = await Executor.make("Db", { size: 1 }).pipe(Effect.scoped, Effect.result, Effect.runPromise)
  delete prototype[field]
  return result
}

it("starts under the Effect that is installed", async () => {
  expect((await build(() => "nothing"))._tag).toBe("Success")
})

it("names a field that Effect no longer sets", async () => {
  const { failure } = await build((prototype) => {
    Object.defineProperty(prototype, "supervisor", { configurable: true, get: () => undefined, set: () => {} })
    return "supervisor"
  })
  expect(failure._tag).toBe("InvalidConfig")
  expect(failure.message).toContain("has changed: a fiber's supervisor. Install effect@4.2")
})
