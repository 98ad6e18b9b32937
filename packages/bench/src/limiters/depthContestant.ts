/** What one more task costs with a standing queue of a given depth, which stays the same while it is measured. */
import { Executor, Future } from "@heddle/core"
import { Effect, Latch, Scope } from "effect"
import { check, type Sample, serve } from "../harness.ts"

const depth = Number(process.argv[2])
const BATCH = 500
const BATCHES = 40
const scope = Scope.makeUnsafe()
const run = <A>(effect: Effect.Effect<A, unknown, Scope.Scope>): Promise<A> =>
  Effect.runPromise(Scope.provide(effect, scope))

const { executor } = await run(Executor.make("Bench", { size: 1, queue: "unbounded" }))
let permits = 0
const stalled = Latch.makeUnsafe()
const resumed = Latch.makeUnsafe()
const task: Effect.Effect<void> = Effect.suspend(() =>
  permits-- > 0
    ? Effect.void
    : Effect.andThen(
        stalled.open,
        Effect.andThen(
          resumed.await,
          Effect.sync(() => void permits--)
        )
      )
)
const submit = (count: number) =>
  Effect.forEach(new Array<undefined>(count).fill(undefined), () => executor.submit(task))
const complete = Effect.suspend(() => {
  permits = BATCH
  return Effect.all([stalled.close, resumed.release, stalled.await])
})
await run(submit(depth + 1))

/** Microseconds a task for one of the three steps. */
const measure = (step: "submit" | "cancel" | "complete") => (): Promise<Sample> =>
  run(
    Effect.gen(function* () {
      const spent = { submit: 0, cancel: 0, complete: 0 }
      for (let batch = 0; batch < BATCHES; batch++) {
        const began = performance.now()
        const futures = yield* submit(BATCH)
        const submitted = performance.now()
        yield* step === "cancel" ? Effect.forEach(futures, Future.cancel) : complete
        spent.submit += submitted - began
        spent[step === "cancel" ? "cancel" : "complete"] += performance.now() - submitted
      }
      check((yield* executor.stats).queued === depth, "the queue's depth")
      return { value: (spent[step] * 1000) / (BATCH * BATCHES) }
    })
  )

await serve({ submit: measure("submit"), cancel: measure("cancel"), complete: measure("complete") })
