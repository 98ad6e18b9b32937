import { Executor, ForkJoin, Parallel, Task, TaskSet, WorkerPool } from "@heddle/core"
import * as Plain from "@heddle/core/plain"
import { NodeWorkerPool } from "@heddle/node"
import { Effect, Schema, Stream } from "effect"
import { ints } from "./given.ts"

const score = Task.make({ run: (values: Array<number>) => values.length })
const resize = Task.make({ run: (image: { path: string; width: number }) => image.width })
class Cpu extends WorkerPool.Service<Cpu>()("Cpu", TaskSet.make(import.meta.url, { resize, score })) {}
declare const cpu: Cpu["Service"]

// says: import Task from @heddle/core
Plain.Task.make({ run: (n: number) => Effect.succeed(n) })
// says: import Task from @heddle/core
Plain.Task.stream({ run: (n: number) => Stream.make(n) })
// says: 'payload' does not exist
Plain.Task.make({ payload: Schema.Int, run: (n: number) => n })
// says: Did you mean 'score'?
cpu.run.scores([1])
// says: 'string' is not assignable to parameter of type 'number[]'
cpu.run.score("1")
// says: Type 'string' is not assignable to type 'number'
cpu.run.resize({ path: "a.png", width: "1" })
// says: Type 'number' is not assignable to type 'string'
cpu.submit.resize({ path: 1, width: 1 }, { priority: "high" })
// says: Did you mean to write 'width'?
cpu.forEach.resize([{ path: "a.png", widht: 1 }], { runTimeout: "1 second" })
// says: Did you mean to write 'priority'?
cpu.run.score([1], { prioriti: "high" })
// says: Did you mean to write 'success'?
Task.make({ sucess: Schema.Int, run: () => 1 })
// says: Did you mean to write 'idempotent'?
ForkJoin.task({ ...ints, idempotant: true, compute: (n) => n })
// says: Did you mean to write 'size'?
NodeWorkerPool.layer(Cpu, { sizes: 2 })
// says: Did you mean to write 'queue'?
Executor.make("Db", { size: 1, queu: 2 })
// says: '(n: number) => string' is not assignable … Result<number>
Task.make({ success: Schema.Int, run: (n: number) => String(n) })
// says: Type 'string' is not assignable
ForkJoin.task({ ...ints, compute: (n) => String(n) })
// says: 'Stream<string, never, never>' is not assignable
Task.stream({ ...ints, run: (n) => Stream.make(String(n)) })
// says: 'Int' is not assignable to type … <string
Task.make({ payload: Schema.Int, run: (text: string) => text })
// says: Use Task.stream
Task.make({ run: (): AsyncGenerator<number> => ({}) as never })
// says: must be synchronous
Plain.ForkJoin.task({ compute: async (n: number): Promise<number> => n })
// says: Use Parallel.task
Plain.Task.make({ run: (n: number) => Plain.Parallel.range(0, n).sum() })
// says: The result holds a function
Task.make({ run: (n: number) => ({ next: () => n }) })
// says: The payload holds a function
Task.make({ run: (f: () => number) => f() })
// says: The payload holds a function
Plain.Task.make({ run: (f: () => number) => f() })
// says: Add an end to the pipeline
Parallel.task({ pipeline: (n: number) => Parallel.range(0, n) })
// says: Add an end to the pipeline
Plain.Parallel.task({ pipeline: (n: number) => Parallel.range(0, n) })
// says: Task.make
TaskSet.make(import.meta.url, { double: (n: number) => 2 * n })
// says: A value holds a function
Plain.SharedTable.from([["double", (n: number) => 2 * n]])
