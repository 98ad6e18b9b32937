import { expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { project } from "./project.ts"

it.live("a packed Effect worker loads none of the pools' code, and a plain one that reads files no Effect", () =>
  Effect.gen(function* () {
    const { run } = yield* project("bare")
    const { host, plainWorker, worker } = JSON.parse(
      yield* run(process.execPath, ["--import", "./record.js", "app.js"])
    )
    const chunksOf = (urls) => urls.flatMap((url) => /internal\/(plain|pools)-/.exec(url)?.[1] ?? []).sort()
    expect({ host: chunksOf(host), worker: chunksOf(worker) }).toEqual({ host: ["plain", "pools"], worker: ["plain"] })
    expect(plainWorker.filter((url) => /\/effect\/|\/files\.js/.test(url))).toEqual([
      expect.stringMatching(/files\.js$/)
    ])
  })
)
