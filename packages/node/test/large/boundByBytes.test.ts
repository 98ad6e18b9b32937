import { describe, expect, layer } from "@effect/vitest"
import { Deadline } from "@heddle/core"
import { NodeWorkerPool } from "@heddle/node"
import { Effect, Fiber, Stream } from "effect"
import { defectOf, isolations, range, start } from "../pool/support.ts"
import { hold, Pool, poolOf, realTime } from "./support.ts"
import tasks from "./tasks.ts"

const bytes = new Uint8Array(8 << 20)
/** How many of them make 64 MB. */
const ROOM = 8

/** Payloads that say when they are captured. */
const watched = () => {
  const captured = []
  const payload = (id) => ({
    bytes,
    get id() {
      return (captured.push(id), id)
    }
  })
  return { captured, payload }
}

const burst = (pool, payload, count, options = undefined) =>
  Effect.forEach(range(count), (id) => start(pool.run.note(payload(id), options)))

describe.each(isolations)("on a %s", (isolation) => {
  layer(poolOf({ isolation, size: 1 }), realTime)("a queue of large payloads", (it) => {
    it.effect.each([undefined, { key: "a" }])("captures only 64 MB, and runs all in order (%o)", (options) =>
      Effect.gen(function* () {
        const [pool, { captured, payload }] = [yield* Pool, watched()]
        const { release } = yield* hold(pool)
        const calls = yield* burst(pool, payload, 12, options)
        const small = yield* start(pool.run.note({ id: 12 }, options))
        expect(captured).toEqual(range(ROOM))
        expect(yield* pool.stats).toMatchObject({ running: 1, queued: 13, waiting: 0, rejected: 0 })
        yield* release
        yield* Fiber.joinAll([...calls, small])
        expect(yield* pool.run.noted()).toEqual(range(13))
      })
    )

    it.effect("returns from submit only once the payload is captured, and lets a higher priority pass", () =>
      Effect.gen(function* () {
        const [pool, { captured, payload }] = [yield* Pool, watched()]
        const { release } = yield* hold(pool)
        yield* burst(pool, payload, ROOM)
        const late = yield* start(Effect.map(pool.submit.note(payload("late")), (future) => [future, [...captured]]))
        yield* pool.submit.note(payload("urgent"), { priority: "high" })
        expect(late.pollUnsafe()).toBeUndefined()
        yield* release
        const [future, capturedByThen] = yield* Fiber.join(late)
        expect(capturedByThen).toContain("late")
        yield* future
        expect(yield* pool.run.noted()).toEqual(["urgent", ...range(ROOM), "late"])
      })
    )

    it.effect("never captures a call that is interrupted or expires, and fails only one that cannot cross", () =>
      Effect.gen(function* () {
        const [pool, { captured, payload }] = [yield* Pool, watched()]
        const { release } = yield* hold(pool)
        const calls = yield* burst(pool, payload, ROOM + 2)
        const unfit = yield* start(defectOf(pool.submit.note({ id: () => 1 })))
        const last = yield* start(pool.run.note(payload("last")))
        yield* Fiber.interrupt(calls[ROOM])
        yield* Effect.flip(Deadline.within(pool.run.note(payload("expired")), 5))
        yield* Fiber.interrupt(calls[0])
        expect(captured).toEqual([...range(ROOM), ROOM + 1])
        yield* release
        expect((yield* Fiber.join(unfit)).message).toContain("its payload cannot be sent")
        yield* Fiber.join(last)
        expect(yield* pool.run.noted()).toEqual([...range(ROOM).slice(1), ROOM + 1, "last"])
      })
    )

    it.effect("bounds map, and sends a payload that is larger than the bound", () =>
      Effect.gen(function* () {
        const [pool, { captured, payload }] = [yield* Pool, watched()]
        const { release } = yield* hold(pool)
        const mapped = yield* start(Stream.runDrain(pool.map.note(Stream.fromIterable(range(12).map(payload)))))
        while ((yield* pool.stats).queued < 12) yield* Effect.yieldNow
        expect(captured).toHaveLength(ROOM)
        yield* release
        yield* Fiber.join(mapped)
        yield* pool.forEach.note([12].map((id) => ({ id, bytes: new Uint8Array(65 << 20) })))
        expect(yield* pool.run.noted()).toEqual(range(13))
      })
    )

    it.effect("drains the calls that it has yet to capture", () =>
      Effect.gen(function* () {
        const owner = yield* NodeWorkerPool.make("Draining", tasks, { isolation, size: 1, startTimeout: "50 seconds" })
        const { release } = yield* hold(owner.pool)
        const calls = yield* burst(owner.pool, watched().payload, ROOM + 3)
        yield* owner.shutdown
        yield* release
        yield* Fiber.joinAll(calls)
      })
    )
  })
})
