import { Parallel, TaskSet } from "@heddle/core"
import { Schema } from "effect"

const score = Parallel.task({
  payload: Schema.Array(Schema.Number),
  success: Schema.Number,
  pipeline: (values) =>
    Parallel.fromArray(values)
      .map((value) => value * value)
      .sum()
})

export default TaskSet.make(import.meta.url, { score })
