import type * as Effect from "effect/Effect"
import type * as Stream from "effect/Stream"
import { expectTypeOf } from "vitest"
import type { Rejected, WorkerLost } from "../src/Errors.ts"
import { ForkJoin, Parallel, Task, TaskSet } from "../src/plain.ts"
import * as FullTask from "../src/Task.ts"
import * as FullTaskSet from "../src/TaskSet.ts"
import * as WorkerPool from "../src/WorkerPool.ts"

const tasks = TaskSet.make("tasks.ts", {
  length: Task.make({ run: async (text: string) => text.length }),
  now: Task.make({ run: () => new Date() }),
  words: Task.stream({
    async *run(separator: string, cx: Task.StreamCx<string>) {
      for await (const line of cx.input) yield* line.split(separator)
    }
  }),
  depth: ForkJoin.task({ compute: (n: number, cx): number => (n === 0 ? 0 : 1 + cx.join(cx.fork(n - 1))) }),
  sum: Parallel.task({ pipeline: (n: number) => Parallel.range(0, n).sum() })
})

class Cpu extends WorkerPool.Service<Cpu>()("Cpu", TaskSet.at<{ default: typeof tasks }>("/tasks.ts")) {}
declare const cpu: Cpu["Service"]
type Lost = Rejected | WorkerLost

expectTypeOf(cpu.run.length("a")).toEqualTypeOf<Effect.Effect<number, Lost>>()
expectTypeOf(cpu.run.now()).toEqualTypeOf<Effect.Effect<Date, Lost>>()
expectTypeOf(cpu.run.depth(1)).toEqualTypeOf<Effect.Effect<number, Lost>>()
expectTypeOf(cpu.run.sum(1)).toEqualTypeOf<Effect.Effect<number, Lost>>()
expectTypeOf(cpu.stream.words(" ")).toEqualTypeOf<Stream.Stream<string, Lost>>()
WorkerPool.layerInline(Cpu)

// @ts-expect-error: the payload is a string
cpu.run.length(1)
// @ts-expect-error: a function cannot cross
Task.make({ run: () => ({ call: () => 1 }) })
// @ts-expect-error: nor can an Effect
Task.make({ run: () => cpu.run.now() })

const mixed = FullTaskSet.make("tasks.ts", {
  plain: Task.make({ run: () => 1 }),
  full: FullTask.make({ run: () => Date.now() })
})
expectTypeOf(mixed.tasks.plain).toEqualTypeOf<Task.Task<void, number>>()
expectTypeOf(mixed.tasks.full).toEqualTypeOf<Task.Task<void, number>>()
FullTaskSet.make("tasks.ts", { parse: FullTask.make({ run: (text: string) => JSON.parse(text) }) })
