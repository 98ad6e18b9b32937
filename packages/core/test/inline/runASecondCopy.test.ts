import { describe, expect, it, vi } from "@effect/vitest"
import { SharedTable, WorkerPool } from "@heddle/core"
import { Effect } from "effect"

vi.resetModules()
const second = await import("@heddle/core")
const { default: tasks } = await import("./secondCopyTasks.ts")

class Pool extends WorkerPool.Service()("Pool", tasks) {}
const use = (call) => Effect.provide(Pool.use(call), WorkerPool.layerInline(Pool))

describe("an inline pool whose task module has its own copy of Heddle, as a bundled one has", () => {
  it.live("gives a Map from groupBy", () =>
    Effect.gen(function* () {
      expect(second.SharedTable.from).not.toBe(SharedTable.from)
      expect(yield* use(({ run }) => run.parities(5))).toEqual(new Map().set(0, 3).set(1, 2))
    })
  )

  it.live("carries SharedTables both ways", () =>
    Effect.gen(function* () {
      const nested = yield* use(({ run }) => run.nest(SharedTable.from([["a", 1]])))
      expect([SharedTable.isSharedTable(nested), nested.get("inner").get("a")]).toEqual([true, 1])
    })
  )

  it.live("stops a loop at a deadline that its task has set", () =>
    Effect.gen(function* () {
      expect(yield* use(({ run }) => run.giveUp())).toBe("gave up")
    })
  )
})
