import type { Guest } from "@heddle/core/Platform"
import type { AsyncResource } from "node:async_hooks"

export type Contexts = Pick<Guest, "markOwner" | "owner" | "isolate">

/** The async contexts of a worker's tasks. Workers are sent it as source text, under the rules of `bootstrap.ts`. */
export function makeContexts(): Contexts {
  const hooks = process.getBuiltinModule("node:async_hooks")
  const owners = new hooks.AsyncLocalStorage<number>()
  let latest = 0
  /** The context of the next task. Before Node 24, `enterWith` changes the resource itself, so none is used twice. */
  let unused: AsyncResource | undefined
  let unusedOwner = 0
  const inside = {
    begin<A>(task: () => A): A {
      if (unusedOwner !== latest) owners.enterWith((unusedOwner = latest))
      // A copy, made before the task can change anything.
      unused = new hooks.AsyncResource("HeddleTask")
      return task()
    }
  }
  return {
    markOwner(owner) {
      latest = owner
    },
    owner() {
      return owners.getStore()
    },
    isolate<A>(task: () => A): A {
      return (unused ?? new hooks.AsyncResource("HeddleTask")).runInAsyncScope(inside.begin<A>, undefined, task)
    }
  }
}
