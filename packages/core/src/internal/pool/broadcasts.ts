import * as Exit from "effect/Exit"
import type { Packet } from "../codec/format.ts"
import type { Route } from "../task.ts"
import type { Broadcast, Init } from "../transport/protocol.ts"
import type { AnyExit } from "./call.ts"
import type { Worker } from "./worker.ts"

interface Pending {
  readonly route: Route
  readonly replaces: boolean
  readonly workers: Set<Worker>
  readonly resume: (exit: AnyExit) => void
  /** Unset until a worker has run it. It cannot end before that, or a faulty one would break every later worker. */
  outcome: AnyExit | undefined
}

/** The broadcasts that every worker must have run, and those that some have yet to. */
export class Broadcasts {
  readonly pending: Map<number, Pending> = new Map()
  private log: ReadonlyArray<Broadcast> = []
  private lastId: number = 0

  /** Throws if the payload cannot cross. */
  send(route: Route, packet: Packet, replaces: boolean, to: ReadonlyArray<Worker>, resume: Pending["resume"]): void {
    const broadcast = { id: ++this.lastId, task: route.index, packet }
    for (const worker of to) worker.send({ type: "broadcast", ...broadcast })
    this.log = [...this.log, broadcast]
    this.pending.set(broadcast.id, { route, replaces, workers: new Set(to), resume, outcome: undefined })
  }

  /** What a worker that starts now must run. Call `enlist` once it exists. */
  forNewWorker(): Pick<Init, "history" | "replay"> {
    const isUntried = ({ id }: Broadcast): boolean => this.pending.has(id) && !this.pending.get(id)!.outcome
    return { history: this.log.filter((broadcast) => !isUntried(broadcast)), replay: this.log.filter(isUntried) }
  }

  enlist(worker: Worker): void {
    for (const { outcome, workers } of this.pending.values()) if (outcome === undefined) workers.add(worker)
  }

  awaits(worker: Worker): boolean {
    for (const { workers } of this.pending.values()) if (workers.has(worker)) return true
    return false
  }

  /** The route of a broadcast, if that waits for this worker. */
  routeOf(id: number, worker: Worker): Route | undefined {
    const pending = this.pending.get(id)
    return pending?.workers.has(worker) ? pending.route : undefined
  }

  acknowledge(id: number, worker: Worker, outcome: AnyExit): void {
    if (this.pending.get(id)?.workers.delete(worker)) this.conclude(id, outcome)
  }

  /** The worker will run no more of them. Its successor replays the log. */
  excuse(worker: Worker): void {
    for (const [id, { outcome, workers }] of this.pending) {
      if (workers.delete(worker) && outcome !== undefined) this.conclude(id, outcome)
    }
  }

  /** Ends those that are waiting for a worker to start. */
  failUnassigned(failure: (route: Route) => AnyExit): void {
    for (const [id, { route, workers }] of this.pending) if (workers.size === 0) this.conclude(id, failure(route))
  }

  private conclude(id: number, outcome: AnyExit): void {
    const pending = this.pending.get(id)!
    if (pending.outcome === undefined || Exit.isSuccess(pending.outcome)) pending.outcome = outcome
    // Replaying it would only make every later worker fail too.
    if (Exit.isFailure(outcome)) this.log = this.log.filter((broadcast) => broadcast.id !== id)
    if (pending.workers.size > 0) return
    this.pending.delete(id)
    if (pending.replaces && Exit.isSuccess(pending.outcome))
      this.log = this.log.filter((old) => old.task !== pending.route.index || old.id >= id)
    pending.resume(pending.outcome)
  }
}
