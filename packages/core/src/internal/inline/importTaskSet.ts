import * as Effect from "effect/Effect"
import type { TaskSet } from "../../TaskSet.ts"
import { compiledUrl } from "../base/compiled.ts"
import { StartFailed } from "../errors/classes.ts"

/** What Node, Bun, Deno and Vitest say. Only the message tells which module is missing on all of them. */
const NOT_FOUND = /^(?:Cannot find module|Module not found) ['"](.*?)['"](?:\s|\.?$)/m

const fileOf = (url: string): string => url.slice(Math.max(url.lastIndexOf("/"), url.lastIndexOf("\\")) + 1)

/** The module itself is not there, as opposed to one that it imports. Core has no file system to ask. */
const isMissing = ({ cause, url }: StartFailed): boolean => {
  const missing = NOT_FOUND.exec((cause as Error | undefined)?.message ?? "")?.[1]
  return missing !== undefined && [fileOf(missing), encodeURI(fileOf(missing))].includes(fileOf(url))
}

const importAt = (executor: string, url: string): Effect.Effect<TaskSet, StartFailed> =>
  Effect.tryPromise({
    try: () => import(/* @vite-ignore */ /* webpackIgnore: true */ url),
    catch: (cause) => new StartFailed({ executor, url, problem: `importing it failed with ${String(cause)}`, cause })
  }).pipe(
    Effect.map((module) => module.default?.default ?? module.default),
    Effect.filterOrFail(
      (taskSet) => taskSet?.tasks !== undefined,
      () => new StartFailed({ executor, url, problem: "it has no task set as its default export" })
    )
  )

/** Takes the compiled file if only that is there, as a pool of workers does. */
export const importTaskSet = (executor: string, url: string): Effect.Effect<TaskSet, StartFailed> =>
  Effect.catch(importAt(executor, url), (failure) =>
    compiledUrl(url) === url || !isMissing(failure)
      ? Effect.fail(failure)
      : Effect.mapError(importAt(executor, compiledUrl(url)), (second) => (isMissing(second) ? failure : second))
  )
