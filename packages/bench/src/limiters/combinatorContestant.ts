import { Effect, Record } from "effect"
import { serve } from "../harness.ts"
import { driveEffects, numbers } from "../load.ts"
import { combinators } from "./combinators.ts"

const side = Number(process.argv[2])

await serve(
  Record.map(
    combinators,
    (forms) => () => driveEffects(numbers(1), (n) => forms[side](Effect.promise(async () => n + 1)))
  )
)
