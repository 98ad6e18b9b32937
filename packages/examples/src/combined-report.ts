/** Combines two Futures. When one fails there is no report, and the other's value can still be read. */
import { Executor, Future } from "@heddle/core"
import { Console, Effect } from "effect"

class Reports extends Executor.Service<Reports>()("Reports") {}

const total = (values: ReadonlyArray<number>): Effect.Effect<number> =>
  Effect.sync(() => values.reduce((a, b) => a + b, 0))
const format = (score: number, orders: number): string => `score ${score}, orders ${orders}`

const program = Effect.gen(function* () {
  const reports = yield* Reports
  const score = yield* reports.submit(total([10, 20, 30, 40]))
  const orders = yield* reports.submit(total([1000, 2000, 3000]))
  yield* Console.log(yield* Future.thenCombine(score, orders, format))

  const broken = yield* reports.submit(Effect.fail("the order service is down"))
  yield* Console.log(
    yield* Future.thenCombine(score, broken, format).pipe(Future.exceptionally((error) => `no report: ${error}`))
  )
  yield* Console.log(`the score is still ${yield* score}`)
})

await program.pipe(Effect.scoped, Effect.provide(Executor.layer(Reports, { size: 2 })), Effect.runPromise)
