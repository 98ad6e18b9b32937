/** Finding the task module, and telling whether a worker of it would start the application again. */
import { compiledUrl } from "@heddle/core/Platform"
import { resolve } from "node:path"
import { fileURLToPath, pathToFileURL } from "node:url"
import { isInsideWorker } from "./bootstrap.ts"
import { fs, requireFrom } from "./files.ts"

const LINEAGE = "HEDDLE_TASK_MODULES"

export const toUrl = (location: string | URL): string =>
  /^[a-z][\w+.-]+:/i.test(String(location)) ? String(location) : pathToFileURL(location as string).href

/** The compiled file, if only that is there. */
export const asCompiled = (url: string): string => {
  const compiled = compiledUrl(url)
  return compiled !== url && !fs.existsSync(new URL(url)) && fs.existsSync(new URL(compiled)) ? compiled : url
}

/**
 * Whether `url` is the file that Node was started with, found as Node finds it: through links, and with its extension.
 */
export const isEntry = (url: string): boolean => {
  try {
    const entry = requireFrom(url).resolve(resolve(process.argv[1]))
    return fs.realpathSync(entry) === fs.realpathSync(fileURLToPath(url))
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
