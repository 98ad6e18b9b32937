import type { Handoff } from "../task/forkScheduler.ts"
import type { Snapshot } from "../task/snapshot.ts"
import type { EarlyRun } from "./earlyRun.ts"

/** Neighbouring forks that were handed off together. */
export interface Placement {
  readonly handoff: Handoff
  readonly first: number
  readonly count: number
  /** Their payloads as they were handed off. */
  readonly snapshots?: ReadonlyArray<Snapshot | undefined> | undefined
}

/** What the deque keeps of a fork. Its fields are only declared, so that each is written once. */
export class ForkRecord {
  declare readonly payload: unknown
  /** Its position in the deque. */
  declare readonly at: number
  /** That of the call that made it. Neighbours with the same depth are of the same call. */
  declare readonly depth: number
  /** Unset while it is private. It is `"computed"` if its owner ran it while waiting for another. */
  declare placement: Placement | "computed" | "joined" | undefined
  /** Once it has been computed. */
  declare early: EarlyRun | undefined

  constructor(payload: unknown, at: number, depth: number) {
    this.payload = payload
    this.at = at
    this.depth = depth
    this.placement = undefined
    this.early = undefined
  }
}
