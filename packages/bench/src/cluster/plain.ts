/** Plain Effect Cluster: an entity that answers on the runner's own thread, with no message persisted. */
import { NodeClusterSocket } from "@effect/platform-node"
import { SqliteClient } from "@effect/sql-sqlite-node"
import { Layer, Option, Schema } from "effect"
import { Entity, RunnerAddress } from "effect/cluster"
import { Rpc } from "effect/rpc"

export const Counter = Entity.make("Counter", [
  Rpc.make("Increment", { payload: Schema.Number, success: Schema.Number })
])

/** With no port, a client. */
export const plainCluster = (filename: string, port?: number) =>
  NodeClusterSocket.layer({
    clientOnly: (port === undefined) as false,
    shardingConfig: {
      runnerAddress: Option.map(Option.fromUndefinedOr(port), (chosen) => RunnerAddress.make("127.0.0.1", chosen)),
      refreshAssignmentsInterval: 250
    }
  }).pipe(Layer.provide(SqliteClient.layer({ filename })))
