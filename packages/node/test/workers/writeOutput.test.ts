import { describe, expect, it } from "@effect/vitest"
import { Effect, Fiber, Logger, Metric, Tracer } from "effect"
import { spawn } from "node:child_process"
import { once } from "node:events"
import { text } from "node:stream/consumers"
import { fileURLToPath } from "node:url"
import * as T from "../pool/support.ts"
import { line } from "./fixtures/tasks.ts"
import { poolOn } from "./support.ts"

const ROWS = 10_000
/** About as many lines as the host's output may hold, and more than that and two windows. */
const [FULL, MOST] = [2600, 4000]

/** A pool whose output, logs, spans and metrics all go into a pipe that nobody reads until `drain` is called. */
const stalled = Effect.fnUntraced(function* (isolation) {
  const lines = []
  const notes = []
  let isStalled = true
  const put = (text) => void (/^\d+\.+$/.test(text) ? lines : notes).push(text)
  const registry = new Map()
  registry.set = (key, metric) => {
    if (metric.id === "rows") put(metric.attributes.row)
    return Map.prototype.set.call(registry, key, metric)
  }
  const observed = (effect) =>
    effect.pipe(
      Effect.provide(Logger.layer([Logger.make(({ message }) => put(message[0]))])),
      Effect.withTracer(Tracer.make({ span: (options) => (put(options.name), new Tracer.NativeSpan(options)) })),
      Effect.provideService(Metric.MetricRegistry, registry)
    )
  const pool = yield* observed(
    poolOn(isolation, () => ({
      write: (_, bytes) => put(Buffer.from(bytes).toString().trimEnd()),
      unwritten: () => (isStalled ? 100 * lines.length : 0)
    }))
  )
  const drain = Effect.sync(() => void (isStalled = false))
  yield* Effect.addFinalizer(() => drain)
  /** A worker that is not held back gets to its end before the lines stop coming. */
  const untilFull = Effect.gen(function* () {
    for (let seen = 0; seen < FULL || seen < lines.length;) {
      seen = lines.length
      yield* Effect.sleep(50)
    }
  })
  return { drain, lines, notes, pool, untilFull, start: (call) => T.start(observed(call)) }
})

describe.each(T.isolations)("on a %s", (isolation) => {
  it.live.each(["console", "stdout", "log", "span", "metric"])(
    "a task that writes by %s waits for a slow reader, can be cancelled meanwhile, and otherwise loses nothing",
    (how) =>
      T.alone(function* () {
        const { drain, lines, notes, pool, start, untilFull } = yield* stalled(isolation)
        const stage = yield* T.makeStage
        const worker = yield* pool.run.whoami()
        const endless = yield* start(pool.run.writes({ dir: stage.dir, how, rows: 2 * ROWS }))
        yield* untilFull
        yield* Fiber.interrupt(endless)
        // Metrics go 1,024 at a time.
        expect(lines.length).toBeLessThan(how === "metric" ? 2 * MOST : MOST)
        expect(stage.trail()).toEqual([])
        if (how !== "metric") expect(notes).toEqual(["finalized"])
        expect(yield* pool.run.whoami()).toBe(worker)
        if (how === "metric") return

        const from = lines.length
        const finite = yield* start(pool.run.writes({ dir: stage.dir, how, rows: ROWS }))
        yield* drain
        yield* Fiber.join(finite)
        expect(lines.slice(from)).toEqual(T.range(ROWS).map(line))
      })()
  )

  it("a host whose pipe is not read holds little, and every line arrives once it is", async () => {
    const script = fileURLToPath(new URL("./fixtures/script.ts", import.meta.url))
    const child = spawn(process.execPath, ["--no-warnings", script, isolation, "flood"], {
      env: { NO_COLOR: "1" },
      timeout: 55_000
    })
    const [held] = await once(child.stderr, "data")
    const lines = (await text(child.stdout)).split("\n")
    expect(parseInt(String(held))).toBeLessThan(100 * MOST)
    expect(lines).toEqual([...T.range(30_000).map(line), `"written"`, ""])
  })

  it.live(
    "a cancelled task that goes on writing is not held up, and what it loses is counted",
    T.alone(function* () {
      const { lines, notes, pool, start, untilFull } = yield* stalled(isolation)
      const fiber = yield* start(pool.run.writesDeafly({ rows: ROWS }))
      yield* untilFull
      yield* Fiber.interrupt(fiber)
      expect(lines.length).toBeLessThan(MOST)
      expect(notes).toEqual([expect.stringMatching(`task "writesDeafly" .* ${ROWS - lines.length} of its lines`)])
    })
  )

  it.live(
    "a finished task's timer that waits for a slow reader neither loses lines nor gets its worker killed",
    T.alone(function* () {
      const { drain, lines, pool, start, untilFull } = yield* stalled(isolation)
      yield* pool.run.writesLater({ rows: ROWS })
      yield* untilFull
      yield* Fiber.interrupt(yield* start(pool.run.waits()))
      expect((yield* pool.stats).kills).toBe(0)
      yield* drain
      yield* T.until(() => lines.length >= ROWS)
      expect(lines).toEqual(T.range(ROWS).map(line))
    })
  )
})
