/** Four heavy requests and one light one: first all on one pool, and then with a pool of its own for the light one. */
import { WorkerPool } from "@heddle/core"
import { NodeWorkerPool } from "@heddle/node"
import { Console, Duration, Effect, Layer } from "effect"
import tasks from "./tasks/demo.ts"

class Reports extends WorkerPool.Service<Reports>()("Reports", tasks) {}
class Lookups extends WorkerPool.Service<Lookups>()("Lookups", tasks) {}

const serve = Effect.fn(function* (label: string, lookups: Lookups["Service"]) {
  const reports = yield* Reports
  const heavy = yield* Effect.forEach([1, 2, 3, 4], () => reports.submit.checksum(1_000_000))
  const [waited, score] = yield* Effect.timed(lookups.run.score([1, 2, 3, 4, 5]))
  const sums = new Set(yield* Effect.all(heavy))
  yield* Console.log(
    `${label}: the lookup gave ${score} after ${Math.round(Duration.toMillis(waited))} ms, and each report ${[...sums]}`
  )
}, Effect.scoped)

const program = Effect.gen(function* () {
  yield* serve("shared pool", yield* Reports)
  yield* serve("dedicated pool", yield* Lookups)
})

const PoolsLive = Layer.merge(NodeWorkerPool.layer(Reports, { size: 2 }), NodeWorkerPool.layer(Lookups, { size: 1 }))
await program.pipe(Effect.provide(PoolsLive), Effect.runPromise)
