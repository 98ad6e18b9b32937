import { Task, TaskSet } from "@heddle/core/plain"
import { byteAt, discount, echo } from "../calls/work.ts"

export default TaskSet.make(import.meta.url, {
  byteAt: Task.make({ run: byteAt }),
  discount: Task.make({ run: discount }),
  echo: Task.make({ run: (value: object) => echo(value) })
})
