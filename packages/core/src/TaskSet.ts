/** The tasks of one worker pool. The module that has a task set as its default export is also the workers' program. */
import type * as Context from "effect/Context"
import * as Layer from "effect/Layer"
import { BadOption, misuse, onlyKeys } from "./internal/base/options.ts"
import { InitialData as initialData } from "./internal/context/initialData.ts"
import { isDefinition } from "./internal/task/definition.ts"
import { effectPlugin } from "./internal/worker/effect/runtime.ts"
import * as Worker from "./internal/worker/main.ts"
import type * as Task from "./Task.ts"

/** Tasks by name. */
export type Tasks = Readonly<Record<string, Task.Any>>

/** Tasks, the module that they are in, and the Layer that each thread builds for them. */
export interface TaskSet<T extends Tasks = Tasks> {
  readonly url: string
  readonly tasks: T
  readonly layer: Layer.Layer<any, unknown>
}

type Options<R> = [R] extends [never]
  ? [options?: { readonly layer?: Layer.Layer<never, unknown> }]
  : [options: { readonly layer: Layer.Layer<R, unknown> }]

const check = (url: unknown, tasks: unknown, options: { readonly layer?: unknown } = {}): void => {
  // A CommonJS bundle has no `import.meta.url`, and its pool is given the `url` option.
  if (typeof url !== "string" && !(url instanceof URL) && url !== undefined)
    throw new BadOption("url", "is not a string or a URL; pass import.meta.url first")
  if (typeof tasks !== "object" || tasks === null || Symbol.iterator in tasks || isDefinition(tasks))
    throw new BadOption("tasks", "is not a record; give each task a name: { score }")
  if (Layer.isLayer(options)) throw new BadOption("options", "is a Layer; pass it as { layer }")
  onlyKeys("", options, ["layer"])
  if (options.layer !== undefined && !Layer.isLayer(options.layer))
    throw new BadOption("layer", "is not a Layer; join several with Layer.mergeAll")
}

/** `export default TaskSet.make(import.meta.url, { score }, { layer })`. The Layer is built once in each thread. */
export const make = <const T extends Tasks>(
  url: string | URL,
  tasks: T,
  ...[options]: Options<NoInfer<Task.Services<T[keyof T]>>>
): TaskSet<T> => {
  try {
    check(url, tasks, options)
  } catch (error) {
    throw misuse("TaskSet.make", error)
  }
  const stranger = Object.keys(tasks).find((name) => !isDefinition(tasks[name]))
  if (stranger !== undefined) {
    throw new TypeError(
      `TaskSet.make: "${stranger}" is not a task. Make it with Task.make, ForkJoin.task or Parallel.task`
    )
  }
  const layer = (options?.layer ?? Layer.empty) as TaskSet["layer"]
  // A worker's bootstrap finds this by name, and so needs no path to any file of Heddle's.
  const entry = { "~heddle/serve": Worker.serve.bind(undefined, tasks, effectPlugin(layer)) }
  return { url: String(url), tasks, layer, ...entry }
}

/** The pool's `initialData` option, for a task set's Layer and for tasks that are Effects. */
export const InitialData: Context.Reference<unknown> = initialData
