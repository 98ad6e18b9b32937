import { describe, expect, it } from "@effect/vitest"
import { Effect, Fiber, Stream } from "effect"
import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { DatabaseSync } from "node:sqlite"
import { eventually, temporaryFolder } from "../../../../test/programs.ts"
import { connect, freePort, postgres, postgresStorage, sqliteStorage, startRunner } from "./fixtures/setUp.ts"

/** Keeps the cluster busy until `finish`, which checks that every payload has given one right result. */
const startBatch = Effect.fn(function* (pool) {
  const results = []
  let sent = 0
  let ending = false
  const payloads = Stream.iterate(0, (n) => n + 1).pipe(
    Stream.takeWhile(() => !ending),
    Stream.tap(() => Effect.sync(() => sent++))
  )
  const batch = yield* pool.map.square(payloads, { unordered: true, concurrency: 8 }).pipe(
    Stream.runForEach((result) => Effect.sync(() => results.push(result))),
    Effect.forkChild
  )
  const until = (test) => Effect.raceFirst(eventually(test), Fiber.join(batch))
  return {
    results,
    until,
    servedBy: (runner) => {
      const from = results.length
      return until(() => results.slice(from).some((result) => result.pid === runner.child.pid))
    },
    finish: Effect.gen(function* () {
      ending = true
      yield* Fiber.join(batch)
      const sorted = results.map(({ n, square }) => [n, square]).sort(([a], [b]) => a - b)
      expect(sorted).toEqual(Array.from({ length: sent }, (_, n) => [n, n * n]))
    })
  }
})

describe.concurrent("a cluster", () => {
  for (const [name, setUp] of Object.entries({ SQLite: sqliteStorage, PostgreSQL: postgresStorage })) {
    it.live.skipIf(name === "PostgreSQL" && !postgres)(
      `on ${name} loses nothing as runners are killed, added and stopped`,
      () =>
        Effect.gen(function* () {
          const { server, storage } = yield* setUp
          const [first, second] = yield* Effect.all([startRunner({ storage }), startRunner({ storage })], {
            concurrency: 2
          })
          const pool = yield* connect({ storage, unavailableAfter: "30 seconds" })
          const batch = yield* startBatch(pool)
          yield* batch.servedBy(second)
          yield* batch.servedBy(first)

          first.child.kill("SIGKILL")
          const third = yield* startRunner({ storage })
          yield* batch.servedBy(third)
          second.child.kill("SIGTERM")
          yield* second.exit
          yield* batch.servedBy(third)
          yield* batch.finish
          expect(yield* pool.stats).toMatchObject({ failed: 0, completed: batch.results.length })
          if (server === undefined) return

          const impatient = yield* connect({ storage, unavailableAfter: "500 millis" })
          server.child.kill("SIGQUIT")
          const error = yield* Effect.flip(Effect.forever(impatient.run.square(1)))
          expect(error).toMatchObject({
            _tag: "WorkerLost",
            reason: "unavailable",
            detail: expect.stringContaining("database")
          })
        }),
      120_000
    )
  }

  it.live(
    "goes on past a runner that is stuck on one task",
    () =>
      Effect.gen(function* () {
        const { storage } = yield* sqliteStorage
        const GATE = join(yield* temporaryFolder, "gate")
        const [slow] = yield* Effect.all([startRunner({ storage, env: { GATE } }), startRunner({ storage })], {
          concurrency: 2
        })
        const pool = yield* connect({ storage })
        const batch = yield* startBatch(pool)
        yield* batch.until(() => batch.results.length > 100)
        const behind = Math.max(...batch.results.map(({ n }) => n)) + 1 - batch.results.length
        // One call is on the slow runner, and one may be looking for room.
        expect(behind).toBeLessThanOrEqual(2)
        writeFileSync(GATE, "")
        yield* batch.servedBy(slow)
        yield* batch.finish
      }),
    120_000
  )

  it.live(
    "gives up on a task that keeps killing its runner, and forgets the dead",
    () =>
      Effect.gen(function* () {
        const { storage } = yield* sqliteStorage
        const runners = yield* Effect.forEach([1, 2, 3], () => startRunner({ storage }), { concurrency: 3 })
        const pool = yield* connect({ storage, tries: 2, unavailableAfter: "30 seconds" })
        expect(yield* Effect.flip(pool.run.killRunner())).toMatchObject({ _tag: "WorkerLost", reason: "crash" })
        expect((yield* pool.run.square(3)).square).toBe(9)
        yield* eventually(() => runners.filter(({ child }) => child.signalCode === null).length === 1)

        const database = new DatabaseSync(storage.sqlite, { timeout: 5000 })
        const tables = database
          .prepare("SELECT name FROM sqlite_master WHERE name LIKE 'heddle%' AND type = 'table'")
          .all()
        const { name } = tables.find((table) => table.name.endsWith("_runners"))
        const count = (where) => database.prepare(`SELECT count(*) AS n FROM ${name} WHERE ${where}`).get().n
        yield* eventually(() => count("last_heartbeat < datetime('now', '-4 seconds')") >= 2)
        yield* startRunner({ storage })
        yield* eventually(() => count("true") === 2)
        expect(tables.filter((table) => /messages|replies/.test(table.name))).toEqual([])
        database.close()
      }),
    120_000
  )

  it.live("with no runner fails a call, and with no database fails to start", () =>
    Effect.gen(function* () {
      const pool = yield* connect({ ...(yield* sqliteStorage), unavailableAfter: "300 millis" })
      const errors = yield* Effect.forEach([1, 2, 3], (n) => Effect.flip(pool.run.square(n)), { concurrency: 3 })
      for (const error of errors) expect(error.message).toMatch(/lost task "square": no runner is registered/)

      const storage = { postgres: `postgres://heddle:hunter2@127.0.0.1:${yield* freePort}/postgres` }
      const failure = yield* Effect.flip(connect({ storage }))
      expect(failure._tag).toBe("StartFailed")
      expect(failure.message).not.toContain("hunter2")
    })
  )
})
