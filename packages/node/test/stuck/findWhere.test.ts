import { describe, expect, it } from "@effect/vitest"
import { Executor, Pools, Tenant, WorkerPool } from "@heddle/core"
import { NodeWorkerPool } from "@heddle/node"
import { Effect, Fiber } from "effect"
import { TestClock } from "effect/testing"
import { readFileSync } from "node:fs"
import { join } from "node:path"
import * as T from "../pool/support.ts"
import tasks from "./tasks.ts"

const file = join(import.meta.dirname, "tasks.ts")
const lines = readFileSync(file, "utf8").split("\n")
const frameOf = (name) => ({ name, file, line: lines.findIndex((line) => line.endsWith(`// in ${name}`)) + 1 })
const placeOf = (name) => `${name} (${file}:${frameOf(name).line})`

const untilDumped = Effect.fnUntraced(function* (owner, holds) {
  for (;;) {
    const dump = yield* owner.dump
    if (holds(dump)) return dump
    yield* Effect.sleep(2)
  }
})

const isIn = (name) => (dump) => dump.workers.some(({ frames }) => frames[0]?.name === name)

describe.each(T.isolations)("on a %s", (isolation) => {
  const make = (options) =>
    NodeWorkerPool.make("Pool", tasks, { isolation, size: 1, shutdown: { drain: 300, grace: 1000 }, ...options })
  const test = (name, body) => it.live(name, T.alone(body))

  for (const [task, name, tasksPerWorker] of [
    ["spins", "spin", 1],
    ["spinsInEffect", "spin", 1],
    ["backtracks", "backtrack", 1],
    ["spins", "spin", 4]
  ])
    test(`the warning for killing "${task}", with room for ${tasksPerWorker}, names its line`, function* () {
      const { pool, ...owner } = yield* make({ tasksPerWorker })
      const { fiber } = yield* T.begin(pool.run[task])
      // Until it is in its loop, an Effect can still be interrupted.
      if (task === "spinsInEffect") yield* untilDumped(owner, isIn(name))
      yield* Fiber.interrupt(fiber)
      const { text } = yield* T.untilLogged("is being replaced")
      expect(text).toContain(`It was in ${placeOf(name)}`)
      expect(text).not.toMatch(/node_modules|node:|\/src\//)
      yield* T.expectHealthy(pool, 1)
    })

  test("a killed task is in its task's figures", function* () {
    const { pool } = yield* make()
    yield* Fiber.interrupt((yield* T.begin(pool.run.spins)).fiber)
    yield* T.untilLogged("is being replaced")
    yield* T.expectHealthy(pool, 1)
    const figures = (yield* Pools.list)[0].tasks.find(({ name }) => name === "spins")
    expect(figures).toMatchObject({ cancelled: 1, kills: 1 })
    expect(figures.runTime.p50).toBeGreaterThan(200)
  })

  test("the warning for an evicted task says that it was waiting", function* () {
    const { pool } = yield* make()
    yield* Fiber.interrupt((yield* T.begin(pool.run.hangs)).fiber)
    expect((yield* T.untilLogged("is being replaced")).text).toContain("It was waiting, not computing. Pass cx.signal")
  })

  test("a worker that is blocked with no task shows in a dump, and in its warning", function* () {
    const owner = yield* make()
    yield* owner.pool.run.leavesALoop({ dir: (yield* T.makeStage).dir })
    expect((yield* untilDumped(owner, isIn("spin"))).workers[0]).toMatchObject({ state: "blocked", tasks: [] })
    expect(yield* owner.pool.run.double(1)).toBe(2)
    expect((yield* T.untilLogged("with no task")).text).toContain(`It was in ${placeOf("spin")}`)
  })

  test("a native call holds up neither a dump nor a kill", function* () {
    const owner = yield* make()
    const { pipe, release } = yield* T.makePipe(yield* T.makeStage)
    const { fiber } = yield* T.begin((payload) => owner.pool.run.native({ ...payload, pipe }))
    const dump = yield* untilDumped(owner, ({ workers }) => workers[0].problem !== undefined)
    expect(String(dump)).toMatch(/task "native".*\n.*no frames: .*native call/)
    yield* Fiber.interrupt(fiber)
    expect((yield* T.untilLogged("is being replaced")).text).toMatch(/may be in a native call.*asynchronous form/)
    if (isolation === "thread") yield* untilDumped(owner, ({ workers }) => workers[0].state === "stuck")
    release()
    yield* untilDumped(owner, ({ workers }) => workers.map(({ state }) => state).join() === "idle")
  })

  test("a dump has each worker's task, tenant, time and frames, and no payload", function* () {
    const owner = yield* make({ size: 2 })
    const before = performance.now()
    yield* T.begin((payload) => owner.pool.run.spins({ ...payload, word: "secret" }, { tenant: "acme" }))
    const dump = yield* untilDumped(owner, (dump) => dump.workers.some(({ tasks }) => tasks[0]?.millis > 20))
    const [idle, busy] = dump.workers.toSorted((a, b) => a.tasks.length - b.tasks.length)
    expect(idle).toMatchObject({ state: "idle", tasks: [], frames: [] })
    expect(busy).toMatchObject({ state: "running", tasks: [{ name: "spins", tenant: "acme", state: "running" }] })
    expect(busy.tasks[0].millis).toBeLessThan(performance.now() - before + 5)
    expect(busy.frames[0]).toEqual(frameOf("spin"))
    expect(String(dump)).toContain(`at ${placeOf("spin")}`)
    expect(JSON.stringify(dump) + dump).not.toContain("secret")
  })

  test("a dump lists every task that a worker has set aside", function* () {
    const owner = yield* make({ tasksPerWorker: 4 })
    for (const tenant of ["first", "second"]) {
      yield* T.begin(owner.pool.run.hangs, { tenant })
      yield* untilDumped(owner, ({ workers }) => workers[0].tasks.every(({ millis }) => millis > 4))
    }
    const { workers } = yield* untilDumped(owner, ({ workers }) => workers[0].state === "waiting")
    expect(workers).toMatchObject([{ tasks: [{ tenant: "first" }, { tenant: "second" }], frames: [] }])
  })

  test("a profile covers idle and blocked workers, one profile at a time", function* () {
    const owner = yield* make({ size: 2 })
    const endless = yield* T.start(owner.profile("1 hour"))
    expect((yield* Effect.flip(owner.profile(1))).message).toContain("another profile")
    yield* Fiber.interrupt(endless)
    yield* T.begin(owner.pool.run.backtracks)
    yield* untilDumped(owner, isIn("backtrack"))
    const { missing, workers } = yield* owner.profile("50 millis")
    const profiles = workers.map(({ json }) => JSON.parse(json))
    expect(missing).toEqual([])
    for (const { samples, timeDeltas } of profiles) expect(samples.length).toBe(timeDeltas.length)
    const hasIt = ({ nodes }) => nodes.some(({ callFrame }) => callFrame.functionName === "backtrack")
    expect(profiles.map(hasIt).sort()).toEqual([false, true])
  })

  test("a profile fails if its only worker is killed meanwhile", function* () {
    const owner = yield* make()
    const { fiber } = yield* T.begin(owner.pool.run.spins)
    const profile = yield* T.start(Effect.flip(owner.profile("1 hour")))
    yield* Fiber.interrupt(fiber)
    expect(yield* Fiber.join(profile)).toMatchObject({
      _tag: "ProfileFailed",
      problem: expect.stringContaining("ended")
    })
  })
})

it.live(
  "a process that may not use the inspector says so, and carries on",
  T.alone(function* () {
    const execArgv = ["--no-warnings", "--permission", "--allow-fs-read=*", "--allow-worker"]
    const owner = yield* NodeWorkerPool.make("Pool", tasks, { isolation: "process", size: 1, execArgv })
    expect((yield* owner.dump).workers[0].problem).toContain("--allow-inspector")
    expect((yield* Effect.flip(owner.profile(1))).message).toContain("--allow-inspector")
    expect(yield* owner.pool.run.double(1)).toBe(2)
    expect((yield* owner.pool.stats).restarts).toBe(0)
  })
)

it.effect("an executor's dump lists its slots, and it cannot be profiled", () =>
  Effect.gen(function* () {
    const owner = yield* Executor.make("Db", { size: 2 })
    yield* T.start(owner.executor.run(Effect.never, { name: "report" }).pipe(Tenant.as("acme")))
    yield* TestClock.adjust(2000)
    for (let i = 0; i < 2; i++) yield* T.start(owner.executor.run(Effect.never))
    yield* TestClock.adjust(30)
    expect(String(yield* owner.dump).split("\n")).toEqual([
      `Pool "Db": 2 running, 1 queued`,
      `  task "report" of tenant "acme", started 2.0 s ago`,
      `  unnamed task, started 30 ms ago`
    ])
    expect((yield* Effect.flip(owner.profile(1)))._tag).toBe("ProfileFailed")
    expect(String(yield* T.defectOf(owner.profile("soon")))).toContain("the duration")
    yield* owner.shutdownNow
  })
)

class Inline extends WorkerPool.Service()("Inline", tasks) {}
class InlineOwner extends Pools.Owner()("InlineOwner") {}

it.live("an inline pool's dump lists its slots", () =>
  Effect.gen(function* () {
    yield* T.begin((yield* Inline).run.hangs, { tenant: 7 })
    expect(yield* (yield* InlineOwner).dump).toMatchObject({ slots: [{ name: "hangs", tenant: "7" }], workers: [] })
  }).pipe(
    Effect.scoped,
    Effect.provide(WorkerPool.layerInline(Inline, { owner: InlineOwner, shutdown: { drain: 0, grace: 0 } })),
    Effect.provide(T.Observed)
  )
)
