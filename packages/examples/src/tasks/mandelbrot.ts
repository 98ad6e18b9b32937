import { Parallel, TaskSet } from "@heddle/core"
import { Schema } from "effect"

const MOST_STEPS = 1000

/** Black inside the set, where a pixel costs a thousand steps; outside it may cost one. */
const shade = (re: number, im: number): number => {
  for (let x = 0, y = 0, step = 0; step < MOST_STEPS; step++) {
    if (x * x + y * y > 4) return 255 * Math.min(1, Math.sqrt(step / 60))
    const next = x * x - y * y + re
    y = 2 * x * y + im
    x = next
  }
  return 0
}

const render = Parallel.task({
  payload: Schema.Struct({ width: Schema.Int, height: Schema.Int }),
  pipeline: ({ height, width }) =>
    Parallel.range(0, width * height)
      .map((pixel) => shade(((pixel % width) / width) * 3.2 - 2.2, (Math.floor(pixel / width) / height) * 2.4 - 1.2))
      .toTypedArray(Uint8Array)
})

export default TaskSet.make(import.meta.url, { render })
