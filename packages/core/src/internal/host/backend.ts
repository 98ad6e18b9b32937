import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import { Lazy } from "../base/lazy.ts"
import { callingJobOf } from "../context/callingJob.ts"
import { unwrapStream } from "../effect/light.ts"
import { loaded } from "../lifecycle/loading.ts"
import type { Backend } from "../pool/backend.ts"
import { cannotCross } from "../task/route.ts"
import { Packer } from "../wire/copy.ts"
import type { HostPool } from "./hostPool.ts"

/** Enough batches under way that a worker finds the next one waiting. */
const BATCHES_PER_WORKER = 4

const callStreams = new Lazy(() => import("./streams.ts"))

const broadcastOn = (pool: HostPool): Backend["broadcast"] => {
  const packer = new Packer(pool.host)
  return (route, payload, replace) =>
    Effect.callback<unknown, unknown>((resume) => {
      if (!pool.admission.open) return resume(Effect.fail(pool.rejected("closed")))
      // It would wait for the task that is waiting for it.
      if (callingJobOf(Fiber.getCurrent()!.context, pool)) return resume(Effect.fail(pool.rejected("nested")))
      try {
        const packet = packer.pack((writer) => route.payload.write(writer, payload))
        pool.broadcasts.send(route, packet, replace, (exit) => pool.runQueue.add({ advance: () => resume(exit) }))
      } catch (problem) {
        resume(Exit.die(cannotCross(route, "payload", problem)))
      }
      pool.proceed()
    })
}

/** The Effects of a pool of threads or processes. */
export const hostBackend = (pool: HostPool): Backend => ({
  name: pool.name,
  routes: pool.tasks.routes,
  stats: Effect.sync(() => pool.stats()),
  get bulkWindow() {
    return Math.min(pool.bulkWindow, Math.max(64, pool.admission.permits.capacity * 4))
  },
  call: (route, payload, options, mode) => pool.call(route, payload, options, mode),
  batching: {
    // With a key they go one after another, which keeps their order.
    window: (options) =>
      options?.key === undefined ? Math.min(pool.bulkWindow, pool.admission.permits.capacity * BATCHES_PER_WORKER) : 1,
    isAllowed: pool.admission.settings.rate === undefined,
    call: (route, batch, options) => pool.call(route, undefined, options, { waitForCapacity: true, batch })
  },
  stream: (route, payload, options, input) =>
    unwrapStream(
      Effect.map(loaded(callStreams), ({ CallStreams }) => {
        const streams = new CallStreams(pool.host, route)
        return streams.open(pool.call(route, payload, options, { streams }), input)
      })
    ),
  broadcast: broadcastOn(pool),
  abandoned: (key) => pool.calls.keys.abandoned.get(String(key))?.ended,
  rejectQueued: () => {
    pool.calls.failUnclaimed(() => Exit.fail(pool.rejected("closed")))
    pool.proceed()
  },
  rejected: (reason) => pool.rejected(reason)
})
