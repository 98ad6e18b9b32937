import * as Context from "effect/Context"

/** A running task, as the code inside it can know it. */
export interface RunningTask {
  readonly pool: string
  readonly name: string | undefined
  /** The task from inside which this one was submitted. */
  readonly outer: RunningTask | undefined
}

export const CurrentTask: Context.Reference<RunningTask | undefined> = Context.Reference<RunningTask | undefined>(
  "@heddle/core/CurrentTask",
  { defaultValue: () => undefined }
)
