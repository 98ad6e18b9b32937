import { ForkJoin, Parallel, Task, TaskSet } from "@heddle/core/plain"

const state = { greeting: "", unwound: 0, made: 0 }

const unwinding = async function* (items) {
  try {
    yield* items
  } finally {
    state.unwound++
  }
}

const counting = function* () {
  for (state.made = 0; ;) yield state.made++
}

export default TaskSet.make(import.meta.url, {
  echo: Task.make({ run: (value) => value }),
  later: Task.make({ run: async (n) => n + 1 }),
  fail: Task.make({ run: () => Promise.reject(new RangeError("out of range")) }),
  seed: Task.make({ run: (_, cx) => cx.initialData }),
  greet: Task.make({ run: (greeting) => void (state.greeting = greeting) }),
  state: Task.make({ run: () => state }),
  spin: Task.make({
    killAfter: "never",
    run: (_, cx) => {
      for (; ; cx.progress(1)) cx.checkpoint()
    }
  }),
  stubborn: Task.make({
    killAfter: "10 millis",
    run: (_, cx) => {
      for (;;) cx.progress(1)
    }
  }),
  fib: ForkJoin.task({
    compute: (n, cx) => {
      if (n < 2) return n
      const left = cx.fork(n - 1)
      return cx.compute(n - 2) + cx.join(left)
    }
  }),
  sum: Parallel.task({ pipeline: (n) => Parallel.range(0, n).sum() }),
  doubles: Task.stream({
    async *run(_, cx) {
      for await (const n of unwinding(cx.input)) {
        if (n < 0) throw new RangeError("negative")
        yield n * 2
      }
    }
  }),
  count: Task.stream({ killAfter: "never", run: () => unwinding(counting()) }),
  notIterable: Task.stream({ run: () => 1 })
})
