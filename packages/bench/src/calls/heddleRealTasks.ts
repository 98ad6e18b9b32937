import { Task, TaskSet } from "@heddle/core"
import { aggregateLog, blur, compress, hashPassword, renderMarkdown } from "./realWork.ts"

export default TaskSet.make(import.meta.url, {
  aggregateLog: Task.make({ run: aggregateLog }),
  blur: Task.make({ run: blur }),
  compress: Task.make({ run: compress }),
  hashPassword: Task.make({ run: hashPassword }),
  renderMarkdown: Task.make({ run: renderMarkdown })
})
