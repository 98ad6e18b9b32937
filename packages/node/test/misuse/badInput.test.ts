import { expect, it } from "@effect/vitest"
import { NodeWorkerPool } from "@heddle/node"
import { Config, Duration, Effect, Stream } from "effect"
import { defectOf, Pool } from "../pool/support.ts"
import { kinds, open } from "./fixtures/pools.ts"

const numbers = async function* () {
  yield 1
}

it.live.each(kinds)("a pool of kind %s refuses a bad collection or option by name", (kind) =>
  Effect.gen(function* () {
    const pool = yield* open(kind)
    const map = (payloads, options) => Stream.runCollect(pool.map.double(payloads, options))
    const calls = [
      pool.run.double,
      pool.submit.double,
      (n, options) => pool.forEach.double([n], options),
      (n, options) => map(Stream.make(n), options)
    ]
    const cases = [
      [pool.forEach.double(numbers()), "payloads is an async iterable; collect it first with Array.fromAsync, or give"],
      [pool.forEach.double(Stream.make(1)), "payloads is a Stream"],
      [pool.forEach.double(Promise.resolve([1])), "payloads is a Promise"],
      [pool.forEach.double(Effect.succeed([1])), "payloads is an Effect"],
      [pool.forEach.double(1), "payloads is 1"],
      [pool.forEach.double([1], { concurrency: 2 }), "concurrency is not an option"],
      [map([1]), "payloads is an array; use a Stream, such as Stream.fromIterable"],
      [map(numbers()), "payloads is an async iterable; use Stream.fromAsyncIterable"],
      [map(Stream.make(1), { concurrency: 0 }), "concurrency is 0"],
      [map(Stream.make(1), { unordered: 1 }), "unordered is 1"],
      [pool.broadcast.double(1, { replace: "yes" }), `replace is "yes"`],
      [pool.broadcast.double(1, { key: 1 }), "key is not an option; the options are replace"],
      ...calls.flatMap((call) => [
        [call(1, { timeout: 100 }), "timeout is not an option; put the call inside Deadline.within"],
        [call(1, { signal: AbortSignal.abort() }), "signal is not an option; interrupt the caller"],
        [call(1, { key: {} }), "key is {}; use a string or a number"],
        [call(1, { onProgress: 1 }), "onProgress is 1; use a function"]
      ])
    ]
    for (const [call, message] of cases)
      expect((yield* defectOf(call)).message).toContain(`Pool "Pool", task "double": ${message}`)
    if (kind !== "cluster") {
      const relay = (options) => defectOf(Stream.runCollect(pool.stream.relay(0, options)))
      expect((yield* relay({ input: [1] })).message).toContain(`task "relay": input is an array`)
      expect((yield* relay({ inputs: Stream.empty })).message).toContain("inputs is not an option")
    }
    expect(yield* pool.stats).toMatchObject({ submitted: 0 })

    expect(yield* Effect.forEach([1, 2], pool.run.double)).toEqual([2, 4])
    expect(yield* Effect.all([[1], new Set([2]), Uint8Array.of(3)].map(pool.forEach.double))).toEqual([[2], [4], [6]])
    expect(yield* map(Stream.make(1), { concurrency: Infinity, key: "a", priority: "low" })).toEqual([2])
  })
)

it.live("layerConfig takes plain values beside Configs, and leaves data as it is", () =>
  Effect.gen(function* () {
    const cyclic = { bytes: Uint8Array.of(1), at: new Date(5), map: new Map([[1, 2]]) }
    cyclic.self = cyclic
    const Live = NodeWorkerPool.layerConfig(Pool, {
      size: 1,
      url: new URL(Pool.taskSet.url),
      startTimeout: Duration.minutes(1),
      execArgv: ["--no-warnings", Config.succeed("--no-deprecation")],
      env: { PLAIN: "a", READ: Config.succeed("b"), PATH: undefined },
      initialData: { cyclic, limits: [1, Config.succeed(2)] }
    })
    const { data, env, execArgv } = yield* Effect.provide(
      Pool.use((pool) => pool.run.surroundings()),
      Live
    )
    expect(data).toEqual({ cyclic, limits: [1, 2] })
    expect([env.PLAIN, env.READ, env.PATH]).toEqual(["a", "b", undefined])
    expect(execArgv).toEqual(["--no-warnings", "--no-deprecation"])
  })
)
