/** 100,000 tasks wait at once, as virtual threads would, and never more than 10 of them hold a connection. */
import { Executor } from "@heddle/core"
import { Console, Effect, Latch } from "effect"

class Db extends Executor.Service<Db>()("Db") {}
const TASKS = 100_000

let open = 0
let mostOpen = 0
const connection = Effect.acquireRelease(
  Effect.sync(() => (mostOpen = Math.max(mostOpen, ++open))),
  () => Effect.sync(() => open--)
)

const program = Effect.gen(function* () {
  const db = yield* Db
  const gate = yield* Latch.make()
  const futures = yield* Effect.forEach(Array.from({ length: TASKS }), (_, row) =>
    db.submit(connection.pipe(Effect.andThen(gate.await), Effect.as(row)))
  )
  const { queued, running } = yield* db.stats
  yield* Console.log(`${running} running, ${queued} waiting`)
  yield* gate.open
  const rows = yield* Effect.all(futures)
  yield* Console.log(`${new Set(rows).size} rows read, with at most ${mostOpen} connections open`)
})

await program.pipe(
  Effect.scoped,
  Effect.provide(Executor.layer(Db, Executor.perTask({ limit: 10, queue: TASKS }))),
  Effect.runPromise
)
