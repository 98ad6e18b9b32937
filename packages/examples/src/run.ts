/** `pnpm example <name>` runs one of the programs in this folder. */
import { readdirSync } from "node:fs"

const names = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(".ts") && file !== "run.ts")
  .map((file) => file.slice(0, -".ts".length))
const [name] = process.argv.splice(2, 1)

if (names.includes(name)) {
  await import(`./${name}.ts`)
} else {
  console.error(`Usage: pnpm example <name>\nThe examples are: ${names.join(", ")}`)
  process.exitCode = 1
}
