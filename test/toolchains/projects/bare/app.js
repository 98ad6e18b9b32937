import * as NodeWorkerPool from "@heddle/node/NodeWorkerPool"
import { Effect } from "effect"
import plainTasks from "./plainTasks.js"
import tasks, { Users } from "./tasks.js"

const loadedBy = (set) => Effect.flatMap(NodeWorkerPool.make("Pool", set, { size: 1 }), ({ pool }) => pool.run.loaded())
const program = Effect.all([loadedBy(tasks), loadedBy(plainTasks)])
const users = { count: () => Effect.succeed(1) }
const [worker, plainWorker] = await program.pipe(Effect.scoped, Effect.provideService(Users, users), Effect.runPromise)
console.log(JSON.stringify({ host: globalThis.loaded, plainWorker, worker }))
