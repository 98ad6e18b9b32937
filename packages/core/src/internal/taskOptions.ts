/** Checks for what a task is made of, so that a mistake throws where the task is defined. */
import { format } from "effect/Formatter"
import * as Schema from "effect/Schema"
import { BadOption, callable, millis, misuse, oneOf, onlyKeys } from "./options.ts"
import type { Kind } from "./task.ts"

const makers: Readonly<Record<Kind, readonly [maker: string, body: string]>> = {
  call: ["Task.make", "run"],
  stream: ["Task.stream", "run"],
  forkJoin: ["ForkJoin.task", "compute"],
  forkJoinEffect: ["ForkJoin.effect", "compute"],
  pipeline: ["Parallel.task", "pipeline"]
}

export const killAfterMillis = (killAfter: unknown): number =>
  killAfter === "never" ? Infinity : millis("killAfter", killAfter ?? 250)

export const checkTaskOptions = (kind: Kind, given: object): void => {
  const options = given as Readonly<Record<string, unknown>>
  const [maker, body] = makers[kind]
  const schemas = ["payload", "success", "error", ...(kind === "stream" ? ["input"] : [])]
  try {
    if (options?.timeout !== undefined)
      throw new BadOption("timeout", `is not an option; put the task's calls inside Deadline.within("5 seconds")`)
    onlyKeys("", options, [body, ...schemas, "killAfter", "idempotent"])
    callable(body, options[body])
    for (const name of schemas) {
      if (options[name] === undefined || Schema.isSchema(options[name])) continue
      throw new BadOption(name, `is ${format(options[name])}; use a Schema of Effect's, such as Schema.Struct({ ... })`)
    }
    killAfterMillis(options.killAfter)
    oneOf("idempotent", options.idempotent ?? false, [true, false])
  } catch (error) {
    throw misuse(maker, error)
  }
}
