import { expect, it } from "@effect/vitest"
import { Effect, Latch } from "effect"
import { readFileSync } from "node:fs"
import { gunzipSync } from "node:zlib"
import { impatient, logsOf, quiesce, start } from "./harness.ts"

const cases = gunzipSync(readFileSync(new URL("fixtures/admission.jsonl.gz", import.meta.url)))
  .toString()
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line))

const policies = { abort: "reject", discard: "reject", discardOldest: "dropOldest", callerRuns: "callerRuns" }

it("has every recorded case", () => expect(cases).toHaveLength(150))

it.effect.each(cases)("admits as ThreadPoolExecutor does: $id", ({ config, steps }) =>
  Effect.gen(function* () {
    let { core, max } = config
    // A max that an unbounded queue makes unreachable is refused, so the one that the JDK can reach stands in for it.
    const size = () => ({ core, max: config.queue === "unbounded" ? Math.max(core, 1) : max })
    const owner = yield* impatient({
      size: size(),
      queue: config.queue,
      whenFull: policies[config.policy]
    })
    const running = new Map()
    const unstarted = new Set()
    let dropped = []
    let callerRan = []

    const submit = (id) =>
      Effect.gen(function* () {
        const caller = yield* Effect.fiberId
        unstarted.add(id)
        const task = Effect.flatMap(Effect.fiberId, (fiber) => {
          unstarted.delete(id)
          if (fiber === caller) return Effect.sync(() => callerRan.push(id))
          running.set(id, Latch.makeUnsafe())
          return running.get(id).await.pipe(Effect.ensuring(Effect.sync(() => running.delete(id))))
        })
        yield* Effect.catchTag(owner.executor.run(task), "Rejected", () =>
          Effect.sync(() => {
            unstarted.delete(id)
            dropped.push(id)
          })
        )
      })

    for (const [index, step] of steps.entries()) {
      dropped = []
      callerRan = []
      if (step.op === "setCore") core = step.value
      if (step.op === "setMax") max = step.value
      if (step.op === "submit") yield* start(submit(step.task))
      else if (step.op === "finish") yield* running.get(step.task).open
      else yield* step.op.startsWith("set") ? owner.resize(size()) : owner[step.op]
      yield* quiesce
      const stats = yield* owner.executor.stats
      const seen = {
        workers: stats.workers,
        running: [...running.keys()].sort((a, b) => a - b),
        queued: [...unstarted],
        dropped,
        callerRan
      }
      expect(seen, `step ${index}: ${step.op}`).toEqual(step.after)
      expect([stats.running, stats.queued]).toEqual([running.size, unstarted.size])
    }
  }).pipe(Effect.scoped, logsOf)
)
