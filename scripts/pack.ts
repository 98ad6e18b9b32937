/**
 * A package's `prepack` and `postpack`. In the checkout its exports are its sources, so that nothing needs building.
 * Node strips no types under node_modules, so a packed package must export JavaScript. `publishConfig` would do that
 * only for `pnpm pack`, and not for `npm pack` or an install from git.
 */
import { execFileSync } from "node:child_process"
import { copyFileSync, globSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { createRequire } from "node:module"
import { dirname, join } from "node:path"
import { pathToFileURL } from "node:url"

const copied = ["README.md", "LICENSE"]
const require = createRequire(join(process.cwd(), "package.json"))
const modules = globSync(["*.ts", "plain/*.ts"], { cwd: "src" })

/** What is always loaded together. Each has its imports too, unless an earlier one has them. */
const groups = [
  { name: "plain", test: /src[\\/]plain[\\/]/ },
  {
    name: "context",
    test: /internal[\\/]((base|context|protocol)[\\/]|effect[\\/](fiber|light)|lifecycle[\\/](options|within)|task[\\/]effect[\\/](exit|define))/
  },
  {
    name: "pools",
    test: /internal[\\/](lifecycle[\\/]|pool[\\/](handle|routes|options|progress|keys|losses|replayBudget))/
  },
  { name: "runtime", test: /internal[\\/](timers|compat[\\/]runtimeName)\.ts/ }
]

/** A module named `*.inlined.ts` is run now, and only the values that it exports are packed. */
const inline = {
  name: "inline",
  async load(id: string): Promise<string | undefined> {
    if (!id.endsWith(".inlined.ts")) return undefined
    const values = Object.entries(await import(pathToFileURL(id).href))
    return values.map(([name, value]) => `export const ${name} = ${JSON.stringify(value)}`).join("\n")
  }
}

const rewriteExports = (pattern: RegExp, replacement: string): void =>
  writeFileSync("package.json", readFileSync("package.json", "utf8").replace(pattern, replacement))

rmSync("dist", { recursive: true, force: true })
if (process.argv[2] === "before") {
  const typescript = dirname(require.resolve("typescript/package.json"))
  execFileSync(process.execPath, [join(typescript, "bin/tsc"), "--emitDeclarationOnly"], { stdio: "inherit" })
  // Node takes about a millisecond for each file that it loads, in the host and again in every worker.
  await require("rolldown").build({
    input: Object.fromEntries(modules.map((file) => [file.slice(0, -".ts".length), `./src/${file}`])),
    external: /^[^./]/,
    platform: "neutral",
    plugins: [inline],
    preserveEntrySignatures: "strict",
    output: {
      dir: "dist",
      chunkFileNames: "internal/[name]-[hash].js",
      codeSplitting: { groups },
      sourcemap: true,
      sourcemapExcludeSources: true,
      comments: { jsdoc: false }
    }
  })
  for (const file of copied) copyFileSync(join(import.meta.dirname, "..", file), file)
  rewriteExports(/"\.\/src\/(.+)\.ts"/g, '"./dist/$1.js"')
} else {
  for (const file of copied) rmSync(file)
  rewriteExports(/"\.\/dist\/(.+)\.js"/g, '"./src/$1.ts"')
}
