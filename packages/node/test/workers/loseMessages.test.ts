import { describe, expect, it } from "@effect/vitest"
import { Effect, Fiber } from "effect"
import * as T from "../pool/support.ts"
import { unreadable } from "./fixtures/unreadable.ts"
import { poolOn } from "./support.ts"

const lost = { _tag: "WorkerLost", detail: expect.stringMatching(/could not (be )?read/) }

describe.each(T.isolations)("on a %s", (isolation) => {
  const spoiled = (message) => ({ ...message, extra: unreadable(isolation) })

  it.live(
    "a message that the host cannot read loses its worker, whether or not other mail follows it",
    T.alone(function* () {
      const pool = yield* poolOn(isolation, () => ({}))
      expect(yield* Effect.flip(pool.run.spoils())).toMatchObject(lost)
      yield* pool.run.takes()
      const calls = [Effect.flip(pool.run.spoils()), Effect.exit(pool.run.takes())]
      const fiber = yield* T.start(Effect.all(calls, { concurrency: 2 }))
      // While the host is busy, a thread puts the next result in its mailbox.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50)
      expect((yield* Fiber.join(fiber))[0]).toMatchObject(lost)
      expect(yield* pool.run.takes()).toBe("taken")
    })
  )

  it.live(
    "a message that the worker cannot read loses it",
    T.alone(function* () {
      let spoils = true
      const pool = yield* poolOn(isolation, (host) => ({
        spawn: (init, events) => {
          const link = host.spawn(init, events)
          return { ...link, post: (message, transfer) => link.post(spoils ? spoiled(message) : message, transfer) }
        }
      }))
      // A payload this long goes by message.
      expect(yield* Effect.flip(pool.run.takes(new Uint8Array(1 << 26)))).toMatchObject(lost)
      spoils = false
      expect(yield* pool.run.takes()).toBe("taken")
    })
  )

  it.live(
    "a worker that cannot read its first message fails to start",
    T.alone(function* () {
      const starting = poolOn(isolation, (host) => ({ spawn: (init, events) => host.spawn(spoiled(init), events) }))
      expect((yield* Effect.flip(starting)).message).toMatch(/could not read its initialData/)
    })
  )
})
