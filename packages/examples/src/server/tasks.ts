import { Task, TaskSet } from "@heddle/core"
import { Schema } from "effect"
import { kernel } from "../tasks/kernel.ts"

export const Job = Schema.Struct({
  seed: Schema.Int,
  rounds: Schema.Int.check(Schema.isBetween({ minimum: 0, maximum: 1e12 }))
})

const ROUNDS_PER_CHECKPOINT = 1000

const digest = Task.make({
  payload: Job,
  success: Schema.Int,
  run: ({ rounds, seed }, cx) => {
    let value = seed
    for (let left = rounds; left > 0; left -= ROUNDS_PER_CHECKPOINT) {
      value = kernel(value, Math.min(left, ROUNDS_PER_CHECKPOINT))
      cx.checkpoint()
    }
    return value
  }
})

export default TaskSet.make(import.meta.url, { digest })
