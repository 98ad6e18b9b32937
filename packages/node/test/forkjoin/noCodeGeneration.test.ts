import { expect, it } from "@effect/vitest"
import { execFile } from "node:child_process"
import { fileURLToPath } from "node:url"
import { promisify } from "node:util"
import { ends, steps } from "./fixtures/cases.ts"
import { mixedAnswer, root, treeAnswer } from "./fixtures/trees.ts"

it("fork/join and pipelines are right under --disallow-code-generation-from-strings", async ({ signal }) => {
  const app = fileURLToPath(new URL("fixtures/app.ts", import.meta.url))
  const { stdout } = await promisify(execFile)(process.execPath, ["--disallow-code-generation-from-strings", app], {
    signal
  })
  expect(JSON.parse(stdout)).toEqual({
    generatesCode: false,
    threads: 2,
    fib: 6765,
    tree: treeAnswer(root(1, 5)).hash,
    mixedTree: mixedAnswer(root(2, 5))!.hash,
    kernelSum: 1073860123756,
    sorted: ends.sort[1](steps.all[1](Array.from({ length: 500 }, (_, i) => i - 2)))
  })
})
