/** The tasks of one worker pool, with no Effect. */
import { BadOption } from "../internal/base/options.ts"
import type { Definition } from "../internal/task/definition.ts"
import { noEffects } from "../internal/worker/plugin.ts"
import { makeTaskSet, referTo } from "../internal/worker/taskSet.ts"
import type { Reference, Tasks, TaskSet, TasksOf } from "../TaskSet.ts"

export type { Reference, Tasks, TaskSet, TasksOf } from "../TaskSet.ts"

const USE_FULL = `import TaskSet from "@heddle/core"`

/** `export default TaskSet.make(import.meta.url, { score })`. Its module is also the workers' program. */
export const make = <const T extends Tasks>(url: string | URL, tasks: T, options?: never): TaskSet<T> =>
  makeTaskSet(url, tasks, noEffects, () => {
    if (options !== undefined) throw new BadOption("options", `are not for a plain set; for a Layer, ${USE_FULL}`)
    const name = Object.keys(tasks).find((key) => !(tasks[key] as unknown as Definition).isPlain)
    if (name !== undefined) throw new BadOption(`"${name}"`, `is not a plain task; ${USE_FULL}, which takes both kinds`)
  })

/**
 * The task set of a module that only the workers import:
 * `TaskSet.at<typeof import("./tasks.ts")>(new URL("./tasks.ts", import.meta.url))`.
 */
export const at = <Module extends { readonly default: TaskSet }>(url: string | URL): Reference<TasksOf<Module>> =>
  referTo(url)
