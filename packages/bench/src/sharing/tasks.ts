import { Task, TaskSet } from "@heddle/core/plain"

export const compute = (millis: number): number => {
  for (const end = performance.now() + millis; performance.now() < end;);
  return millis
}

export default TaskSet.make(import.meta.url, { compute: Task.make({ run: compute }) })
