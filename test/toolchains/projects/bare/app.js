import * as NodeWorkerPool from "@heddle/node/NodeWorkerPool"
import { Effect } from "effect"
import tasks, { Users } from "./tasks.js"

const program = Effect.flatMap(NodeWorkerPool.make("Pool", tasks, { size: 1 }), ({ pool }) => pool.run.loaded())
const users = { count: () => Effect.succeed(1) }
const worker = await program.pipe(Effect.scoped, Effect.provideService(Users, users), Effect.runPromise)
console.log(JSON.stringify({ host: globalThis.loaded, worker }))
