/** The tasks of one worker pool. The module that has a task set as its default export is also the workers' program. */
import type * as Context from "effect/Context"
import * as Layer from "effect/Layer"
import { InitialData as initialData, isDefinition } from "./internal/task.ts"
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

/** `export default TaskSet.make(import.meta.url, { score }, { layer })`. The Layer is built once in each thread. */
export const make = <const T extends Tasks>(
  url: string | URL,
  tasks: T,
  ...[options]: Options<NoInfer<Task.Services<T[keyof T]>>>
): TaskSet<T> => {
  const stranger = Object.keys(tasks).find((name) => !isDefinition(tasks[name]))
  if (stranger !== undefined) {
    throw new TypeError(
      `TaskSet.make: "${stranger}" is not a task. Make it with Task.make, ForkJoin.task or Parallel.task`
    )
  }
  const layer = (options?.layer ?? Layer.empty) as TaskSet["layer"]
  // A worker's bootstrap finds this by name, and so needs no path to any file of Heddle's.
  const entry = { "~heddle/serve": Worker.serve.bind(undefined, tasks, layer) }
  return { url: String(url), tasks, layer, ...entry }
}

/** The pool's `initialData` option, for a task set's Layer and for tasks that are Effects. */
export const InitialData: Context.Reference<unknown> = initialData
