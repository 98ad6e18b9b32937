/** Retries with exponential backoff, and gives up with the real error when the next wait would pass the deadline. */
import { Deadline } from "@heddle/core"
import { Console, type Duration, Effect, Schedule } from "effect"

const call = (succeedsAt: number, firstWait: Duration.Input): Effect.Effect<string> => {
  let attempts = 0
  return Effect.suspend(() => (++attempts < succeedsAt ? Effect.fail("unavailable") : Effect.succeed("ok"))).pipe(
    Effect.retry(Deadline.bound(Schedule.exponential(firstWait, 10))),
    Deadline.within("3 seconds"),
    Effect.match({
      onSuccess: (value) => `${value} after ${attempts} attempts`,
      onFailure: (error) => `gave up after ${attempts} attempts: ${error}`
    })
  )
}

await Effect.runPromise(Effect.flatMap(call(3, "10 millis"), Console.log))
// The waits would be 40 ms, 400 ms and 4 s, and the third does not fit.
await Effect.runPromise(Effect.flatMap(call(10, "40 millis"), Console.log))
