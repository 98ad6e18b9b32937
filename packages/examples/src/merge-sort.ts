/** Sorts two million doubles in place. They are in shared memory, so no thread copies them. */
import { WorkerPool } from "@heddle/core"
import { NodeWorkerPool } from "@heddle/node"
import { Console, Duration, Effect } from "effect"
import { SharedMemory } from "effect/workers"
import tasks from "./tasks/sort.ts"

class Sorter extends WorkerPool.Service<Sorter>()("Sorter", tasks) {}
const COUNT = 2_000_000

const program = Effect.gen(function* () {
  const sorter = yield* Sorter
  const values = SharedMemory.make(Float64Array, COUNT)
  for (let i = 0; i < COUNT; i++) values[i] = Math.random()
  const expected = values.toSorted()
  const [time] = yield* Effect.timed(
    sorter.run.mergeSort({ values, spare: SharedMemory.make(Float64Array, COUNT), low: 0, high: COUNT })
  )
  const verdict = values.every((value, i) => value === expected[i]) ? "sorted" : "NOT sorted"
  yield* Console.log(
    `${COUNT} doubles ${verdict} in ${Math.round(Duration.toMillis(time))} ms, with ${(yield* sorter.stats).steals} steals`
  )
})

await program.pipe(Effect.provide(NodeWorkerPool.layer(Sorter)), Effect.runPromise)
