import { WorkerPool } from "@heddle/core"
import tasks from "./tasks.ts"

export class Batch extends WorkerPool.Service<Batch>()("Batch", tasks) {}
