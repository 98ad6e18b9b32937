import { NodeServices, NodeSocketServer } from "@effect/platform-node"
import { kernel } from "@heddle/examples/tasks/kernel"
import { ClusterWorkerPool } from "@heddle/node/cluster"
import { Context, Duration, Effect, Fiber, FileSystem, Layer, Stream } from "effect"
import { spawn } from "node:child_process"
import { join } from "node:path"
import { roundsFor } from "../calibrate.ts"
import { check, median, node } from "../harness.ts"
import { driveEffects, numbers } from "../load.ts"
import { figure, table, verdict } from "../table.ts"
import { Counter, plainCluster } from "./plain.ts"
import { Remote } from "./tasks.ts"

const startRunner = (...args: Array<string>) => {
  const [command, ...rest] = node(new URL("runner.ts", import.meta.url), ...args)
  return Effect.acquireRelease(
    Effect.sync(() => spawn(command, rest, { stdio: ["ignore", "ignore", "inherit"] })),
    (child) => Effect.sync(() => child.kill("SIGKILL"))
  )
}

/** A client of its own runners, once each of them has answered. */
const startCluster = Effect.fn(function* (sqlite: string, count: number) {
  const runners = yield* Effect.forEach(new Array(count).fill(sqlite), (file) => startRunner(file))
  const pool = Context.get(yield* Layer.build(ClusterWorkerPool.layerClient(Remote, { storage: { sqlite } })), Remote)
  const seen = new Set<number>()
  while (seen.size < count) for (const { pid } of yield* pool.forEach.digest([1e7, 1e7, 1e7, 1e7])) seen.add(pid)
  return { pool, runners }
})

/** The median of five turns for each. */
const inTurns = (...measures: Array<Effect.Effect<number, unknown>>): Effect.Effect<Array<number>, unknown> =>
  Effect.map(Effect.replicateEffect(Effect.all(measures), 6), (rounds) =>
    measures.map((_, i) => median(rounds.slice(1).map((round) => round[i])))
  )

const measure = Effect.gen(function* () {
  const folder = yield* (yield* FileSystem.FileSystem).makeTempDirectoryScoped()
  const rounds = roundsFor(50)
  const digest = kernel(1, rounds)
  const one = yield* startCluster(join(folder, "one.db"), 1)
  const two = yield* startCluster(join(folder, "two.db"), 2)
  const batch = ({ pool }: typeof one) =>
    Effect.map(Effect.timed(pool.forEach.digest(new Array<number>(40).fill(rounds))), ([time, results]) => {
      check(
        results.every(({ value }) => value === digest),
        "a batch"
      )
      return results.length / Duration.toSeconds(time)
    })
  const [alone, together] = yield* inTurns(batch(one), batch(two))

  const port = yield* Effect.scoped(
    Effect.map(
      NodeSocketServer.make({ host: "127.0.0.1", port: 0 }),
      ({ address }) => (address as { port: number }).port
    )
  )
  const plainClient = yield* Layer.build(plainCluster(join(folder, "plain.db")))
  yield* startRunner(join(folder, "plain.db"), String(port))
  const counter = (yield* Effect.provideContext(Counter.client, plainClient))("one")
  const micros = (call: (n: number) => Effect.Effect<number, unknown>) =>
    Effect.promise(async () => 1e6 / (await driveEffects(numbers(1), call)).value)
  yield* Effect.replicateEffect(Effect.all([counter.Increment(0), one.pool.run.increment(0)]), 3000)
  const [ours, plain] = yield* inTurns(
    micros(one.pool.run.increment),
    micros((n) => counter.Increment(n))
  )

  // In order, so that the call that was on the killed runner holds up all those behind it.
  const arrivals: Array<number> = []
  const work = yield* two.pool.map.digest(Stream.fromIterable(new Array<number>(150).fill(rounds))).pipe(
    Stream.runForEach(({ value }) =>
      Effect.sync(() => check(value === digest && arrivals.push(performance.now()) > 0, "a task"))
    ),
    Effect.forkChild
  )
  yield* Effect.sleep(1000)
  two.runners[0].kill("SIGKILL")
  yield* Fiber.join(work)
  const pause = Math.max(...arrivals.slice(1).map((at, i) => at - arrivals[i]))

  return table(
    ["", "Heddle", "Against", "Ratio", "Target"],
    [
      [
        "50 ms tasks a second, two runners against one",
        figure(together),
        figure(alone),
        ...verdict(together / alone, 1.7)
      ],
      ["longest pause in results after a kill, ms", figure(pause), "10k", ...verdict(pause / 10_000, 1, "most")],
      ["µs a call, against plain Effect Cluster", figure(ours), figure(plain), ...verdict(ours / plain, undefined)]
    ]
  )
})

export const report = (): Promise<string> =>
  measure.pipe(Effect.scoped, Effect.provide(NodeServices.layer), Effect.runPromise)
