import { makeHandle } from "../pool/handle.ts"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Scope from "effect/Scope"
import type { InvalidConfig, StartFailed } from "../../Errors.ts"
import type { Tasks, TaskSet } from "../../TaskSet.ts"
import type { Options, Owner } from "../../WorkerPool.ts"
import type { Host } from "../base/platform.ts"
import { buildPool } from "../lifecycle/owner.ts"
import { warnIfOversubscribed } from "../lifecycle/registry.ts"
import { resolveOptions } from "../pool/options.ts"
import { routesOf } from "../task/route.ts"
import { hostBackend } from "./backend.ts"
import { HostPool } from "./hostPool.ts"

/** A pool of `host`'s workers that is ready when this returns. */
export const makePool = <T extends Tasks>(
  name: string,
  taskSet: TaskSet<T>,
  options: Options,
  host: Host
): Effect.Effect<Owner<T>, InvalidConfig | StartFailed, Scope.Scope> =>
  Effect.gen(function* () {
    const scope = yield* Scope.fork(yield* Effect.scope)
    const { controls, pool } = yield* buildPool(
      name,
      options,
      () => resolveOptions(options, String(options.url ?? taskSet.url), host),
      ({ admission, workers }, context) =>
        Effect.succeed(new HostPool(name, admission, workers, routesOf(name, taskSet.tasks), host, context))
    ).pipe(Scope.provide(scope))
    yield* warnIfOversubscribed(host.processors)
    // Even a pool with no core workers starts one, so that a broken module fails here and not at the first call.
    pool.admission.prestart(Math.max(1, pool.admission.settings.core))
    pool.proceed()
    yield* Effect.onExit(Deferred.await(pool.startup.done), (exit) =>
      exit._tag === "Failure" ? Scope.close(scope, exit) : Effect.void
    )
    return { ...controls, pool: makeHandle<T>(hostBackend(pool)) }
  })
