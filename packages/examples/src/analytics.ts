/** A pool of its own for analytics, so that this work can neither starve another feature nor be starved by it. */
import { Future, WorkerPool } from "@heddle/core"
import { NodeWorkerPool } from "@heddle/node"
import { Console, Effect } from "effect"
import tasks from "./tasks/analytics.ts"

class Analytics extends WorkerPool.Service<Analytics>()("Analytics", tasks) {}

const program = Effect.gen(function* () {
  const analytics = yield* Analytics
  yield* Console.log(
    `the score of 1..5 is ${yield* Future.orTimeout(analytics.run.score([1, 2, 3, 4, 5]), "10 seconds")}`
  )
})

await program.pipe(Effect.provide(NodeWorkerPool.layer(Analytics, { size: 2 })), Effect.runPromise)
