import { Task, TaskSet } from "@heddle/core/plain"
import { transpile } from "./transpile.ts"

export default TaskSet.make(import.meta.url, { transpile: Task.make({ run: transpile }) })
