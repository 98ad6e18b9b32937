import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import type * as Exit from "effect/Exit"
import { Reader } from "../codec/reader.ts"
import type { Guest } from "../platform.ts"
import { store } from "../transport/atomics.ts"
import * as L from "../transport/layout.ts"
import type { Broadcast, Init } from "../transport/protocol.ts"
import { Activity, Job } from "./activity.ts"
import type { Desk } from "./desk.ts"

/** Runs the broadcasts that a new worker has missed, up to the first that fails. */
export const catchUp = (
  guest: Guest,
  init: Init,
  desk: Desk
): Effect.Effect<void, { readonly task: string; readonly cause: unknown }> => {
  const run = ({ packet, task }: Broadcast): Effect.Effect<unknown, unknown> =>
    Effect.callback((resume) => {
      const job = new Job(L.BROADCAST_ENTRY, desk.routes[task])
      job.level = init.level
      job.solo = true
      store(desk.words, L.slotAt(job.entry) + L.LIVE, job.entry)
      desk.take(job)
      const start = (_: unknown, activity: Activity): unknown => {
        const reader = new Reader(guest)
        reader.openPacket(packet)
        return job.route.definition.start(job.route.payload.decode(reader.next()), activity)
      }
      const end = (exit: Exit.Exit<unknown, unknown>): void => {
        desk.release()
        resume(exit)
      }
      // Outside this fiber, which the task would otherwise take for its own.
      queueMicrotask(() => {
        const exit = desk.perform(new Activity(desk, job, job.route, 0), start, undefined, end)
        if (exit !== undefined) end(exit)
      })
    })

  return Effect.forEach(
    init.history,
    (broadcast) =>
      Effect.catchCause(run(broadcast), (cause) =>
        Effect.fail({ task: desk.routes[broadcast.task].name, cause: Cause.squash(cause) })
      ),
    { discard: true }
  )
}
