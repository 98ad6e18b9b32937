import { registerHooks } from "node:module"

globalThis.loaded = []
registerHooks({ load: (url, context, next) => (globalThis.loaded.push(url), next(url, context)) })
