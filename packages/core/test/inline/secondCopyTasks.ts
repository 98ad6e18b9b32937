import { Deadline, Parallel, SharedTable, Task, TaskSet } from "@heddle/core"
import { Effect, Schema } from "effect"

const spin = (cx) => {
  for (const end = Date.now() + 3000; Date.now() < end;) cx.checkpoint()
  return "never stopped"
}

export default TaskSet.make(import.meta.url, {
  parities: Parallel.task({
    pipeline: (n) =>
      Parallel.range(0, n).groupBy(
        (i) => i % 2,
        () => 1,
        (a, b) => a + b
      )
  }),
  nest: Task.make({
    payload: Schema.declare(SharedTable.isSharedTable),
    run: (table) => SharedTable.from([["inner", table]])
  }),
  giveUp: Task.make({
    run: (_, cx) =>
      Effect.sync(() => spin(cx)).pipe(
        Deadline.within("10 millis"),
        Effect.catchTag("TimeoutError", () => Effect.succeed("gave up"))
      )
  })
})
