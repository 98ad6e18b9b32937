import type { Priority } from "../../Executor.ts"
import { oneOf } from "../base/options.ts"

export const priorities: ReadonlyArray<Priority> = ["high", "normal", "low"]

export const HIGH = 0
export const NORMAL = 1
export const LOW = 2

export const rankOf = (priority: Priority | undefined): number =>
  priority === undefined ? NORMAL : priorities.indexOf(oneOf("priority", priority, priorities))
