import * as NodeWorker from "@effect/platform-node/NodeWorker"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as RpcClient from "effect/rpc/RpcClient"
import { Worker } from "node:worker_threads"
import { Rpcs } from "./rpc.ts"

/** Two workers, each sent `concurrency` calls at a time. */
export const makeRpcClient = (concurrency: number) =>
  Effect.gen(function* () {
    const workers = NodeWorker.layer(() => new Worker(new URL("rpcWorker.ts", import.meta.url)))
    const protocol = yield* Layer.build(Layer.provide(RpcClient.layerProtocolWorker({ size: 2, concurrency }), workers))
    return yield* Effect.provideContext(RpcClient.make(Rpcs, { disableTracing: true }), protocol)
  })
