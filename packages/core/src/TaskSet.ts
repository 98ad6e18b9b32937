/** The tasks of one worker pool. The module that has a task set as its default export is also the workers' program. */
import type * as Context from "effect/Context"
import * as Layer from "effect/Layer"
import { BadOption, onlyKeys } from "./internal/base/options.ts"
import { InitialData as initialData } from "./internal/context/initialData.ts"
import type { TypeId } from "./internal/task/definition.ts"
import { effectData } from "./internal/task/effect/effectData.ts"
import { addExtensions } from "./internal/wire/extensions.ts"
import { effectPlugin } from "./internal/worker/effect/runtime.ts"
import { makeTaskSet, referTo } from "./internal/worker/taskSet.ts"
import type * as Task from "./Task.ts"

/** Tasks by name. Their types are left open, or a task that is made in place would infer its own from these. */
export type Tasks = Readonly<Record<string, { readonly [TypeId]: unknown }>>

/** What a pool needs of a task set: where its module is. One from `at` has the types of the tasks, and not the tasks. */
export interface Reference<T extends Tasks = Tasks> {
  readonly url: string
  readonly tasks?: T
  readonly layer?: Layer.Layer<any, unknown>
}

/** Tasks, the module that they are in, and the Layer that each thread builds for them. */
export interface TaskSet<T extends Tasks = Tasks> extends Reference<T> {
  readonly tasks: T
}

/** The tasks of a module whose default export is a task set. */
export type TasksOf<Module extends { readonly default: TaskSet }> = Module["default"]["tasks"]

type Options<R> = [R] extends [never]
  ? [options?: { readonly layer?: Layer.Layer<never, unknown> }]
  : [options: { readonly layer: Layer.Layer<R, unknown> }]

const check = (options: { readonly layer?: unknown } = {}): void => {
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
): TaskSet<T> & { readonly layer: Layer.Layer<any, unknown> } => {
  const layer = (options?.layer ?? Layer.empty) as Layer.Layer<any, unknown>
  addExtensions(effectData)
  return { ...makeTaskSet(url, tasks, effectPlugin(layer), () => check(options)), layer }
}

/**
 * The task set of a module that only the workers import:
 * `TaskSet.at<typeof import("./tasks.ts")>(new URL("./tasks.ts", import.meta.url))`.
 */
export const at = <Module extends { readonly default: TaskSet }>(url: string | URL): Reference<TasksOf<Module>> => {
  addExtensions(effectData)
  return referTo(url)
}

/** The pool's `initialData` option, for a task set's Layer and for tasks that are Effects. */
export const InitialData: Context.Reference<unknown> = initialData
