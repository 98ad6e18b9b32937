import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Scope from "effect/Scope"
import type { InvalidConfig, StartFailed } from "../../Errors.ts"
import type { Tasks, TaskSet } from "../../TaskSet.ts"
import { HostClock } from "../hostClock.ts"
import { checked } from "../options.ts"
import { type Controls, own, refuseShortLived } from "../owner.ts"
import type { Host } from "../platform.ts"
import { warnIfOversubscribed } from "../registry.ts"
import { routesOf } from "../task.ts"
import { PoolEngine } from "./engine.ts"
import { makeHandle, type WorkerPool } from "./handle.ts"
import { type Options, resolveAdmission, resolveWorkers } from "./options.ts"
import { workerBackend } from "./workerBackend.ts"

/** The handle, and the controls that the handle lacks. */
export interface Owner<T> extends Controls {
  readonly pool: WorkerPool<T>
}

/** A pool of `host`'s workers that is ready when this returns. */
export const makePool = <T extends Tasks>(
  name: string,
  taskSet: TaskSet<T>,
  options: Options,
  host: Host
): Effect.Effect<Owner<T>, InvalidConfig | StartFailed, Scope.Scope> =>
  Effect.gen(function* () {
    const admission = yield* checked(name, () => resolveAdmission(options, host.processors))
    const url = String(options.url ?? taskSet.url)
    const workers = yield* checked(name, () =>
      resolveWorkers(options, url, admission.max / host.processors, host.isolated)
    )
    yield* refuseShortLived(name, options.allowShortLived)
    const engine = new PoolEngine(
      name,
      admission,
      workers,
      routesOf(name, taskSet.tasks),
      host,
      yield* Effect.context<never>()
    )

    const scope = yield* Scope.fork(yield* Effect.scope)
    const controls = yield* Scope.provide(own(engine, new HostClock(host)), scope)
    yield* warnIfOversubscribed(host.processors)
    // Even a pool with no core workers starts one, so that a broken module fails here and not at the first call.
    engine.admission.prestart(Math.max(1, admission.core))
    engine.proceed()
    yield* Effect.onExit(Deferred.await(engine.started), (exit) =>
      exit._tag === "Failure" ? Scope.close(scope, exit) : Effect.void
    )
    return { ...controls, pool: makeHandle<T>(workerBackend(engine)) }
  })
