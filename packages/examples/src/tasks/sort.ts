import { ForkJoin, TaskSet } from "@heddle/core"
import { merge } from "./merge.ts"

interface Range {
  readonly values: Float64Array<SharedArrayBuffer>
  readonly spare: Float64Array<SharedArrayBuffer>
  readonly low: number
  readonly high: number
}

export const mergeSort = ForkJoin.task<void, Range>({
  compute: ({ high, low, spare, values }, cx) => {
    if (high - low <= 8192) return void values.subarray(low, high).sort()
    const middle = (low + high) >>> 1
    const upper = cx.fork({ values, spare, low: middle, high })
    cx.compute({ values, spare, low, high: middle })
    cx.join(upper)
    merge(values, spare, low, middle, high)
  }
})

export default TaskSet.make(import.meta.url, { mergeSort })
