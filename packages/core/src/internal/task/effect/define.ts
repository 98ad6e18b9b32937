/** Tasks that may have schemas. */
import * as Schema from "effect/Schema"
import { BadOption, show } from "../../base/options.ts"
import { killAfterMillis } from "../../context/duration.ts"
import { type TaskBody, type Codecs, type Definition, type Kind, makeDefinition } from "../definition.ts"
import { SchemaCodec } from "./schemaCodec.ts"

const codecOf = (options: Definition["options"], name: string): Codecs["payload"] => {
  const schema = options[name]
  if (schema === undefined) return undefined
  if (Schema.isSchema(schema)) return () => new SchemaCodec(schema as Schema.Codec<unknown, unknown>)
  throw new BadOption(name, `is ${show(schema)}; use a Schema of Effect's, such as Schema.Struct({ ... })`)
}

export const define = (kind: Kind, given: object, body: TaskBody): any => {
  const schemas = ["payload", "success", "error", ...(kind === "stream" ? ["input"] : [])]
  return makeDefinition(kind, given, body, schemas, (options) => {
    killAfterMillis(options.killAfter)
    return Object.fromEntries(schemas.map((name) => [name, codecOf(options, name)]))
  })
}
