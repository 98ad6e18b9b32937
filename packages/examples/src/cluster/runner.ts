/** One runner. Usage: node runner.ts <SQLite file> */
import { NodeRuntime } from "@effect/platform-node"
import { ClusterWorkerPool } from "@heddle/node/cluster"
import { Layer } from "effect"
import { Batch } from "./service.ts"

ClusterWorkerPool.layerRunner(Batch, { size: 1, storage: { sqlite: process.argv[2] } }).pipe(
  Layer.launch,
  NodeRuntime.runMain
)
