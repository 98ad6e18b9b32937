import { describe, expect, it } from "@effect/vitest"
import { NodeWorkerPool } from "@heddle/node"
import { Effect, Fiber, Latch } from "effect"
import * as T from "../pool/support.ts"
import plain from "./plainTasks.ts"
import tasks, { Gate } from "./strandedTasks.ts"

/** A pool that waits it out logs no stranded task, and so fails the test. */
const shutdown = { drain: "30 seconds" }
const STRANDED = "nothing can settle"

describe.each(T.isolations)("a closing pool with a cancelled task on a %s", (isolation) => {
  const make = Effect.fnUntraced(function* (options) {
    const [layer, gate] = [yield* T.makeStage, yield* Latch.make()]
    const owner = yield* NodeWorkerPool.make("Pool", tasks, {
      isolation,
      shutdown,
      size: 1,
      initialData: { dir: layer.dir },
      ...options
    }).pipe(Effect.provideService(Gate, { pass: () => Effect.uninterruptible(gate.await) }))
    const cancel = Effect.fnUntraced(function* (task) {
      const { fiber, stage } = yield* T.begin(owner.pool.run[task])
      yield* T.start(Fiber.interrupt(fiber))
      return stage
    })
    return { ...owner, cancel, gate, layer }
  })

  const stranded = Effect.map(T.Logs, (logs) =>
    logs.flatMap(({ text }) => (text.includes(STRANDED) ? [/task "(\w+)"/.exec(text)[1]] : []))
  )

  it.live(
    "does not wait for a plain one that nothing can resume, and says so",
    T.alone(function* () {
      yield* NodeWorkerPool.make("Pool", plain, { isolation, shutdown, size: 1 }).pipe(
        Effect.flatMap(({ pool }) => Effect.flip(pool.run.never())),
        Effect.scoped
      )
      const { text } = yield* T.untilLogged(STRANDED)
      expect(text).toMatch(/task "never".*its worker is retiring.*neither resolve nor reject/)
      expect((yield* T.Logs).map(({ text }) => text).join()).not.toMatch(/by force|shutdown.drain|killAfter/)
    })
  )

  it.live.each(["never", "neverInFinalizer"])("runs the Layer's finalizers without waiting for %s", (task) =>
    T.alone(function* () {
      const owner = yield* make({ tasksPerWorker: 1 })
      yield* owner.cancel(task)
      yield* owner.shutdown
      expect(yield* owner.awaitTermination("1 minute")).toMatchObject({ terminated: true })
      expect(owner.layer.trail()).toContain("closed")
      expect(yield* stranded).toEqual([task])
      expect(yield* owner.pool.stats).toMatchObject({ cancelled: 1, kills: 1, skippedFinalizers: 1 })
    })()
  )

  if (isolation === "thread")
    it.live(
      "does not search a worker whose memory is too large for the time that is left",
      T.alone(function* () {
        const owner = yield* make({ tasksPerWorker: 1, shutdown: { drain: 400 } })
        yield* owner.cancel("neverWithMuchMemory")
        yield* owner.shutdown
        yield* owner.awaitTermination("1 minute")
        yield* T.untilLogged("is being replaced")
        expect(yield* stranded).toEqual([])
      })
    )

  it.live(
    "waits for each that something can still resume, where a worker may hold many tasks",
    T.alone(function* () {
      const owner = yield* make({ tasksPerWorker: 32 })
      const real = ["timer", "timerInFinalizer", "unreferencedTimer", "atomics", "threadPool", "layer", "host"]
      const stages = yield* Effect.forEach(real, owner.cancel)
      const later = yield* owner.cancel("neverLater")
      yield* owner.cancel("never")
      yield* owner.shutdown
      // The search that finds this one has looked at all the others.
      yield* T.untilLogged(STRANDED)
      expect(yield* stranded).toEqual(["never"])
      for (const stage of [...stages, later]) stage.open()
      yield* owner.gate.open
      yield* owner.awaitTermination("1 minute")
      expect(stages.map((stage) => stage.trail())).toEqual(real.map(() => ["started", "unlocked"]))
      expect(yield* stranded).toEqual(["never", "neverLater"])
      expect(owner.layer.trail()).toContain("closed")
    })
  )
})
