import { describe, expect, it } from "@effect/vitest"
import { WorkerPool } from "@heddle/core"
import { NodeWorkerPool } from "@heddle/node"
import { Effect } from "effect"
import * as T from "../pool/support.ts"
import tasks, { storage } from "./fixtures/tasks.ts"

class Pool extends WorkerPool.Service()("Pool", tasks) {}

const layerOf = (kind, options) =>
  kind === "inline"
    ? WorkerPool.layerInline(Pool, options)
    : NodeWorkerPool.layer(Pool, { ...options, isolation: kind })

describe.each([...T.isolations, "inline"])("%s", (kind) => {
  it.layer(layerOf(kind, { size: 1 }), { excludeTestServices: true })((it) => {
    it.effect.each(["swaps", "swapsInEffect", "swapsInPromise"])(
      "what %s enters in an AsyncLocalStorage reaches no other task, payload or caller",
      Effect.fnUntraced(function* (name) {
        const pool = yield* Pool
        const values = T.range(200)
        const found = [
          yield* Effect.forEach(values, (value) => pool.run[name](value)),
          yield* Effect.forEach(values, (value) => pool.run[name](value), { concurrency: 8 }),
          yield* pool.forEach[name](values),
          yield* Effect.andThen(pool.broadcast[name](1), pool.run[name](2)),
          storage.getStore()
        ]
        expect(new Set(found.flat())).toEqual(new Set([undefined]))
      })
    )

    it.effect("progress from a job that has ended does not take the place of the next job's", () =>
      Effect.gen(function* () {
        const pool = yield* Pool
        const reports = []
        yield* pool.run.leavesProgress(undefined, { onProgress: () => {} })
        yield* pool.run.advances(5, { onProgress: (progress) => reports.push(progress) })
        expect(reports).toEqual([{ done: 5, total: 5 }])
      })
    )
  })
})

it.live.each(T.isolations)("recycle.heapMb counts a %s's Buffers, and not the pool's own memory", (isolation) =>
  Effect.gen(function* () {
    const pool = yield* Pool
    const [first, second, third] = yield* Effect.forEach([0, 200, 0], (megabytes) => pool.run.retains(megabytes))
    expect(second).toBe(first)
    expect(third).not.toBe(first)
  }).pipe(Effect.provide(layerOf(isolation, { size: 1, recycle: { heapMb: 100 } })))
)
