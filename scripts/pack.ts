/**
 * A package's `prepack` and `postpack`. In the checkout its exports are its sources, so that nothing needs building.
 * Node strips no types under node_modules, so a packed package must export JavaScript. `publishConfig` would do that
 * only for `pnpm pack`, and not for `npm pack` or an install from git.
 */
import { execFileSync } from "node:child_process"
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { createRequire } from "node:module"
import { dirname, join } from "node:path"

const copied = ["README.md", "LICENSE"]

const rewriteExports = (pattern: RegExp, replacement: string): void =>
  writeFileSync("package.json", readFileSync("package.json", "utf8").replace(pattern, replacement))

rmSync("dist", { recursive: true, force: true })
if (process.argv[2] === "before") {
  const typescript = dirname(createRequire(join(process.cwd(), "package.json")).resolve("typescript/package.json"))
  execFileSync(process.execPath, [join(typescript, "bin/tsc")], { stdio: "inherit" })
  for (const file of copied) copyFileSync(join(import.meta.dirname, "..", file), file)
  rewriteExports(/"\.\/src\/(.+)\.ts"/g, '"./dist/$1.js"')
} else {
  for (const file of copied) rmSync(file)
  rewriteExports(/"\.\/dist\/(.+)\.js"/g, '"./src/$1.ts"')
}
