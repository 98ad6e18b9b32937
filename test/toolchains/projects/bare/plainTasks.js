import { Task, TaskSet } from "@heddle/core/plain"
import "@heddle/node/files"

export default TaskSet.make(import.meta.url, { loaded: Task.make({ run: () => globalThis.loaded }) })
