import * as Task from "@heddle/core/Task"
import * as TaskSet from "@heddle/core/TaskSet"
import * as Schema from "effect/Schema"
import * as SchemaGetter from "effect/SchemaGetter"

let encodings = 0

const Counted = Schema.String.pipe(
  Schema.decodeTo(Schema.Number, {
    decode: SchemaGetter.transform(Number),
    encode: SchemaGetter.transform((code) => (encodings++, String(code)))
  })
)

export class Refused extends Schema.TaggedError()("Refused", { code: Counted }) {}

const refuse = (code) => {
  encodings = 0
  throw new Refused({ code })
}

export default TaskSet.make(import.meta.url, {
  throws: Task.make({ error: Refused, run: refuse }),
  rejects: Task.make({ error: Refused, run: async (code) => refuse(code) }),
  encodings: Task.make({ run: () => encodings })
})
