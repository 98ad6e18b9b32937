/** Effect Cluster's own services, set up for short failover and with nothing persisted but who is alive. */
import * as NodeClusterSocket from "@effect/platform-node/NodeClusterSocket"
import { StartFailed } from "@heddle/core/Errors"
import * as Cause from "effect/Cause"
import * as MessageStorage from "effect/cluster/MessageStorage"
import * as RunnerStorage from "effect/cluster/RunnerStorage"
import * as ShardingConfig from "effect/cluster/ShardingConfig"
import * as SqlRunnerStorage from "effect/cluster/SqlRunnerStorage"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as RpcSerialization from "effect/rpc/RpcSerialization"
import * as Schedule from "effect/Schedule"
import type * as Scope from "effect/Scope"
import * as SqlClient from "effect/sql/SqlClient"
import { createHash } from "node:crypto"
import type { Storage } from "../../ClusterWorkerPool.ts"
import { redacted } from "./options.ts"
import { MAX_BYTES } from "./protocol.ts"

type Config = Partial<ShardingConfig.ShardingConfig["Service"]>

export const REFRESH_MILLIS = 250

/** A dead runner is noticed in about 3 seconds. That is safe here because tasks never block a runner's event loop. */
const timing: Config = {
  shardLockExpiration: "3 seconds",
  shardLockRefreshInterval: "500 millis",
  refreshAssignmentsInterval: REFRESH_MILLIS,
  runnerHealthCheckInterval: "1 second"
}

/** Each pool name has tables of its own, so that its shards go only to runners that serve it. */
const prefixOf = (pool: string): string => `heddle_${createHash("sha256").update(pool).digest("hex").slice(0, 16)}`

/** The drivers are optional dependencies, so only the one in use is loaded. */
const sqlLayer = (storage: Storage): Layer.Layer<SqlClient.SqlClient, unknown> =>
  Layer.unwrap(
    Effect.promise(async (): Promise<Layer.Layer<SqlClient.SqlClient, unknown>> => {
      if ("sqlite" in storage)
        return (await import("@effect/sql-sqlite-node/SqliteClient")).layer({ filename: storage.sqlite })
      const PgClient = await import("@effect/sql-pg/PgClient")
      return PgClient.layer({ url: redacted(storage.postgres), maxConnections: 4, connectTimeout: "3 seconds" })
    })
  )

export const membershipLayer = (pool: string, storage: Storage, config: Config) =>
  Layer.mergeAll(
    NodeClusterSocket.layerClientProtocol,
    MessageStorage.layerNoop,
    Layer.effect(
      RunnerStorage.RunnerStorage,
      // Processes that start together race to create the tables.
      Effect.retry(SqlRunnerStorage.make({ prefix: prefixOf(pool) }), {
        times: 3,
        schedule: Schedule.jittered(Schedule.spaced(100))
      })
    )
  ).pipe(
    Layer.provideMerge([
      sqlLayer(storage),
      ShardingConfig.layer({ ...timing, ...config }),
      RpcSerialization.layerSchemaBinary({ maxFrameSize: 2 * MAX_BYTES })
    ])
  )

/** A runner that was killed leaves its row behind. One that was only paused registers again by itself. */
export const forgetDeadRunners = (
  pool: string
): Effect.Effect<void, unknown, SqlClient.SqlClient | RunnerStorage.RunnerStorage> =>
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const table = sql(`${prefixOf(pool)}_runners`)
    const rows = yield* sql<{ address: string }>`SELECT address FROM ${table}`
    const runners = yield* (yield* RunnerStorage.RunnerStorage).getRunners
    const alive = new Set(runners.map(([{ address }]) => `${address.host}:${address.port}`))
    const dead = rows.map((row) => row.address).filter((address) => !alive.has(address))
    if (dead.length > 0) yield* sql`DELETE FROM ${table} WHERE ${sql.in("address", dead)}`
  })

/** Bounds the time to join, and turns whatever goes wrong into one error. */
export const joining = <A>(
  pool: string,
  storage: Storage,
  join: Effect.Effect<A, unknown, Scope.Scope>
): Effect.Effect<A, StartFailed, Scope.Scope> =>
  Effect.catchCause(Effect.timeout(join, "15 seconds"), (cause) => {
    const url = "sqlite" in storage ? storage.sqlite : "PostgreSQL"
    const problem = `it could not join the cluster. Check its storage and address. ${Cause.pretty(cause)}`
    return Effect.fail(new StartFailed({ executor: pool, url, problem, cause: Cause.squash(cause) }))
  })
