import { expect, it, layer } from "@effect/vitest"
import { WorkerPool } from "@heddle/core"
import { NodeWorkerPool } from "@heddle/node"
import { Effect, Layer, Option, References } from "effect"
import { words } from "./fixtures/meeting.ts"
import tasks from "./fixtures/writes.ts"
import { defectOf } from "./pool.ts"

class Pool extends WorkerPool.Service()("Pool", tasks) {}

const pools = {
  "one thread": NodeWorkerPool.layer(Pool, { size: 1 }),
  "two threads": NodeWorkerPool.layer(Pool, { size: 2, forceHandoffs: true }),
  "an inline pool": WorkerPool.layerInline(Pool)
}

const rowsOf = (fields) => Array.from({ length: 64 }, () => ({ a: { b: { c: Option.some({ ...fields }) } } }))
const [rows, scored] = [rowsOf({}), rowsOf({ score: 1 })]

for (const [name, pool] of Object.entries(pools)) {
  const quiet = Layer.succeed(References.MinimumLogLevel, "Error")
  layer(Layer.provideMerge(pool, quiet), { excludeTestServices: true })(`on ${name}`, (it) => {
    const test = (title, body) => it.effect(title, () => Pool.use((handle) => Effect.gen(() => body(handle))))

    test("an Effect fork never gives the value of a payload that has since changed", function* ({ run }) {
      const result = yield* Effect.catchDefect(run.changeLate(), (defect) => Effect.succeed(defect.message))
      expect(String(result)).toMatch(name === "one thread" ? /^2$/ : /^2$|changed before its join/)
    })

    test("writes deep in a payload all arrive if it is returned", function* ({ run, stats }) {
      const before = yield* stats
      expect(yield* run.scoreRows({ rows, returnsThem: true })).toEqual(scored)
      expect((yield* stats).steals > before.steals).toBe(name !== "one thread")
      expect(yield* run.scoreInPipeline({ rows, end: "toArray" })).toEqual(scored)
    })

    test("so do writes to an error, and those of an owner to what it has forked", function* ({ run }) {
      const errors = yield* run.rename({ errors: rows.map(() => new Error("old")) })
      expect(new Set(errors.map(({ message }) => message))).toEqual(new Set(["renamed"]))
      expect(yield* run.reuse()).toEqual([3, 3, 3, 3])
    })

    test("and are a defect if it is not", function* ({ run }) {
      for (const call of [run.scoreRows({ rows }), run.scoreInPipeline({ rows, end: "count" })]) {
        expect((yield* defectOf(call)).message).toMatch(/not in shared memory/)
      }
    })

    test("a stolen Effect, which cannot be run again, may not write to its payload", function* ({ run }) {
      const call = run.scoreRowsEffect({ rows })
      if (name === "one thread") expect(yield* call).toEqual(scored)
      else expect((yield* defectOf(call)).message).toMatch(/not in shared memory/)
    })

    test("an Effect fork's value has to be able to cross, stolen or not, if its payload can", function* ({ run }) {
      for (let call = 0; call < 20; call++)
        expect((yield* defectOf(run.instance({}))).message).toMatch(/its result cannot be sent: an instance of Point/)
      expect(yield* run.instance({ staysHere: true })).toBe(1)
    })

    test("a function that is not associative is refused, at any length", function* ({ run }) {
      for (const to of [2, 5, 100_000]) {
        for (const wrong of ["squares", "count", "hash", "bigints", "text", "groups"]) {
          expect((yield* defectOf(run.reduce({ name: wrong, to }))).message, `${wrong} ${to}`).toMatch(
            /not associative.*use fold/
          )
        }
      }
    })

    test("rounding and overflow are not taken for that", function* ({ run }) {
      for (const right of ["floats", "product", "last"])
        expect(yield* run.reduce({ name: right, to: 5000 })).toBeTypeOf("number")
    })

    test("fold adds elements to an accumulator, in order", function* ({ run }) {
      expect(yield* run.reduce({ name: "fold", to: 5 })).toBe(55)
      expect(yield* run.reduce({ name: "fold", to: 0 })).toBe(0)
      expect(yield* run.reduce({ name: "foldInPlace", to: 3000 })).toEqual(
        Array.from({ length: 3000 }, (_, i) => i + 1)
      )
    })

    test("a fork and its join can be retried", function* ({ run }) {
      for (const how of ["flatMap", "nested"]) {
        const runs = words()
        expect([yield* run.retry({ how, runs }), runs[0]]).toEqual(["done", 3])
      }
    })
  })
}

const onNewPool = (call) =>
  NodeWorkerPool.make("Early", tasks, { size: 2, forceHandoffs: true, initialData: words() }).pipe(
    Effect.flatMap(({ pool }) => call(pool.run)),
    Effect.provideService(References.MinimumLogLevel, "Error")
  )

for (const isNested of [false, true]) {
  const trailOf = (writer) => onNewPool((run) => run.early({ writer, isNested }))

  it.live(`a fork that was run early sees a ${isNested ? "nested" : "flat"} payload as it is at the join`, () =>
    Effect.map(trailOf("parent"), (trail) => expect(trail).toBe("parent"))
  )

  it.live(`and writes to a ${isNested ? "nested" : "flat"} one only then, and once`, () =>
    Effect.map(trailOf("fork"), (trail) => expect(trail).toBe("parent,fork"))
  )
}

it.live("an Effect fork that was run early is a defect if its payload has since changed", () =>
  Effect.map(
    onNewPool((run) => defectOf(run.earlyEffect({}))),
    ({ message }) => expect(message).toMatch(/changed before its join/)
  )
)
