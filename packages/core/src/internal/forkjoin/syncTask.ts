import * as Exit from "effect/Exit"
import type { Definition } from "../task.ts"
import type { Activity, Station } from "../worker/activity.ts"
import { Deque, type Packing } from "./deque.ts"
import type { Compute } from "./frames.ts"
import { lostWrite, watchWrites } from "./guard.ts"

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
      const deque = dequeFor(activity)
      const changed = watchWrites(payload)
      const lastId = deque.lastId
      const value = deque.run(activity, (cx) => cx.compute(payload))
      if (changed === undefined || Exit.isExit(value)) return value
      // Sorting a payload in place and returning it is sound, as long as no other thread could have had a part of it.
      const mayReturnIt = activity.ref !== 0 || deque.lastId === lastId
      return changed(mayReturnIt ? value : undefined) ? Exit.die(lostWrite(activity.route)) : value
    },
    // A batch is forked again here, so that it can be split again.
    startPart: (batch, activity) => {
      const payloads = (batch as Array<unknown>).map((payload) => activity.route.payload.decodeFork(payload))
      const changed = payloads.map((payload) => watchWrites(payload))
      const values = dequeFor(activity).run(activity, (cx) => payloads.map(cx.fork).map(cx.join))
      if (!Array.isArray(values) || !values.some((value, i) => changed[i]?.(value))) return values
      return Exit.die(lostWrite(activity.route))
    }
  }
}
