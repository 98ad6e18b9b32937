import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import { Reader } from "../codec/reader.ts"
import type { Guest } from "../platform.ts"
import { store } from "../transport/atomics.ts"
import * as L from "../transport/layout.ts"
import type { Broadcast, Init } from "../transport/protocol.ts"
import { Activity, Job } from "./activity.ts"
import type { Desk } from "./desk.ts"
import type { Done } from "./runtime.ts"

/** Runs a broadcast on this thread alone. The desk is free again when `done` is called. */
export const runBroadcast = (guest: Guest, init: Init, desk: Desk, { packet, task }: Broadcast, done: Done): void => {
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
  const end: Done = (exit) => {
    desk.release()
    done(exit)
  }
  const exit = desk.perform(new Activity(desk, job, job.route, 0), start, undefined, end)
  if (exit !== undefined) end(exit)
}

/** Runs the broadcasts that a new worker has missed, up to the first that fails. */
export const catchUp = (
  guest: Guest,
  init: Init,
  desk: Desk
): Effect.Effect<void, { readonly task: string; readonly cause: unknown }> =>
  Effect.forEach(
    init.history,
    (broadcast) =>
      Effect.catchCause(
        // Outside this fiber, which the task would otherwise take for its own.
        Effect.callback<unknown, unknown>((resume) =>
          queueMicrotask(() => runBroadcast(guest, init, desk, broadcast, resume))
        ),
        (cause) => Effect.fail({ task: desk.routes[broadcast.task].name, cause: Cause.squash(cause) })
      ),
    { discard: true }
  )
