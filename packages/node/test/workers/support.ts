import { makePool } from "@heddle/core/Platform"
import { Effect } from "effect"
import { makeHost } from "../../src/internal/host.ts"
import tasks from "./fixtures/tasks.ts"

/** A pool of one real worker, on a host with the members that `change` gives. */
export const poolOn = (isolation, change, options = {}) => {
  const host = makeHost(tasks.url, isolation === "process", {})
  return Effect.map(makePool("Pool", tasks, { size: 1, ...options }, { ...host, ...change(host) }), ({ pool }) => pool)
}
