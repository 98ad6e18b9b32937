/** Each contestant as an Effect application would hold it. Its library is imported on opening, so that this is timed. */
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { startPeer } from "../calls/peers.ts"

export type Call = (payload: any) => Effect.Effect<any, unknown>

/** Starts a pool of 2, and gives the way to call the named task on it. */
export type Open = (task: string) => Effect.Effect<Call, unknown, Scope.Scope>

const importPool = (): Promise<typeof import("@heddle/node/NodeWorkerPool")> => import("@heddle/node/NodeWorkerPool")

const plain = (options: { readonly isolation?: "process" }): Open =>
  Effect.fnUntraced(function* (task) {
    const [{ make }, { TaskSet }] = yield* Effect.promise(() =>
      Promise.all([importPool(), import("@heddle/core/plain")])
    )
    const url = new URL(task === "transpile" ? "transpileTasks.ts" : "plainTasks.ts", import.meta.url)
    const { pool } = yield* make("Bench", TaskSet.at<typeof import("./plainTasks.ts")>(url), { size: 2, ...options })
    return pool.run[task as keyof typeof pool.run]
  })

const withSchemas: Open = Effect.fnUntraced(function* (task) {
  const [{ make }, tasks] = yield* Effect.promise(() => Promise.all([importPool(), import("../calls/heddleTasks.ts")]))
  const { pool } = yield* make("Bench", tasks.default, { size: 2 })
  return pool.run[task as keyof typeof pool.run]
})

const rpc: Open = Effect.fnUntraced(function* (task) {
  const { makeRpcClient } = yield* Effect.promise(() => import("../calls/rpcClient.ts"))
  const client = yield* makeRpcClient(1)
  return (client as unknown as Record<string, Call>)[task]
})

const oneThread: Open = () =>
  Effect.promise(() => import("./transpile.ts")).pipe(
    Effect.map(
      ({ transpile }): Call =>
        (path) =>
          Effect.sync(() => transpile(path))
    )
  )

const peer =
  (name: string): Open =>
  (task) =>
    Effect.acquireRelease(
      Effect.promise(() => startPeer(name, task)),
      ({ close }) => Effect.promise(close)
    ).pipe(
      Effect.map(
        ({ call }): Call =>
          (payload) =>
            Effect.tryPromise(() => call(payload))
      )
    )

const pools: Record<string, Open> = {
  Heddle: plain({}),
  "Heddle processes": plain({ isolation: "process" }),
  "Heddle, with schemas": withSchemas,
  "Effect RPC": rpc,
  "one thread": oneThread
}

export const poolNamed = (name: string): Open => pools[name] ?? peer(name)
