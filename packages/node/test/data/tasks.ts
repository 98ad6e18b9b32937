import * as Task from "@heddle/core/Task"
import * as TaskSet from "@heddle/core/TaskSet"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import { SharedMemory, Transferable } from "effect/workers"
import { cases } from "../../../core/test/codec/schemas.ts"
import { nested } from "../../../core/test/codec/values.ts"

export class Broken extends Schema.TaggedError()("Broken", { at: Schema.Int }) {}

const Counters = SharedMemory.schema(Int32Array)
let given = new Uint8Array(1)
let finalized = 0

const withSchemas = Object.fromEntries(
  Object.entries(cases).map(([name, [schema]]) => [
    name,
    Task.make({ payload: schema, success: schema, run: (value) => Effect.succeed(value) })
  ])
)

const calls = {
  echo: Task.make({ run: (value) => value }),
  nest: Task.make({ run: (depth) => nested(depth) }),
  /** Sets the first word and blocks until the caller sets the second. */
  hold: Task.make({
    run: (gate) => {
      Atomics.store(gate, 0, 1)
      Atomics.wait(gate, 1, 0)
    }
  }),
  reverse: Task.make({
    payload: Transferable.Uint8Array,
    success: Transferable.Uint8Array,
    run: (bytes) => (given = bytes.reverse())
  }),
  /** Its time is set by the payload, so that a batch can be cut short. */
  measure: Task.make({
    payload: Schema.Union([Schema.Number, Transferable.Uint8Array]),
    run: (sent) => {
      if (typeof sent !== "number") return sent.length
      if (sent > 0) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, sent)
      return sent
    }
  }),
  writeThrough: Task.make({
    payload: Schema.Tuple([Transferable.Uint8Array, Schema.Uint8Array]),
    run: ([whole, part]) => ((whole[1] = 7), [whole.length, part[0]])
  }),
  gaveAway: Task.make({ run: () => given.buffer.detached }),
  greet: Task.make({ payload: Transferable.MessagePort, run: (port) => port.postMessage("hello") }),
  increment: Task.make({
    payload: Counters,
    success: Counters,
    run: (counters) => (Atomics.add(counters, 0, 1), counters)
  }),
  allocate: Task.make({ run: () => SharedMemory.make(Int32Array, 1) }),
  finalized: Task.make({ run: () => finalized }),
  square: Task.make({ error: Broken, run: (n) => (n < 0 ? Effect.fail(new Broken({ at: n })) : n * n) })
}

const oneByOne = () => Stream.iterate(0, (n) => n + 1)
const ensuring = Stream.ensuring(Effect.sync(() => finalized++))

const streams = {
  range: Task.stream({ run: (count) => Stream.range(0, count - 1) }),
  relay: Task.stream({ killAfter: "never", run: (_, cx) => ensuring(cx.input) }),
  relayClasses: Task.stream({ input: cases.classes[0], success: cases.classes[0], run: (_, cx) => cx.input }),
  relayBytes: Task.stream({
    input: Transferable.Uint8Array,
    success: Transferable.Uint8Array,
    run: (_, cx) => cx.input
  }),
  firstOf: Task.stream({ run: (count, cx) => Stream.take(cx.input, count) }),
  total: Task.stream({ run: (_, cx) => Stream.fromEffect(Stream.runSum(cx.input)) }),
  silent: Task.stream({ killAfter: "never", run: () => ensuring(Stream.concat(Stream.make("started"), Stream.never)) }),
  /** Each item is its own number and how many have been made is in `made`, if given. */
  endless: Task.stream({
    killAfter: "never",
    run: (made) => ensuring(Stream.map(oneByOne(), (n) => (made && Atomics.add(made, 0, 1), n)))
  }),
  ending: Task.stream({
    error: Broken,
    success: Schema.Int,
    run: (how) => {
      if (how === "before") throw new RangeError("no stream")
      const ends = {
        fail: Stream.fail(new Broken({ at: 3 })),
        die: Stream.die(new RangeError("bug")),
        unfit: Stream.make(0.5),
        exit: Stream.fromEffect(Effect.sync(() => process.exit(3)))
      }
      return Stream.concat(Stream.make(0, 1, 2), ends[how])
    }
  })
}

export default TaskSet.make(import.meta.url, { ...withSchemas, ...calls, ...streams })
