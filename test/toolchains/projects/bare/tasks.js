import "@heddle/core/Deadline"
import * as Task from "@heddle/core/Task"
import * as TaskSet from "@heddle/core/TaskSet"
import "@heddle/core/Tenant"
import { Context, Effect, Stream } from "effect"

export const Users = Context.Service("Users")

const tasks = {
  count: Task.stream({ run: () => Stream.make(1) }),
  loaded: Task.make({ run: () => Users.use((users) => Effect.map(users.count(), () => globalThis.loaded)) })
}

export default TaskSet.make(import.meta.url, tasks, { host: [Users] })
