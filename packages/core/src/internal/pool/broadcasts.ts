import * as Exit from "effect/Exit"
import type { Packet } from "../codec/format.ts"
import type { Route } from "../task.ts"
import type { Broadcast } from "../transport/protocol.ts"
import type { AnyExit } from "./call.ts"
import type { Worker } from "./worker.ts"

interface Pending {
  readonly route: Route
  readonly replaces: boolean
  readonly workers: Set<Worker>
  readonly resume: (exit: AnyExit) => void
  failure: AnyExit | undefined
}

/** The broadcasts that every worker must have run, and those that some have yet to. */
export class Broadcasts {
  log: ReadonlyArray<Broadcast> = []
  readonly pending: Map<number, Pending> = new Map()
  private lastId: number = 0

  /** Throws if the payload cannot cross. */
  send(route: Route, packet: Packet, replaces: boolean, to: ReadonlyArray<Worker>, resume: Pending["resume"]): void {
    const broadcast = { id: ++this.lastId, task: route.index, packet: { ...packet, transfer: [] } }
    for (const worker of to) worker.send({ type: "broadcast", ...broadcast })
    this.log = [...this.log, broadcast]
    this.pending.set(broadcast.id, { route, replaces, workers: new Set(to), resume, failure: undefined })
    this.settle(broadcast.id)
  }

  /** The route of a broadcast that this worker was sent directly. For one that it is replaying there is none. */
  routeOf(id: number, worker: Worker): Route | undefined {
    const pending = this.pending.get(id)
    return pending?.workers.has(worker) ? pending.route : undefined
  }

  acknowledge(id: number, worker: Worker, failure?: AnyExit): void {
    const pending = this.pending.get(id)
    if (!pending?.workers.delete(worker)) return
    pending.failure ??= failure
    // Replaying it would only make every later worker fail too.
    if (failure !== undefined) this.log = this.log.filter((broadcast) => broadcast.id !== id)
    this.settle(id)
  }

  /** The worker will run no more of them. Its successor replays the log. */
  excuse(worker: Worker): void {
    for (const id of this.pending.keys()) this.acknowledge(id, worker)
  }

  private settle(id: number): void {
    const { failure, replaces, resume, route, workers } = this.pending.get(id)!
    if (workers.size > 0) return
    this.pending.delete(id)
    if (replaces && failure === undefined) this.log = this.log.filter((old) => old.task !== route.index || old.id >= id)
    resume(failure ?? Exit.void)
  }
}
