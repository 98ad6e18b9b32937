import { fs } from "./files.ts"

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
  process.env.VITEST !== undefined && url.startsWith("file:") && fs.existsSync(new URL(url))
    ? `data:text/javascript,${encodeURIComponent(withViteAsFallback(url))}`
    : url
