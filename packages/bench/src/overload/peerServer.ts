/** The example server's CPU and cheap endpoints, with a peer in place of Heddle's worker pool. */
import { NodeRuntime } from "@effect/platform-node"
import { ServerLive } from "@heddle/examples/server/listen"
import { endpoint, health } from "@heddle/examples/server/routes"
import { Job } from "@heddle/examples/server/tasks"
import { Data, Effect, Layer, type Scope } from "effect"
import { HttpRouter, HttpServerRequest } from "effect/http"
import { Piscina } from "piscina"
import { makeRpcClient } from "../calls/rpcClient.ts"

class Rejected extends Data.TaggedError("Rejected") {}
type Digest = (job: typeof Job.Type) => Effect.Effect<number, Rejected>

const filename = new URL("piscinaWorker.ts", import.meta.url).href

const peers: Record<string, Effect.Effect<Digest, unknown, Scope.Scope>> = {
  "piscina, defaults": Effect.sync(() => {
    const pool = new Piscina({ filename })
    return (job) => Effect.promise(() => pool.run(job))
  }),
  // The queue holds about half of the deadline's worth of work, so that an abort seldom has to kill a thread.
  "piscina, tuned": Effect.sync(() => {
    const pool = new Piscina({ filename, minThreads: 2, maxThreads: 2 })
    // Its `maxQueue` does not count waiting tasks that have a signal, and `queueSize` does.
    return (job) =>
      pool.queueSize >= 12
        ? Effect.fail(new Rejected())
        : Effect.tryPromise({ try: (signal) => pool.run(job, { signal }), catch: () => new Rejected() })
  }),
  "Effect RPC": Effect.map(makeRpcClient(1), (client) => (job) => Effect.orDie(client.digest(job)))
}

const digest = Layer.unwrap(
  Effect.map(peers[process.argv[2]], (run) =>
    endpoint(
      "POST",
      "/digest",
      HttpServerRequest.schemaBodyJson(Job).pipe(
        Effect.flatMap(run),
        Effect.map((value) => ({ digest: value }))
      )
    )
  )
)

HttpRouter.serve(Layer.merge(health, digest), { disableLogger: true }).pipe(
  Layer.provide(ServerLive),
  Layer.launch,
  NodeRuntime.runMain
)
