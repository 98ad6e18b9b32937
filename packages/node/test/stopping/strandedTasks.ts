import * as Task from "@heddle/core/Task"
import * as TaskSet from "@heddle/core/TaskSet"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { pbkdf2 } from "node:crypto"
import { setTimeout as delay } from "node:timers/promises"
import { promisify } from "node:util"
import { stageAt } from "../pool/fixtures/stage.ts"

export class Gate extends Context.Service()("Gate") {}

const word = new Int32Array(new SharedArrayBuffer(4))
const waiters = []

/** It keeps the event loop alive, and wakes the tasks that wait for it. */
const Ticking = Layer.effectDiscard(
  Effect.flatMap(TaskSet.InitialData, ({ dir }) =>
    Effect.acquireRelease(
      Effect.sync(() => setInterval(() => waiters.splice(0).forEach((wake) => wake()), 20)),
      (timer) => Effect.sync(() => (clearInterval(timer), stageAt(dir).note("closed")))
    )
  )
)

const never = () => new Promise(() => {})

const untilOpen = (pause) => async (stage) => {
  while (!stage.isOpen()) await pause()
}

const withLock = (wait) =>
  Task.make({
    run: async ({ dir }, cx) => {
      try {
        stageAt(dir).note("started")
        await wait(stageAt(dir), cx)
      } finally {
        stageAt(dir).note("unlocked")
      }
    }
  })

const withFinalizer = (wait) =>
  Task.make({
    run: ({ dir }) =>
      Effect.sync(() => stageAt(dir).note("started")).pipe(
        Effect.andThen(Effect.never),
        Effect.ensuring(Effect.promise(() => wait(stageAt(dir)).then(() => stageAt(dir).note("unlocked"))))
      )
  })

const timer = untilOpen(() => delay(20))

export default TaskSet.make(
  import.meta.url,
  {
    never: withLock(never),
    neverInFinalizer: withFinalizer(never),
    neverWithMuchMemory: withLock(() => ((globalThis.ballast = new ArrayBuffer(100e6)), never())),
    neverLater: withLock((stage) => timer(stage).then(never)),
    timer: withLock(timer),
    timerInFinalizer: withFinalizer(timer),
    unreferencedTimer: withLock(untilOpen(() => delay(20, undefined, { ref: false }))),
    atomics: withLock(untilOpen(() => Atomics.waitAsync(word, 0, 0, 20).value)),
    threadPool: withLock(untilOpen(() => promisify(pbkdf2)("a", "b", 20_000, 8, "sha256"))),
    layer: withLock(untilOpen(() => new Promise((wake) => waiters.push(wake)))),
    host: withLock((_, cx) =>
      cx
        .host(Gate)
        .pass()
        .catch(() => {})
    )
  },
  { layer: Ticking, host: [Gate] }
)
