import { Parallel, Task, TaskSet } from "@heddle/core"
import { Schema, Stream } from "effect"
import { Transferable } from "effect/workers"
import { increment, overwrite } from "../calls/work.ts"

export type Doubles = Float64Array<SharedArrayBuffer>

const over = <A>(
  end: (values: Parallel.Pipeline<number>, array: Doubles) => Parallel.Finished<A>
): Task.Task<Doubles, A> => Parallel.task({ pipeline: (array: Doubles) => end(Parallel.fromTypedArray(array), array) })

export default TaskSet.make(import.meta.url, {
  increment: Task.make({ payload: Schema.Number, success: Schema.Number, run: increment }),
  overwrite: Task.make({
    payload: Transferable.Uint8Array,
    success: Transferable.Uint8Array,
    run: (bytes) => overwrite(bytes) as typeof bytes
  }),
  incrementAll: Task.stream({
    input: Schema.Number,
    success: Schema.Number,
    run: (_: void, cx) => Stream.map(cx.input, increment)
  }),
  count: over((values) => values.filter((v) => Math.sin(v) > 0).count()),
  max: over((values) => values.map(Math.sin).max()),
  reduce: over((values) => values.map(Math.sin).reduce(0, (a, b) => a + b)),
  flatMap: over((values) => values.flatMap((v) => [v, Math.sin(v)]).sum()),
  toArray: over((values) => values.map(Math.sin).toArray()),
  toTypedArray: over((values) => values.map(Math.sin).toTypedArray(Float64Array)),
  groupBy: over((values) =>
    values.groupBy(
      (v) => v % 100,
      Math.sin,
      (a, b) => a + b
    )
  ),
  every: over((values) => values.every((v) => Math.sin(v) < 2)),
  sort: over((values) => values.sort((a, b) => a - b)),
  sortNumbers: over((values) => values.sortNumbers(Float64Array)),
  forEach: Parallel.task({
    pipeline: ({ from, to }: { from: Doubles; to: Doubles }) =>
      Parallel.range(0, from.length).forEach((i) => (to[i] = Math.sin(from[i])))
  })
})
