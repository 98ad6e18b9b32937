import { Task, TaskSet, WorkerPool } from "@heddle/core"
import { kernel } from "@heddle/examples/tasks/kernel"
import { Schema } from "effect"

const tasks = TaskSet.make(import.meta.url, {
  increment: Task.make({ payload: Schema.Number, success: Schema.Number, idempotent: true, run: (n) => n + 1 }),
  digest: Task.make({
    payload: Schema.Int,
    success: Schema.Struct({ value: Schema.Int, pid: Schema.Int }),
    idempotent: true,
    run: (rounds) => ({ value: kernel(1, rounds), pid: process.pid })
  })
})

export class Remote extends WorkerPool.Service<Remote>()("Remote", tasks) {}
export default tasks
