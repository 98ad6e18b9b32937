import type { TaskSet, WorkerPool } from "@heddle/core"
import { NodeWorkerPool } from "@heddle/node"
import { Config, Duration } from "effect"

declare const Cpu: WorkerPool.Key<"Cpu", TaskSet.Tasks>

NodeWorkerPool.layerConfig(Cpu, {
  size: Config.Int("THREADS"),
  isolation: "process",
  url: new URL("file:///tasks.js"),
  recycle: { tasks: Config.Int("TASKS"), age: Duration.hours(1) },
  execArgv: ["--no-warnings", Config.String("FLAG")],
  env: { PLAIN: "a", READ: Config.String("READ"), GONE: undefined },
  initialData: { limit: Config.Int("LIMIT") }
})
// @ts-expect-error the environment holds strings
NodeWorkerPool.layerConfig(Cpu, { env: { PORT: Config.Int("PORT") } })
// @ts-expect-error there is no such option
NodeWorkerPool.layerConfig(Cpu, { threads: 2 })
