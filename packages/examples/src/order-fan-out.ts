/** Tells four systems about an order at once. One fails and one is too slow, and the other answers are kept. */
import { Executor, Future } from "@heddle/core"
import { Cause, Console, Data, Effect, Exit } from "effect"

class Systems extends Executor.Service<Systems>()("Systems") {}
class Closed extends Data.TaggedError("Closed")<{ readonly message: string }> {}

const program = Effect.gen(function* () {
  const systems = yield* Systems
  const outcomes = yield* Future.allSettled(
    {
      shipping: systems.run(Effect.succeed("notified")),
      accounting: systems.run(Effect.fail(new Closed({ message: "the ledger is closed" }))),
      inventory: systems.run(Effect.succeed("reserved")),
      loyalty: systems.run(Effect.delay(Effect.succeed("credited"), "1 minute"))
    },
    { timeout: "200 millis" }
  )
  for (const [system, outcome] of Object.entries<Exit.Exit<string, unknown>>(outcomes)) {
    yield* Console.log(`${system}: ${Exit.isSuccess(outcome) ? outcome.value : Cause.squash(outcome.cause)}`)
  }
})

await program.pipe(Effect.provide(Executor.layer(Systems, { size: 4 })), Effect.runPromise)
