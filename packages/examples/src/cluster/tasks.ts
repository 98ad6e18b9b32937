import { Task, TaskSet } from "@heddle/core"
import { Schema } from "effect"
import { kernel } from "../tasks/kernel.ts"

export const ROUNDS = 20_000_000

const digest = Task.make({
  payload: Schema.Int,
  success: Schema.Struct({ value: Schema.Int, pid: Schema.Int }),
  idempotent: true,
  run: (seed) => ({ value: kernel(seed, ROUNDS), pid: process.pid })
})

export default TaskSet.make(import.meta.url, { digest })
