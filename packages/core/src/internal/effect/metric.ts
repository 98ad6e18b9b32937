import type * as Context from "effect/Context"
import * as Metric from "effect/Metric"

/** Puts a metric in the registry whose state is read only when it is scraped. Returns the function that removes it. */
export const registerReadOnly = <State>(
  metric: Metric.Metric<any, State>,
  context: Context.Context<never>,
  get: () => State
): (() => void) => {
  const registration = Metric.registerUnsafe(metric, context, { update: () => {}, modify: () => {}, get })
  return () => registration.remove()
}
