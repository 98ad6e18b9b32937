import { readFileSync } from "node:fs"
import { transform } from "sucrase"

export const transpile = (path: string): string =>
  transform(readFileSync(path, "utf8"), { transforms: ["typescript"] }).code
