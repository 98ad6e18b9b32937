/** Worker pools on Node's threads, or on child processes. */
import { type InvalidConfig, StartFailed, type TaskSet, type WorkerPool } from "@heddle/core"
import { BadOption, checked, makePool, oneOf, whole } from "@heddle/core/Platform"
import * as Config from "effect/Config"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import { createRequire } from "node:module"
import { resolve } from "node:path"
import { pathToFileURL } from "node:url"
import { isInsideWorker } from "./internal/bootstrap.ts"
import { makeHost } from "./internal/host.ts"
import type { SpawnSettings } from "./internal/spawn.ts"

/** The options of any worker pool, and those that are Node's. */
export interface Options extends WorkerPool.Options, SpawnSettings {
  /** `"process"` survives a segfault or an abort, at the cost of shared memory and stealing. Default `"thread"`. */
  readonly isolation?: "thread" | "process" | undefined
}

const nodeOptions: ReadonlyArray<keyof Options> = ["isolation", "env", "execArgv", "maxHeapMb"]

const check = ({ allowShortLived, env, execArgv, isolation, maxHeapMb }: Options): void => {
  oneOf("isolation", isolation ?? "thread", ["thread", "process"])
  if (maxHeapMb !== undefined) whole("maxHeapMb", maxHeapMb, 1)
  if (execArgv !== undefined && !Array.isArray(execArgv)) throw new BadOption("execArgv", "must be an array of strings")
  if (env !== undefined && typeof env !== "object") throw new BadOption("env", "must be a record of strings")
  if (!isInsideWorker() || allowShortLived) return
  throw new BadOption(
    "allowShortLived",
    "is not set, and the pool is being built inside a worker, so each worker would start workers of its own. " +
      "Keep the application out of the task module and what that imports"
  )
}

const toUrl = (location: string | URL): string =>
  /^[a-z][\w+.-]+:/i.test(String(location)) ? String(location) : pathToFileURL(location as string).href

/** The file that Node was started with, found as Node finds it: through links, and with its extension added. */
const isEntry = (url: string): Effect.Effect<boolean> =>
  Effect.try(() => pathToFileURL(createRequire(url).resolve(resolve(process.argv[1]))).href === url).pipe(
    Effect.orElseSucceed(() => false)
  )

/** A pool that lives as long as the scope, with the controls of its owner. Its core workers are ready on return. */
export const make = <T extends TaskSet.Tasks>(
  name: string,
  taskSet: TaskSet.TaskSet<T>,
  options: Options = {}
): Effect.Effect<WorkerPool.Owner<T>, InvalidConfig | StartFailed, Scope.Scope> =>
  Effect.gen(function* () {
    yield* checked(name, () => check(options))
    const url = toUrl(options.url ?? taskSet.url)
    if (yield* isEntry(url)) {
      const problem =
        "that is this process's entry, so each worker would start the application again. Move the tasks to a module " +
        "of their own. Under a bundler, build that as a second entry and pass its location as the url option."
      return yield* new StartFailed({ executor: name, url, problem })
    }
    const host = makeHost(options.isolation === "process", options)
    return yield* makePool(name, taskSet, { ...options, url }, host, nodeOptions)
  })

/** Provides a worker pool for as long as the Layer lives. */
export const layer = <Self, T extends TaskSet.Tasks>(
  service: WorkerPool.Key<Self, T>,
  options?: Options
): Layer.Layer<Self, InvalidConfig | StartFailed> =>
  Layer.effect(
    service,
    Effect.map(make(service.key, service.taskSet, options), (owner) => owner.pool)
  )

/** `layer` with options from Config: `{ size: Config.Int("THREADS") }`. */
export const layerConfig = <Self, T extends TaskSet.Tasks>(
  service: WorkerPool.Key<Self, T>,
  options: Config.Wrap<Options>
): Layer.Layer<Self, InvalidConfig | StartFailed | Config.ConfigError> =>
  Layer.unwrap(Effect.map(Config.unwrap<Options>(options), (read) => layer(service, read)))
