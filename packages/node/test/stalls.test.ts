import { expect, it } from "@effect/vitest"
import { Executor } from "@heddle/core"
import { StallDetector } from "@heddle/node"
import { Effect, Layer, Logger } from "effect"

const block = (millis) => Effect.sync(() => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, millis))

/** The stalls reported while `use` runs. A loaded machine may add some of its own. */
const stallsOf = (use) =>
  Effect.gen(function* () {
    const stalls = []
    const { executor } = yield* Executor.make("Db", { size: 2 })
    const onStall = (stall) => Effect.sync(() => void stalls.push(stall))
    yield* Effect.provide(use(executor), StallDetector.layer({ threshold: "100 millis", onStall }))
    return stalls
  })

const by = (executor, task) => expect.objectContaining({ executor, task })

it.live("names the executor and task behind a stall, also after a wait and in a child fiber", () =>
  Effect.gen(function* () {
    const late = Effect.andThen(Effect.sleep(1), Effect.all([block(200), Effect.void], { concurrency: 2 }))
    const stalls = yield* stallsOf((db) =>
      Effect.all([db.run(block(200), { name: "parse" }), Effect.sleep(30), Effect.withSpan(db.run(late), "render")])
    )
    expect(stalls).toEqual(expect.arrayContaining([by("Db", "parse"), by("Db", "render")]))
    expect(stalls.find((stall) => stall.task === "parse").millis).toBeGreaterThanOrEqual(200)
  })
)

it.live("does not blame a task that was only waiting", () =>
  Effect.gen(function* () {
    const stalls = yield* stallsOf((db) =>
      Effect.gen(function* () {
        yield* db.submit(Effect.never)
        yield* db.submit(Effect.yieldNow)
        yield* block(400)
        yield* Effect.sleep(30)
      }).pipe(Effect.scoped)
    )
    expect(stalls.toSorted((a, b) => b.millis - a.millis)[0]).toEqual(by(undefined, undefined))
  })
)

it.live("by default logs the remedy", () =>
  Effect.gen(function* () {
    const lines = []
    const logger = Logger.layer([Logger.make(({ message }) => void lines.push(String(message)))])
    const { executor } = yield* Executor.make("Db", { size: 1 })
    yield* Effect.provide(executor.run(block(200), { name: "parse" }), Layer.provide(StallDetector.layer(), logger))
    expect(lines.join()).toMatch(/blocked for \d+ ms by task "parse" of executor "Db".* move it to a worker pool/)
  })
)

it.effect("refuses a threshold that it cannot measure", () =>
  Effect.gen(function* () {
    const error = yield* Effect.flip(Layer.build(StallDetector.layer({ threshold: 0 })))
    expect(error).toMatchObject({ _tag: "InvalidConfig", option: "threshold" })
  })
)
