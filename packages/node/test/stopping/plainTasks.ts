import { Task, TaskSet } from "@heddle/core/plain"
import { readFileSync } from "node:fs"
import { setTimeout as delay } from "node:timers/promises"
import { threadId } from "node:worker_threads"
import { stageAt } from "../pool/fixtures/stage.ts"

const self = `${process.pid}/${threadId}`
const nap = new Int32Array(new SharedArrayBuffer(4))
const counts = new Map()

export const blockOn = (stage) => {
  stage.note("started")
  while (!stage.isOpen()) Atomics.wait(nap, 0, 0, 2)
}

export const waitOn = async (stage, line = "started") => {
  stage.note(line)
  while (!stage.isOpen()) await delay(2)
}

export const common = {
  double: Task.make({ run: (n) => n * 2 }),
  whoami: Task.make({ run: () => self }),
  note: Task.make({ run: ({ dir, line }) => stageAt(dir).note(line) }),
  blocks: Task.make({ run: ({ dir }) => blockOn(stageAt(dir)) }),
  awaits: Task.make({
    run: async ({ dir }) => {
      try {
        await waitOn(stageAt(dir))
      } finally {
        stageAt(dir).note("unlocked")
      }
    }
  })
}

export default TaskSet.make(import.meta.url, {
  ...common,
  blocksWithLock: Task.make({
    run: ({ dir }) => {
      try {
        blockOn(stageAt(dir))
      } finally {
        stageAt(dir).note("unlocked")
      }
    }
  }),
  never: Task.make({ runTimeout: 20, run: () => new Promise(() => {}) }),
  awaitsBriefly: Task.make({ killAfter: 20, run: ({ dir }) => waitOn(stageAt(dir)) }),
  // By default, a worker that was slow to start would first be given a spare.
  native: Task.make({ killAfter: 20, run: ({ dir, pipe }) => (stageAt(dir).note("started"), readFileSync(pipe)) }),
  leavesALoop: Task.make({
    run: ({ dir }, cx) =>
      new Promise((resolve) => {
        cx.signal.addEventListener("abort", () => resolve(void delay(5).then(() => blockOn(stageAt(dir)))))
        stageAt(dir).note("started")
      })
  }),
  blocksLater: Task.make({ run: ({ dir }) => void delay(1).then(() => blockOn(stageAt(dir))) }),
  count: Task.make({
    run: async (key) => {
      const count = (counts.get(key) ?? 0) + 1
      await delay(1)
      counts.set(key, count)
      return count
    }
  }),
  setVersion: Task.make({ run: (next) => void counts.set("version", next) }),
  versions: Task.stream({
    run: function* (count) {
      for (let n = 0; n < count; n++) yield counts.get("version")
    }
  }),
  relay: Task.stream({
    run: async function* (_, cx) {
      yield* cx.input
    }
  }),
  numbers: Task.stream({
    run: function* (count) {
      for (let n = 0; n < count; n++) yield n
    }
  })
})
