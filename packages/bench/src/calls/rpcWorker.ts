import * as NodeWorkerRunner from "@effect/platform-node/NodeWorkerRunner"
import { kernel } from "@heddle/examples/tasks/kernel"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as RpcServer from "effect/rpc/RpcServer"
import * as Stream from "effect/Stream"
import { Rpcs } from "./rpc.ts"
import { discount, increment } from "./work.ts"

const handlers = Rpcs.toLayer({
  increment: (n) => Effect.succeed(increment(n)),
  incrementEffect: (n) => Effect.sync(() => increment(n)),
  discount: (order) => Effect.succeed(discount(order)),
  echoString: (text) => Effect.succeed(text),
  echoBytes: (bytes) => Effect.succeed(bytes),
  echoOrders: (orders) => Effect.succeed(orders),
  digest: ({ rounds, seed }) => Effect.sync(() => kernel(seed, rounds)),
  count: ({ chunk, items }) => Stream.range(1, items, chunk)
})

RpcServer.layer(Rpcs, { disableTracing: true }).pipe(
  Layer.provide([handlers, Layer.provide(RpcServer.layerProtocolWorkerRunner, NodeWorkerRunner.layer)]),
  Layer.launch,
  Effect.runFork
)
