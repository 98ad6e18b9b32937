/** Asks every provider and takes the lowest quote. If none answers, the failure keeps each provider's cause. */
import { AllFailed, Executor } from "@heddle/core"
import { Console, Effect, Exit } from "effect"

class Providers extends Executor.Service<Providers>()("Providers") {}

const bestPrice = Effect.fn(function* (quotes: ReadonlyArray<Effect.Effect<number, string>>) {
  const outcomes = yield* (yield* Providers).invokeAll(quotes, { timeout: "1 second" })
  const prices = outcomes.filter(Exit.isSuccess).map((outcome) => outcome.value)
  if (prices.length > 0) return Math.min(...prices)
  return yield* new AllFailed({ causes: outcomes.filter(Exit.isFailure).map((outcome) => outcome.cause) })
})

const program = Effect.gen(function* () {
  yield* Console.log(`both answer: ${yield* bestPrice([Effect.succeed(120), Effect.succeed(90)])}`)
  yield* Console.log(`one fails: ${yield* bestPrice([Effect.succeed(120), Effect.fail("sold out")])}`)
  const failure = yield* Effect.flip(bestPrice([Effect.fail("offline"), Effect.fail("sold out")]))
  yield* Console.log(`both fail: ${failure.errors.join(", ")}`)
})

await program.pipe(Effect.provide(Executor.layer(Providers, { size: 2 })), Effect.runPromise)
