import * as Cause from "effect/Cause"
import * as Context from "effect/Context"
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import type { Rejected, RejectReason } from "../../Errors.ts"
import type { CallOptions, Executor } from "../../Executor.ts"
import { handleMembers } from "../base/handles.ts"
import { CurrentDeadline } from "../context/deadline.ts"
import { peek } from "../effect/context.ts"
import { everyCall, type OptionsCheck, takes } from "../lifecycle/callOptions.ts"
import { effectsOf } from "../lifecycle/collections.ts"
import { despiteFakes } from "../lifecycle/eventLoop.ts"
import { submit } from "../lifecycle/future.ts"
import { firstSuccess, settleAll } from "../lifecycle/gather.ts"
import { orMisuse } from "../lifecycle/options.ts"
import { BackgroundCall } from "./backgroundCall.ts"
import type { FiberPool } from "./fiberPool.ts"

type AnyTask = Effect.Effect<any, any, any>

const execute = (pool: FiberPool, task: AnyTask, options?: CallOptions): Effect.Effect<void, Rejected, any> =>
  Effect.callback<void, Rejected>((resume) => {
    const caller = Fiber.getCurrent()!
    const hasDeadline = peek(caller.context, CurrentDeadline) !== undefined
    const context = hasDeadline ? Context.add(caller.context, CurrentDeadline, undefined) : caller.context
    let accepted = false
    const onAccepted = (): void => {
      accepted = true
      resume(Effect.void)
    }
    const call = new BackgroundCall(caller, context, (exit) => {
      if (exit._tag === "Success") return
      if (!accepted) return resume(exit as Exit.Exit<never, Rejected>)
      if (Cause.hasInterruptsOnly(exit.cause)) return
      const which = options?.name === undefined ? "a task" : `task "${options.name}"`
      Effect.runForkWith(context)(Effect.logError(`Pool "${pool.name}": ${which} given to execute failed`, exit.cause))
    }).start(pool, task, options, { onAccepted, detached: true })
    return accepted ? undefined : Effect.sync(() => void (accepted || call.interruptUnsafe()))
  })

const callOptions = takes(...everyCall, "name")
const invokeAllOptions = takes(...everyCall, "name", "timeout")

type Options = CallOptions & { readonly timeout?: Duration.Input | undefined }

export const makeHandle = (pool: FiberPool): Executor => {
  const where = `Pool "${pool.name}"`
  const rejected = (reason: RejectReason): Rejected => pool.rejected(reason)
  const checking =
    (call: (task: AnyTask, options: CallOptions | undefined) => AnyTask) =>
    (task: AnyTask, options?: CallOptions): Effect.Effect<any, any, any> =>
      options === undefined ? call(task, undefined) : orMisuse(where, () => call(task, callOptions(options)))
  const inBulk =
    (check: OptionsCheck, gather: (calls: Array<AnyTask>, options: Options | undefined) => AnyTask) =>
    (tasks: Iterable<AnyTask>, given?: Options): AnyTask =>
      despiteFakes.effect(() =>
        orMisuse(where, () => {
          const options = check(given)
          const calls = effectsOf("tasks", tasks).map((task) => pool.call(task, options, { waitForCapacity: true }))
          return gather(calls, options)
        })
      )
  return {
    name: pool.name,
    run: checking((task, options) => pool.call(task, options)),
    submit: checking((task, options) =>
      submit(
        (caller, onAccepted, onExit) =>
          new BackgroundCall(caller, caller.context, onExit).start(pool, task, options, { onAccepted }),
        rejected
      )
    ),
    execute: checking((task, options) => execute(pool, task, options)),
    invokeAll: inBulk(invokeAllOptions, (calls, options) =>
      settleAll(calls, options?.timeout, pool.bulkWindow)
    ) as Executor["invokeAll"],
    invokeAny: inBulk(callOptions, (calls) => firstSuccess(calls, pool.bulkWindow)),
    stats: Effect.sync(() => pool.stats()),
    ...handleMembers("Executor", { name: pool.name })
  }
}
