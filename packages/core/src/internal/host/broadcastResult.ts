import * as Exit from "effect/Exit"
import type { AnyExit } from "../lifecycle/submission.ts"
import { Unreadable } from "../pool/unreadable.ts"
import type { BroadcastEnded } from "../protocol/events.ts"
import { unpackCause } from "../task/effect/exit.ts"
import { cannotCross, type Route } from "../task/route.ts"
import { unpack } from "../wire/copy.ts"
import type { WireRuntime } from "../wire/format.ts"

/** How a broadcast ended on one worker. */
export const exitOfBroadcast = (
  runtime: WireRuntime,
  route: Route,
  { failure, problem, result }: BroadcastEnded
): AnyExit => {
  if (failure !== undefined) return Exit.failCause(unpackCause(failure, route))
  if (result === undefined) return Exit.succeed(new Unreadable(new Error(problem)))
  try {
    return Exit.succeed(route.success.decode(unpack(runtime, result)))
  } catch (thrown) {
    return Exit.succeed(new Unreadable(cannotCross(route, "result", thrown)))
  }
}
