import * as Exit from "effect/Exit"
import type { Activity, Station } from "../worker/activity.ts"
import { type Compute, Deque, type Packing } from "./deque.ts"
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

const wholePayload: Packing = { isPart: false, pack: (payload, owner) => owner.route.payload.encodeFork(payload) }

export const startForkJoin = (compute: Compute): ((payload: unknown, activity: Activity) => unknown) => {
  const dequeFor = dequeOf(compute, wholePayload)
  return (payload, activity) => {
    const deque = dequeFor(activity)
    const changed = watchWrites(payload)
    const lastId = deque.lastId
    const value = deque.run(activity, (cx) => cx.compute(payload))
    if (changed === undefined || Exit.isExit(value)) return value
    // Sorting a payload in place and returning it is sound, as long as no other thread could have had a part of it.
    const mayReturnIt = activity.ref !== 0 || deque.lastId === lastId
    return changed(mayReturnIt ? value : undefined) ? Exit.die(lostWrite(activity.route)) : value
  }
}
