/** Effect's RPC workers. */
import * as Rpc from "effect/rpc/Rpc"
import * as RpcGroup from "effect/rpc/RpcGroup"
import * as Schema from "effect/Schema"
import { Order, Orders } from "./schemas.ts"

const both = <const Name extends string, S extends Schema.Top>(name: Name, schema: S) =>
  Rpc.make(name, { payload: schema, success: schema })

export const Rpcs = RpcGroup.make(
  both("increment", Schema.Number),
  both("incrementEffect", Schema.Number),
  both("discount", Order),
  both("echoString", Schema.String),
  both("echoBytes", Schema.Uint8Array),
  both("echoOrders", Orders),
  Rpc.make("digest", { payload: { seed: Schema.Number, rounds: Schema.Number }, success: Schema.Number }),
  Rpc.make("count", { payload: { items: Schema.Number, chunk: Schema.Number }, success: Schema.Number, stream: true })
)
