/** Finding the task module, and what a worker imports to get it. */
import { existsSync, realpathSync } from "node:fs"
import { createRequire } from "node:module"
import { resolve } from "node:path"
import { fileURLToPath, pathToFileURL } from "node:url"
import { isInsideWorker } from "./bootstrap.ts"

const LINEAGE = "HEDDLE_TASK_MODULES"

export const toUrl = (location: string | URL): string =>
  /^[a-z][\w+.-]+:/i.test(String(location)) ? String(location) : pathToFileURL(location as string).href

/** Whether `url` is the file that Node was started with, found as Node finds it: through links, and with its extension. */
export const isEntry = (url: string): boolean => {
  try {
    const entry = createRequire(url).resolve(resolve(process.argv[1]))
    return realpathSync(entry) === realpathSync(fileURLToPath(url))
  } catch {
    return false
  }
}

/** The task modules of this worker and of the workers that led to it. */
const lineage = (): Array<string> => (isInsideWorker() ? JSON.parse(process.env[LINEAGE] ?? "[]") : [])

/** Whether workers of `url` would be their own ancestors, and so might never stop starting more. */
export const isAncestor = (url: string): boolean => lineage().includes(url)

/** The environment that tells the workers of `url` their lineage. */
export const lineageFor = (url: string): Record<string, string> => ({ [LINEAGE]: JSON.stringify([...lineage(), url]) })

/**
 * Vitest compiles only what its own threads import, and Node refuses much that it accepts: imports with no extension or
 * with .js for .ts, enums, types imported as values. Node finds those before it has run any of the module, so Vite can
 * still take over. This is text because Vitest would rewrite the imports of a function.
 */
const withViteAsFallback = (url: string): string => `
import { createRequire } from "node:module"
import { fileURLToPath, pathToFileURL } from "node:url"
const url = ${JSON.stringify(url)}
const refusal = /^ERR_(MODULE_NOT_FOUND|UNSUPPORTED_|UNKNOWN_FILE_EXT|IMPORT_ATTRIBUTE)|not provide an export|^Named export/
const loaded = await import(url).catch(async (error) => {
  if (!refusal.test(error?.code ?? error?.message)) throw error
  let vite
  try {
    vite = createRequire(createRequire(url).resolve("vitest/package.json")).resolve("vite")
  } catch {
    throw error
  }
  const { runnerImport } = await import(pathToFileURL(vite))
  if (runnerImport === undefined) throw error
  return (await runnerImport(fileURLToPath(url), { logLevel: "silent", resolve: { tsconfigPaths: true } })).module
})
export default loaded.default`

/** What a worker imports to get the task module at `url`. */
export const importableAs = (url: string): string =>
  process.env.VITEST !== undefined && url.startsWith("file:") && existsSync(new URL(url))
    ? `data:text/javascript,${encodeURIComponent(withViteAsFallback(url))}`
    : url
