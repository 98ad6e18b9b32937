import * as Task from "@heddle/core/Task"
import * as TaskSet from "@heddle/core/TaskSet"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import { Order, Orders } from "./schemas.ts"
import { discount, echo, increment } from "./work.ts"

const both = <A>(schema: Task.Wire<A>, run: (value: A) => any): Task.Task<A, A> =>
  Task.make({ payload: schema, success: schema, run }) as Task.Task<A, A>

export default TaskSet.make(import.meta.url, {
  increment: both(Schema.Number, increment),
  incrementEffect: both(Schema.Number, (n) => Effect.sync(() => increment(n))),
  discount: both(Order, discount),
  echo: Task.make({ run: (value: object) => echo(value) }),
  echoString: both(Schema.String, echo),
  echoBytes: both(Schema.Uint8Array, echo),
  echoOrders: both(Orders, echo),
  count: Task.stream({
    payload: Schema.Struct({ items: Schema.Number, chunk: Schema.Number }),
    success: Schema.Number,
    run: ({ chunk, items }) => Stream.range(1, items, chunk)
  })
})
