/** A pool fills in the JDK's order: core workers, then the queue, then extra workers, and then it rejects. */
import { Executor } from "@heddle/core"
import { Console, Effect, Latch } from "effect"

class Pool extends Executor.Service<Pool>()("Pool") {}

const program = Effect.gen(function* () {
  const pool = yield* Pool
  const gate = yield* Latch.make()
  for (let task = 1; task <= 7; task++) {
    const outcome = yield* pool.execute(gate.await).pipe(
      Effect.as("accepted"),
      Effect.catchTag("Rejected", (error) => Effect.succeed(`rejected as ${error.reason}`))
    )
    const { queued, workers } = yield* pool.stats
    yield* Console.log(`task ${task}: ${workers} workers, ${queued} queued, ${outcome}`)
  }
  yield* gate.open
})

await program.pipe(Effect.provide(Executor.layer(Pool, { size: { core: 2, max: 4 }, queue: 2 })), Effect.runPromise)
