import { expect, it } from "@effect/vitest"
import { WorkerPool } from "@heddle/core"
import { NodeWorkerPool } from "@heddle/node"
import { Effect } from "effect"
import tasks, { Refused } from "./throwingTasks.ts"

class Pool extends WorkerPool.Service()("Pool", tasks) {}

for (const [name, layer] of Object.entries({ threads: NodeWorkerPool.layer, inline: WorkerPool.layerInline }))
  it.live(`a declared error that is thrown is encoded once: ${name}`, () =>
    Effect.gen(function* () {
      const { run } = yield* Pool
      for (const task of [run.throws, run.rejects]) {
        const error = yield* Effect.flip(task(7))
        expect([error instanceof Refused, error.code, yield* run.encodings()]).toEqual([true, 7, 1])
      }
    }).pipe(Effect.provide(layer(Pool, { size: 1 })))
  )
