import { ForkJoin, Parallel, Task, TaskSet, WorkerPool } from "@heddle/core"
import { Effect, Exit, Schema } from "effect"
import { seeded } from "../../../core/test/codec/values.ts"
import { describe, nest, spoiled } from "./generate.ts"

export class Late extends Schema.TaggedError()("Late", { detail: Schema.Unknown }) {}

/** A cluster wants schemas, and these say nothing. */
const any = { payload: Schema.Unknown, success: Schema.Unknown, idempotent: true }
const task = (run, more) => Task.make({ ...any, run, ...more })

const Order = Schema.Struct({ id: Schema.Int })
const Discounted = Schema.Struct({ id: Schema.Int, discount: Schema.Number })
const echoBy = (schema) => task((value) => value, { payload: schema, success: schema })

export const platformObjects = {
  Blob: () => new Blob(["hi"]),
  CryptoKey: () => crypto.subtle.generateKey({ name: "AES-GCM", length: 128 }, true, ["encrypt"]),
  Module: () => new WebAssembly.Module(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0))
}

const results = { exit: () => Exit.fail("kept"), effect: () => Effect.succeed(1), error: () => new Late({ detail: 1 }) }
const Kept = Schema.Union([Late, Schema.Unknown])

const tasks = TaskSet.make(import.meta.url, {
  describe: task((value) => describe(value)),
  nest: task((seed) => [nest(seeded(seed))]),
  failWith: task((seed) => new Late({ detail: nest(seeded(seed)) }), { error: Late }),
  spoil: task((seed) => spoiled(seeded(seed)).value),
  initialData: task((_, cx) => describe(cx.initialData)),
  echo: task((value) => value),
  text: task((buffer) => Buffer.from(`${buffer.toString()}!`), {
    payload: Schema.instanceOf(Buffer),
    success: Schema.instanceOf(Buffer)
  }),
  bufferSizes: task((views) => views.map((view) => view.buffer.byteLength)),
  platformObject: task(async (name) => ({ held: await platformObjects[name]() })),
  order: echoBy(Schema.Array(Schema.Union([Order, Discounted]))),
  forked: ForkJoin.task({
    ...any,
    success: Kept,
    compute: ({ isFork, name }, cx) => (isFork ? results[name]() : cx.join(cx.fork({ isFork: true, name })))
  }),
  found: Parallel.task({
    ...any,
    success: Kept,
    pipeline: (name) => Parallel.range(0, 9).map(results[name]).findFirst()
  })
})

export class Values extends WorkerPool.Service()("Values", tasks) {}
export default tasks
