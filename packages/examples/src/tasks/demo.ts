import { ForkJoin, Parallel, Task, TaskSet } from "@heddle/core"
import { Schema } from "effect"
import { kernel } from "./kernel.ts"

const checksum = Parallel.task({
  payload: Schema.Int,
  success: Schema.Number,
  pipeline: (n) =>
    Parallel.range(0, n)
      .map((i) => kernel(i))
      .sum()
})

const fib = ForkJoin.task({
  payload: Schema.Int,
  success: Schema.Int,
  compute: (n, cx) => {
    if (n < 2) return n
    const left = cx.fork(n - 1)
    return cx.compute(n - 2) + cx.join(left)
  }
})

const spin = Task.make({
  run: (_: void, cx): number => {
    for (;;) cx.checkpoint()
  }
})

const score = Task.make({
  payload: Schema.Array(Schema.Number),
  success: Schema.Number,
  run: (values) => values.reduce((sum, value) => sum + value * value, 0)
})

export default TaskSet.make(import.meta.url, { checksum, fib, spin, score })
