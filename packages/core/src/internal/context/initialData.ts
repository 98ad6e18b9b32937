import * as Context from "effect/Context"

export const InitialData: Context.Reference<unknown> = Context.Reference<unknown>("@heddle/core/InitialData", {
  defaultValue: () => undefined
})
