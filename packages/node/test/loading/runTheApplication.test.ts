import { describe, it } from "@effect/vitest"
import { build } from "esbuild"
import { symlinkSync } from "node:fs"
import { join } from "node:path"
import { app, directory, installed, kernel, kernelWithEnum, node, project, RESULTS, tasks, usePool } from "./project.ts"

const sources = (options) => ({ "kernel.ts": kernel, "tasks.ts": tasks(), "app.ts": app("./tasks.ts", options) })
/** For tools that themselves fail on a # in a path. */
const PLAINER = "a b é語"
const chosenIsolation = `size: 1, isolation: process.argv.includes("process") ? "process" : "thread"`

/** Bundles the entries into a directory with no node_modules. */
const bundle = async (context, files, entries, options) => {
  const [root, outdir] = [project(context, files), directory(context)]
  const entryPoints = entries.map((entry) => join(root, entry))
  await build({ entryPoints, outdir, bundle: true, platform: "node", logLevel: "silent", ...options })
  return outdir
}
const asModules = { format: "esm", outExtension: { ".js": ".mjs" } }

describe.concurrent("the task module loads", () => {
  it.for(["thread", "process"])("under node --eval, in a %s", async (isolation, context) => {
    const code = app("./tasks.ts", `{ size: 1, isolation: "${isolation}" }`)
    context.expect(await node(project(context, sources()), "--input-type=module", "-e", code)).toBe(RESULTS)
  })

  it.for([
    ["thread", "module"],
    ["process", "module"],
    ["thread", "commonjs"]
  ])(
    "under tsx, with an enum and imports with no extension, in a %s of a %s package",
    async ([isolation, type], context) => {
      const files = {
        "package.json": JSON.stringify({ type }),
        "kernel.ts": kernelWithEnum,
        "tasks.ts": tasks(`import { square, Unused } from "./kernel"`),
        "app.ts": app("./tasks", `{ ${chosenIsolation} }`)
      }
      const tsx = join(installed.tsx, "dist/cli.mjs")
      context.expect(await node(project(context, files, PLAINER), tsx, "app.ts", isolation)).toBe(RESULTS)
    }
  )

  it("under vitest, also when it has imports and syntax that Node refuses", async (context) => {
    const test = (from) => `${usePool(from)}
      test("runs", async () => expect(await results).toBe("${RESULTS}"), 50_000)`
    const files = {
      "tsconfig.json": `{ "compilerOptions": { "paths": { "@/*": ["./lib/*"] } } }`,
      "vitest.config.js": `export default { resolve: { tsconfigPaths: true }, test: { globals: true, isolate: false, maxWorkers: 1 } }`,
      "lib/kernel.ts": kernelWithEnum,
      "lib/aliased.ts": `export * from "@/kernel"`,
      "lib/index.ts": `export * from "./aliased.js"`,
      "tasks.ts": tasks(`import { square, Unused } from "./lib"`),
      "tasks.test.ts": test("./tasks")
    }
    const output = await node(
      project(context, files, PLAINER),
      join(installed.vitest, "vitest.mjs"),
      "run",
      "--reporter=tap-flat"
    )
    context.expect(output).toMatch(/^ok 1 /m)
  })

  it("under node, after what --import preloads, from a path with spaces, #, % and non-ASCII letters", async (context) => {
    const files = {
      ...sources(),
      "preload.js": `globalThis.power = 2`,
      "kernel.ts": `const { power } = globalThis\nexport const square = (n: number) => n ** power`
    }
    context.expect(await node(project(context, files), "--import", "./preload.js", "app.ts")).toBe(RESULTS)
  })

  it("as the output of tsc", async (context) => {
    const compilerOptions = {
      outDir: "dist",
      module: "nodenext",
      noCheck: true,
      noResolve: true,
      rewriteRelativeImportExtensions: true
    }
    const root = project(context, { ...sources(), "tsconfig.json": JSON.stringify({ compilerOptions }) })
    await node(root, join(installed.typescript, "bin/tsc"))
    context.expect(await node(root, "dist/app.js")).toBe(RESULTS)
  })

  it("as a minified bundle with kept names, in threads that share forks and in a process", async (context) => {
    const options = `{ ${chosenIsolation}, size: 2, forceHandoffs: true, url: new URL("./tasks.mjs", import.meta.url) }`
    const out = await bundle(context, sources(options), ["app.ts", "tasks.ts"], {
      ...asModules,
      minify: true,
      keepNames: true
    })
    context.expect([await node(out, "app.mjs"), await node(out, "app.mjs", "process")]).toEqual([RESULTS, RESULTS])
  })

  it("as a CommonJS bundle for an older target, named by its path", async (context) => {
    const options = `{ size: 1, url: __dirname + "/tasks.js" }`
    const out = await bundle(context, sources(options), ["app.ts", "tasks.ts"], { format: "cjs", target: "es2020" })
    context.expect(await node(out, "app.js")).toBe(RESULTS)
  })
})

describe.concurrent("a worker never starts the application", () => {
  const started = `console.log("started")\n`
  const refused = /^started\nStartFailed: .* this process's entry/

  it("when the tasks are bundled into the entry, however that is named", async (context) => {
    const out = await bundle(context, { ...sources(), "app.ts": started + app() }, ["app.ts"], asModules)
    symlinkSync(join(out, "app.mjs"), join(out, "linked.mjs"))
    context.expect(await node(out, "app.mjs")).toMatch(refused)
    context.expect(await node(out, "linked.mjs")).toMatch(refused)
  })

  it("when the url option reaches the entry through a link", async (context) => {
    const root = project(context, { ...sources(), "app.ts": started + app("./tasks.ts", `{ url: "./linked.ts" }`) })
    symlinkSync(join(root, "app.ts"), join(root, "linked.ts"))
    context.expect(await node(root, "app.ts")).toMatch(refused)
  })

  it.for(["{ size: 1 }", "{ size: 1, allowShortLived: true }"])(
    "nor a pool, when the task module makes one with %s as it is imported",
    async (options, context) => {
      const module = `${tasks().replace("export default", "const set =")}
      import { NodeWorkerPool } from "@heddle/node"
      import * as Effect from "effect/Effect"
      import { isMainThread, threadId } from "node:worker_threads"
      if (threadId > 4) throw new Error("workers keep starting workers")
      const refusal = Effect.scoped(Effect.flip(NodeWorkerPool.make("Inner", set, ${options})))
      if (!isMainThread) console.log((await Effect.runPromise(refusal)).message)
      export default set`
      const output = await node(project(context, { ...sources(), "tasks.ts": module }), "app.ts")
      context.expect(output.split("\n")).toEqual([context.expect.stringContaining("inside a worker"), RESULTS])
    }
  )
})
