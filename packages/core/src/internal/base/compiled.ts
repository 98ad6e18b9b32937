/** tsc turns `tasks.ts` into `tasks.js` and rewrites its imports, but not a URL that names it. Gives any other as it is. */
export const compiledUrl = (url: string): string => url.replace(/^((?:file:|\/).*\.[cm]?)tsx?$/, "$1js")
