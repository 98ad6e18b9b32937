import { NodeHttpServer } from "@effect/platform-node"
import { Config } from "effect"
import { createServer } from "node:http"

export const ServerLive = NodeHttpServer.layerConfig(createServer, {
  host: Config.succeed("127.0.0.1"),
  port: Config.Int("PORT").pipe(Config.withDefault(3000))
})
