/** Starts two runner processes and works through a batch on them. Only the Layer differs from a local pool's. */
import { NodeRuntime, NodeServices } from "@effect/platform-node"
import { ClusterWorkerPool } from "@heddle/node/cluster"
import { Array, Console, Effect, FileSystem, Stream } from "effect"
import { ChildProcess } from "effect/process"
import { join } from "node:path"
import { Batch } from "./cluster/service.ts"
import { progressBar } from "./support/progressBar.ts"

const TASKS = 100

const work = Effect.gen(function* () {
  const batch = yield* Batch
  const draw = progressBar()
  let done = 0
  const results = yield* batch.map.digest(Stream.range(1, TASKS), { unordered: true }).pipe(
    Stream.tap(() => Effect.sync(() => draw(++done, TASKS))),
    Stream.runCollect
  )
  for (const [pid, share] of Object.entries(Array.groupBy(results, (result) => String(result.pid)))) {
    yield* Console.log(`runner ${pid} ran ${share.length} tasks`)
  }
  yield* Console.log(
    `the ${results.length} results add up to ${results.reduce((sum, result) => sum + result.value, 0)}`
  )
})

const program = Effect.gen(function* () {
  const sqlite = join(yield* (yield* FileSystem.FileSystem).makeTempDirectoryScoped(), "cluster.db")
  const runner = ChildProcess.make(process.execPath, [join(import.meta.dirname, "cluster/runner.ts"), sqlite], {
    stderr: "inherit"
  })
  yield* Effect.all([runner, runner])
  yield* Effect.provide(
    work,
    ClusterWorkerPool.layerClient(Batch, { storage: { sqlite }, unavailableAfter: "1 minute" })
  )
})

program.pipe(Effect.scoped, Effect.provide(NodeServices.layer), NodeRuntime.runMain)
