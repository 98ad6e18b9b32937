import { describe, expect, it } from "@effect/vitest"
import { Effect, Exit, Fiber, Scope } from "effect"
import { spawn } from "node:child_process"
import { once } from "node:events"
import { fileURLToPath } from "node:url"
import * as T from "./support.ts"

const closable = Effect.fnUntraced(function* (options) {
  const life = yield* T.makeStage
  const scope = yield* Scope.fork(yield* Effect.scope)
  const owner = yield* Scope.provide(T.makePool({ size: 1, initialData: { dir: life.dir }, ...options }), scope)
  return { ...owner, life, close: Scope.close(scope, Exit.void) }
})

const runScript = Effect.fnUntraced(function* (nodeOptions, ...args) {
  const script = fileURLToPath(new URL("./fixtures/script.ts", import.meta.url))
  const child = yield* Effect.acquireRelease(
    Effect.sync(() =>
      spawn(process.execPath, [...nodeOptions, script, ...args], { stdio: ["ignore", "pipe", "ignore"] })
    ),
    (child) => Effect.sync(() => child.kill("SIGKILL"))
  )
  let output = ""
  child.stdout.on("data", (bytes) => (output += bytes))
  // Workers share the script's output, so "close" comes only when they have ended too.
  const closed = once(child, "close")
  const ended = Effect.promise(() => closed.then(([code, signal]) => ({ code, signal, lines: output.split("\n") })))
  return { child, ended }
})

/** Nothing is read until the task has ended, so the pipe is full long before that. */
const expectAllOutput = Effect.fnUntraced(function* (isolation, action) {
  const stage = yield* T.makeStage
  const { child, ended } = yield* runScript(["--watch-kill-signal", "SIGTERM"], isolation, action, stage.dir)
  child.stdout.pause()
  yield* Effect.raceFirst(T.untilNoted(stage, "waiting"), ended)
  stage.open("end")
  yield* Effect.raceFirst(T.untilNoted(stage, "printed"), ended)
  child.stdout.resume()
  const { code, lines } = yield* ended
  expect(code).toBe(0)
  expect(lines.filter((line) => /^\d+$/.test(line)).slice(-20_000)).toEqual(T.range(20_000).map(String))
})

describe.each(T.isolations)("on a %s", (isolation) => {
  it.live(
    "closing finishes queued tasks, delivers their logs, finalizes each worker once, and refuses later calls",
    T.alone(function* () {
      const { close, life, pool } = yield* closable({ isolation, size: 2 })
      const held = [yield* T.begin(pool.run.hold), yield* T.begin(pool.run.hold)]
      const queued = [yield* T.start(pool.run.double(4)), yield* T.start(pool.run.chatters(2000))]
      const closing = yield* T.start(close)
      yield* T.untilStats(pool, ({ state }) => state === "shuttingDown")
      for (const { finish } of held) yield* finish
      yield* Fiber.join(closing)
      expect(yield* Effect.forEach(queued, Fiber.join)).toEqual([8, undefined])
      expect((yield* T.Logs).map(({ message }) => message[0])).toEqual(T.range(2000))
      expect(T.workersThat(life, "built")).toHaveLength(2)
      expect(T.workersThat(life, "released").sort()).toEqual(T.workersThat(life, "built").sort())

      for (const call of [pool.run.double(1), pool.submit.double(1), pool.forEach.double([1]), pool.broadcast.learn(1)])
        expect(yield* Effect.flip(call)).toMatchObject({ _tag: "Rejected", reason: "closed" })
      expect(yield* pool.stats).toMatchObject({ state: "terminated", workers: 0, threads: [] })
    })
  )

  it.live(
    "closing gives up on an endless loop and a native call, and names them",
    T.alone(function* () {
      const { pipe } = yield* T.makePipe(yield* T.makeStage)
      const { close, pool } = yield* closable({ isolation, size: 2, shutdown: { drain: 20, grace: 20 } })
      const running = [yield* T.begin(pool.run.spin), yield* T.begin((stage) => pool.run.native({ ...stage, pipe }))]
      const queued = yield* T.start(Effect.flip(pool.run.double(1)))
      yield* close
      expect((yield* Fiber.join(queued)).reason).toBe("closed")
      for (const { fiber } of running) expect(Exit.hasInterrupts(yield* Fiber.await(fiber))).toBe(true)
      const { text } = yield* T.untilLogged("closed by force")
      expect(text).toContain(`task "spin"`)
      expect(text).toContain(`task "native"`)
      expect(yield* pool.stats).toMatchObject({ running: 0, queued: 0, cancelled: 2, rejected: 1 })
    })
  )

  it.live(
    "the owner can stop intake, then stop everything, and still gets every finalizer",
    T.alone(function* () {
      const { awaitTermination, life, pool, shutdown, shutdownNow } = yield* closable({ isolation })
      const { stage } = yield* T.begin(pool.run.sleeps)
      const queued = yield* T.start(Effect.flip(pool.run.double(1)))
      yield* shutdown
      expect((yield* Effect.flip(pool.run.double(1))).reason).toBe("closed")
      expect((yield* awaitTermination(10)).terminated).toBe(false)
      yield* shutdownNow
      expect(yield* awaitTermination("1 minute")).toEqual({
        terminated: true,
        neverStarted: 1,
        interrupted: 1,
        stuck: 0
      })
      expect((yield* Fiber.join(queued)).reason).toBe("closed")
      expect(stage.trail()).toEqual(["started", "finalized"])
      expect(T.workersThat(life, "released")).toHaveLength(1)
    })
  )

  it.live("a script with an open pool exits once its tasks are done, with all of their output", () =>
    expectAllOutput(isolation, "idle")
  )
})

it.live("all that a process printed arrives, though it is killed straight afterwards", () =>
  expectAllOutput("process", "die")
)

it.live(
  "no process outlives a killed host, even in an endless loop",
  T.alone(function* () {
    const stage = yield* T.makeStage
    const { child, ended } = yield* runScript([], "process", "spin", stage.dir)
    yield* T.untilNoted(stage, "started")
    child.kill("SIGKILL")
    expect((yield* ended).signal).toBe("SIGKILL")
  })
)
