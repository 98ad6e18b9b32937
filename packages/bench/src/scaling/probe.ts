/** Tasks that time the steps of a hand-off, on a clock that all threads share. */
import { ForkJoin, TaskSet } from "@heddle/core"
import { Schema } from "effect"
import { threadId } from "node:worker_threads"

const now = (): number => Number(process.hrtime.bigint()) / 1e6

const busy = (millis: number): void => {
  for (const end = now() + millis; now() < end;);
}

/** Gives three figures for each round in which the fork ran beside its owner: to offer it, to start it, and to resume. */
const handOff = ForkJoin.task({
  payload: Schema.Struct({ rounds: Schema.Int, pause: Schema.Number }),
  success: Schema.Array(Schema.Number),
  compute: ({ pause, rounds }, cx): ReadonlyArray<number> => {
    if (rounds === 0) {
      const began = now()
      busy(pause)
      return [threadId, began, now()]
    }
    const figures: Array<number> = []
    for (let round = 0; round < rounds; round++) {
      busy(pause)
      const forking = now()
      const fork = cx.fork({ rounds: 0, pause })
      const forked = now()
      const [thread, began, ended] = cx.join(fork)
      // A fork that was over before `fork` returned had taken the owner's processor.
      if (thread !== threadId && ended > forked) figures.push(forked - forking, began - forked, now() - ended)
    }
    return figures
  }
})

const fib = ForkJoin.task({
  payload: Schema.Int,
  success: Schema.Int,
  compute: (n, cx): number => {
    if (n < 2) return n
    const left = cx.fork(n - 1)
    return cx.compute(n - 2) + cx.join(left)
  }
})

export default TaskSet.make(import.meta.url, { fib, handOff })
