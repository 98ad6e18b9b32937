import type * as Fs from "node:fs"

/** Importing it would also load Node's streams and its Promise API, which takes a pool milliseconds to start. */
export const fs: typeof Fs = process.getBuiltinModule("node:fs")
