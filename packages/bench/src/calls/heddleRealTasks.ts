import { Task, TaskSet } from "@heddle/core"
import * as Record from "effect/Record"
import * as real from "./realWork.ts"

export default TaskSet.make(
  import.meta.url,
  Record.map({ ...real }, (run): Task.Task<never, unknown> => Task.make({ run: run as (payload: never) => string }))
)
