import { describe, expect, it } from "@effect/vitest"
import { NodeWorkerPool } from "@heddle/node"
import { Config, ConfigProvider, Effect, Fiber, Layer } from "effect"
import { availableParallelism } from "node:os"
import * as T from "./support.ts"

const fixture = (name) => new URL(`./fixtures/${name}.ts`, import.meta.url)

describe.each(T.isolations)("on a %s", (isolation) => {
  const faultyModules = [
    ["throws", /no licence key/],
    ["exits", /code 7/],
    ["spins", /not ready after 300 ms.*startTimeout/, 300],
    ["neverLoads", /not ready after 300 ms.*startTimeout/, 300],
    ["missing", /Check that the file exists/],
    ["noDefault", /export default TaskSet\.make/],
    ["otherTasks", /\[stranger\].*Export the same TaskSet/]
  ]
  for (const [name, problem, startTimeout] of faultyModules) {
    it.live(
      `the module "${name}" fails the pool, naming the file and what is wrong`,
      T.alone(function* () {
        const error = yield* Effect.flip(T.makePool({ isolation, size: 1, url: fixture(name), startTimeout }))
        expect(error._tag).toBe("StartFailed")
        expect(error.message).toContain(`${name}.ts`)
        expect(error.message).toMatch(problem)
        expect((yield* T.Logs).filter(({ level }) => level === "Error")).toEqual([])
      })
    )
  }

  it.live(
    "a Layer that fails gives its cause, and releases what it had acquired",
    T.alone(function* () {
      const stage = yield* T.makeStage
      stage.open("broken")
      const error = yield* Effect.flip(T.makePool({ isolation, size: 1, initialData: { dir: stage.dir } }))
      expect(error).toMatchObject({ _tag: "StartFailed", cause: { _tag: "BadSample", index: 404 } })
      expect(T.workersThat(stage, "released")).toHaveLength(1)
    })
  )

  it.live(
    "a start can be interrupted",
    T.alone(function* () {
      const making = yield* T.start(T.makePool({ isolation, size: 1, url: fixture("spins") }))
      yield* Fiber.interrupt(making)
      expect((yield* T.Logs).filter(({ level }) => level === "Error")).toEqual([])
    })
  )

  it.live(
    "an option that Node does not know fails the pool",
    T.alone(function* () {
      const error = yield* Effect.flip(T.makePool({ isolation, size: 1, execArgv: ["--no-such-option"] }))
      expect(error._tag).toBe("StartFailed")
    })
  )

  it.live(
    "workers get env, execArgv and initialData",
    T.alone(function* () {
      const initialData = { model: new Map([["depth", 3n]]) }
      const env = { HEDDLE_FLAVOUR: "plain", HOME: undefined }
      const { pool } = yield* T.makePool({ isolation, size: 1, env, execArgv: ["--no-deprecation"], initialData })
      const seen = yield* pool.run.surroundings()
      expect(seen.env.HEDDLE_FLAVOUR).toBe("plain")
      expect(seen.env.PATH).toBe(process.env.PATH)
      expect(seen.env.HOME).toBeUndefined()
      expect(seen.execArgv).toContain("--no-deprecation")
      expect(seen.data).toEqual(initialData)
    })
  )

  it.live(
    "while workers cannot restart, calls fail clearly; the pool recovers when they can",
    T.alone(function* () {
      const stage = yield* T.makeStage
      const { pool } = yield* T.makePool({
        isolation,
        size: 1,
        queue: 1,
        whenFull: "wait",
        initialData: { dir: stage.dir }
      })
      stage.open("broken")
      yield* Effect.flip(pool.run.exit(1))
      const calls = T.range(20).map((n) => Effect.flip(pool.run.double(n, n % 2 ? { key: n } : undefined)))
      for (const lost of yield* Effect.all(calls, { concurrency: "unbounded" }))
        expect(lost).toMatchObject({ _tag: "WorkerLost", reason: "unavailable", cause: { index: 404 } })
      // One failed start answered them all, and the next is held back.
      expect(yield* pool.stats).toMatchObject({ restarts: 1, threads: [] })
      expect((yield* T.untilLogged("failed to start")).level).toBe("Error")
      stage.shut("broken")
      yield* T.untilStats(pool, ({ threads }) => threads[0]?.state === "idle")
      yield* T.expectHealthy(pool, 1)
    })
  )
})

it.live(
  "a system that refuses to start a process fails the pool",
  T.alone(function* () {
    const { execPath } = process
    yield* Effect.addFinalizer(() => Effect.sync(() => (process.execPath = execPath)))
    process.execPath = `${execPath}.missing`
    expect((yield* Effect.flip(T.makePool({ isolation: "process", size: 1 }))).message).toContain("refused to start")
  })
)

it.live(
  "a worker that became ready while the host was busy is not timed out",
  T.alone(function* () {
    const stage = yield* T.makeStage
    yield* Effect.promise(() => new Promise(setImmediate))
    const making = yield* T.start(T.makePool({ size: 1, startTimeout: 50, initialData: { dir: stage.dir } }))
    const nap = new Int32Array(new SharedArrayBuffer(4))
    while (stage.trail().length === 0) Atomics.wait(nap, 0, 0, 5)
    Atomics.wait(nap, 0, 0, 500)
    yield* T.expectHealthy((yield* Fiber.join(making)).pool, 1)
  })
)

const badOptions = [
  [{ size: 0 }, "size"],
  [{ size: 257 }, "size"],
  [{ size: { core: 2, max: 1 } }, "size.core"],
  [{ queue: -1 }, "queue"],
  [{ whenFull: "callerRuns" }, "whenFull"],
  [{ isolation: "fiber" }, "isolation"],
  [{ maxHeapMb: 0.5 }, "maxHeapMb"],
  [{ execArgv: "--inspect" }, "execArgv"],
  [{ env: "A=1" }, "env"],
  [{ initialData: () => {} }, "initialData"],
  [{ recycle: { tasks: 0 } }, "recycle.tasks"],
  [{ recycle: { age: 0 } }, "recycle.age"],
  [{ recycle: { heap: 10 } }, "recycle.heap"],
  [{ startTimeout: "soon" }, "startTimeout"],
  [{ startTimeout: 0 }, "startTimeout"],
  [{ threads: 2 }, "threads"]
]
for (const [options, option] of badOptions) {
  it.live(
    `${JSON.stringify(options)} is an invalid ${option}`,
    T.alone(function* () {
      expect(yield* Effect.flip(T.makePool(options))).toMatchObject({ _tag: "InvalidConfig", executor: "Pool", option })
    })
  )
}

it.live(
  "options can come from Config, and far more threads than processors are warned of",
  T.alone(function* () {
    const max = Math.min(256, availableParallelism() * 2 + 1)
    const Live = NodeWorkerPool.layerConfig(T.Pool, { size: { core: Config.succeed(1), max: Config.Int("THREADS") } })
    yield* Layer.build(Layer.provide(Live, ConfigProvider.layer(ConfigProvider.fromUnknown({ THREADS: max }))))
    expect(yield* T.Logs).toMatchObject([{ level: "Warn", text: expect.stringContaining(`(Pool: ${max})`) }])
  })
)
