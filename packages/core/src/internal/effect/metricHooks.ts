import * as Context from "effect/Context"
import type * as Metric from "effect/Metric"

type Metadata = Metric.Metric.Metadata<any, any>

export const stateOfMetric = ({ hooks }: Metadata): unknown => hooks.get(Context.empty())

/** Calls `listener` after each update. `relative` is true for `Metric.modify`. */
export const observeUpdates = ({ hooks }: Metadata, listener: (input: unknown, relative: boolean) => void): void => {
  const observed =
    (apply: typeof hooks.update, relative: boolean): typeof hooks.update =>
    (input, context) => {
      apply(input, context)
      listener(input, relative)
    }
  Object.assign(hooks, { update: observed(hooks.update, false), modify: observed(hooks.modify, true) })
}
