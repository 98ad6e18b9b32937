import * as Exit from "effect/Exit"
import type { Definition } from "../task.ts"
import type { Activity, Station } from "../worker/activity.ts"
import { Deque, type Packing } from "./deque.ts"
import type { Compute } from "./frames.ts"
import { lostWrite, watch, writesTo } from "./guard.ts"

/** Gives the deque of one task on the activity's thread. */
export const dequeOf = (compute: Compute, packing: Packing): ((activity: Activity) => Deque) => {
  const deques = new WeakMap<Station, Deque>()
  return ({ station }) => {
    const deque = deques.get(station) ?? new Deque(compute, packing, station.peers)
    deques.set(station, deque)
    return deque
  }
}

const wholePayload: Packing = {
  isPart: false,
  pack: (payload, owner) => owner.route.payload.encodeFork(payload),
  batches: (owner) => !owner.route.success.transforms
}

export const forkJoinBody = (compute: Compute): Pick<Definition<Activity>, "start" | "startPart"> => {
  const dequeFor = dequeOf(compute, wholePayload)
  return {
    start: (payload, activity) => {
      const snapshot = activity.snapshot === undefined ? watch(payload) : undefined
      const exit = dequeFor(activity).run(activity, (cx) => cx.compute(payload))
      return Exit.isSuccess(exit) && writesTo(snapshot, exit.value) === "lost"
        ? Exit.die(lostWrite(activity.route))
        : exit
    },
    // A batch is forked again here, so that it can be split again.
    startPart: (batch, activity) => {
      const payloads = (batch as Array<unknown>).map((payload) => activity.route.payload.decodeFork(payload))
      activity.snapshot = watch(payloads)
      return dequeFor(activity).run(activity, (cx) => payloads.map(cx.fork).map(cx.join))
    }
  }
}
