import { Task, TaskSet } from "@heddle/core"
import { Context, Effect } from "effect"
import { compute } from "./tasks.ts"

export class Store extends Context.Service<Store, { readonly find: Effect.Effect<void> }>()("Store") {}

const render = Task.make({ run: (millis: number) => Store.use(({ find }) => Effect.map(find, () => compute(millis))) })

export default TaskSet.make(import.meta.url, { render }, { host: [Store] })
