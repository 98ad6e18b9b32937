/** Temporary projects that use Heddle as an application would. */
import { execFile } from "node:child_process"
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"
import { fileURLToPath } from "node:url"

const here = (path) => realpathSync(fileURLToPath(new URL(path, import.meta.url)))

export const installed = {
  "@heddle/core": here("../../../core"),
  "@heddle/node": here("../.."),
  effect: here("../../node_modules/effect"),
  tsx: here("../../node_modules/tsx"),
  typescript: here("../../node_modules/typescript"),
  vitest: here("../../../../node_modules/vitest")
}

/** A directory whose name needs escaping in a URL, with no node_modules above it. It is removed after the test. */
export const directory = ({ onTestFinished }, name = "a b#c é語 100%") => {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "heddle-")))
  onTestFinished(() => rmSync(root, { recursive: true, force: true }))
  mkdirSync(join(root, name))
  return join(root, name)
}

export const project = (context, files, name) => {
  const root = directory(context, name)
  const place = (path) => (mkdirSync(dirname(join(root, path)), { recursive: true }), join(root, path))
  for (const [path, text] of Object.entries({ "package.json": `{ "type": "module" }`, ...files }))
    writeFileSync(place(path), text)
  for (const [id, path] of Object.entries(installed)) symlinkSync(path, place(`node_modules/${id}`), "junction")
  return root
}

const outsideVitest = Object.fromEntries(Object.entries(process.env).filter(([key]) => !key.startsWith("VITEST")))

/** What Node prints when it runs to a successful end. */
export const node = (cwd, ...args) =>
  new Promise((resolve, reject) =>
    execFile(process.execPath, args, { cwd, env: outsideVitest, timeout: 55_000 }, (error, stdout) =>
      error ? reject(new Error(`${error.message}\n${stdout}`)) : resolve(stdout.trim())
    )
  )

export const kernel = `export const square = (n: number): number => n * n`

/** Syntax that has to be compiled, not only stripped. */
export const kernelWithEnum = `
export interface Unused {}
enum Power { Square = 2 }
export const square = (n: number): number => n ** Power.Square`

export const tasks = (imports = `import { square } from "./kernel.ts"`) => `
import { ForkJoin, Parallel, Task, TaskSet } from "@heddle/core"
${imports}

const one = Task.make({ run: (n: number) => square(n) })
const fib = ForkJoin.task({
  compute: (n: number, cx): number => {
    if (n < 2) return n
    const left = cx.fork(n - 1)
    return cx.compute(n - 2) + cx.join(left)
  }
})
const sum = Parallel.task({ pipeline: (n: number) => Parallel.range(0, n).map(square).filter((x) => x % 2 === 0).sum() })

export default TaskSet.make(import.meta.url, { one, fib, sum })`

export const RESULTS = "49 6765 166616670000"

/** Defines `results`, a Promise of `RESULTS` or of why the pool did not start. It is valid JavaScript. */
export const usePool = (from = "./tasks.ts", options = "{ size: 1 }") => `
import { NodeWorkerPool } from "@heddle/node"
import * as Effect from "effect/Effect"
import tasks from "${from}"

const results = NodeWorkerPool.make("Pool", tasks, { startTimeout: "50 seconds", ...${options} }).pipe(
  Effect.flatMap(({ pool }) => Effect.all([pool.run.one(7), pool.run.fib(20), pool.run.sum(10_000)])),
  Effect.match({ onSuccess: (values) => values.join(" "), onFailure: (error) => error._tag + ": " + error.message }),
  Effect.scoped,
  Effect.runPromise
)`

export const app = (from, options) => `${usePool(from, options)}\nresults.then(console.log)`
