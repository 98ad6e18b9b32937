import { Task, TaskSet } from "@heddle/core"
import { existsSync, writeFileSync } from "node:fs"

const sleeper = new Int32Array(new SharedArrayBuffer(4))
const scratch = new Uint8Array(100_000)
const order = []

export default TaskSet.make(import.meta.url, {
  echo: Task.make({ run: (value) => value }),
  /** Blocks its thread until the file `open` exists. */
  hold: Task.make({
    run: ({ open, started }, cx) => {
      writeFileSync(started, "")
      while (!existsSync(open)) {
        cx.checkpoint()
        Atomics.wait(sleeper, 0, 0, 2)
      }
    }
  }),
  note: Task.make({ run: ({ id }) => void order.push(id) }),
  noted: Task.make({ run: () => order.splice(0) }),
  refill: Task.make({ run: (byte) => scratch.fill(byte) })
})
