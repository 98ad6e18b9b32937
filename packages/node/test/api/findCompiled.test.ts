import { describe, expect, it } from "@effect/vitest"
import { WorkerPool } from "@heddle/core"
import { TaskSet } from "@heddle/core/plain"
import { NodeWorkerPool } from "@heddle/node"
import { Effect } from "effect"
import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { temporaryFolder } from "../../../../test/programs.ts"

const moduleGiving = (answer) => `
  import { Task, TaskSet } from "${import.meta.resolve("@heddle/core/plain")}"
  export default TaskSet.make(import.meta.url, { which: Task.make({ run: () => "${answer}" }) })`

describe.each([
  ["a pool of threads", NodeWorkerPool.layer],
  ["an inline pool", WorkerPool.layerInline]
])("%s", (_, layer) => {
  /** Runs the task of `my tasks.mts`, in a folder that has these files. */
  const which = Effect.fnUntraced(function* (files, locate = pathToFileURL) {
    const folder = yield* temporaryFolder
    for (const [extension, text] of Object.entries(files)) writeFileSync(join(folder, `my tasks.${extension}`), text)
    class Pool extends WorkerPool.Service()("Pool", TaskSet.at(locate(join(folder, "my tasks.mts")))) {}
    return yield* Pool.use((pool) => pool.run.which()).pipe(Effect.provide(layer(Pool, { size: 1 })))
  })
  const mjs = moduleGiving("compiled")

  it.live("looks for a TypeScript module that is not there as its compiled file", () =>
    Effect.gen(function* () {
      expect(yield* which({ mjs })).toBe("compiled")
      expect(yield* which({ mjs }, String)).toBe("compiled")
      expect(yield* which({ mjs, mts: moduleGiving("source") })).toBe("source")
    })
  )

  it.live("does not hide a broken or missing module behind that", () =>
    Effect.gen(function* () {
      expect((yield* Effect.flip(which({ mjs, mts: `import "./absent.mts"` }))).message).toContain("absent.mts")
      expect((yield* Effect.flip(which({ mjs: `throw new Error("broken")` }))).message).toContain("broken")
      expect((yield* Effect.flip(which({}))).url).toMatch(/tasks\.mts$/)
    })
  )
})
