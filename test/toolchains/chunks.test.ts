import { expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { project } from "./project.ts"

it.live("an Effect worker with streams, deadlines and host services loads none of the pools' code", () =>
  Effect.gen(function* () {
    const { run } = yield* project("bare")
    const { host, worker } = JSON.parse(yield* run(process.execPath, ["--import", "./record.js", "app.js"]))
    const chunksOf = (urls) => urls.flatMap((url) => /internal\/(plain|pools)-/.exec(url)?.[1] ?? []).sort()
    expect({ host: chunksOf(host), worker: chunksOf(worker) }).toEqual({ host: ["plain", "pools"], worker: ["plain"] })
  })
)
