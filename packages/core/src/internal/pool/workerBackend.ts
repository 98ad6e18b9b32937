import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as Stream from "effect/Stream"
import { laneOf } from "../admission/priority.ts"
import { Writer } from "../codec/writer.ts"
import { cannotCross, type Route } from "../task.ts"
import type { AnyResult, Backend, CallOptions, Manner } from "./backend.ts"
import { forEachInBatches } from "./batches.ts"
import { type Batch, Call } from "./call.ts"
import type { PoolEngine } from "./engine.ts"
import { Pipes } from "./pipes.ts"

/** The Effects of a pool of threads or processes. */
export const workerBackend = (engine: PoolEngine): Backend => {
  const call = (
    route: Route,
    payload: unknown,
    options: CallOptions | undefined,
    manner?: Manner & { batch?: Batch; pipes?: Pipes }
  ): AnyResult =>
    Effect.callback<unknown, unknown>((resume) => {
      const made = new Call(engine, route, payload, options, Fiber.getCurrent()!, resume)
      if (options !== undefined) made.lane = laneOf(options.priority)
      if (manner !== undefined) {
        made.onAdmitted = manner.admitted
        made.patient = manner.patient === true
        made.batch = manner.batch
        made.pipes = manner.pipes
      }
      engine.submit(made)
      return Effect.suspend(() => engine.cancel(made))
    })

  return {
    name: engine.name,
    routes: engine.routes,
    stats: Effect.sync(() => engine.stats()),
    get bulkWindow() {
      return Math.min(engine.bulkWindow, Math.max(64, engine.admission.settings.max * 4))
    },
    call,
    forEach: (route, payloads, options) =>
      forEachInBatches(
        route,
        payloads,
        options?.key === undefined ? engine.admission.settings.max : 0,
        engine.bulkWindow,
        (batch) => call(route, undefined, options, { patient: true, batch })
      ),
    stream: (route, payload, options, input) =>
      Stream.suspend(() => {
        const pipes = new Pipes()
        return pipes.open(engine.host, route, call(route, payload, options, { pipes }), input)
      }),
    broadcast: (route, payload, replace) =>
      Effect.callback<unknown, unknown>((resume) => {
        if (!engine.admission.open) return resume(Effect.fail(engine.rejected("closed")))
        const workers = engine.crew.workers.filter((worker) => worker.phase === "starting" || worker.phase === "ready")
        try {
          const writer = new Writer(engine.host)
          route.payload.write(writer, payload)
          engine.broadcasts.send(route, writer.take().packet, replace, workers, (exit) =>
            engine.agenda.add({ advance: () => resume(exit) })
          )
        } catch (problem) {
          resume(Exit.die(cannotCross(route, "payload", problem)))
        }
        engine.proceed()
      }),
    rejected: (reason) => engine.rejected(reason)
  }
}
