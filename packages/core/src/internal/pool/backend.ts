import type * as Effect from "effect/Effect"
import type * as Stream from "effect/Stream"
import type { Rejected, RejectReason } from "../../Errors.ts"
import type { WorkerStats } from "../../Stats.ts"
import type { Priority } from "../admission/priority.ts"
import type { Progress } from "../progress.ts"
import type { Route } from "../task.ts"

/** Options of one call to a worker pool. */
export interface CallOptions {
  readonly priority?: Priority | undefined
  /** Calls with equal keys run on one worker, in order, while the pool keeps its size. On a cluster they only share a worker. */
  readonly key?: string | number | undefined
  /** Called on the caller's thread, at most every 20 ms for each worker. An Effect that it returns is forked. */
  readonly onProgress?: ((progress: Progress) => unknown) | undefined
}

/** How a call other than a plain `run` differs from it. */
export interface Manner {
  /** To be called once the call is accepted and its payload captured. */
  readonly admitted?: () => void
  /** The call waits for room, whatever the pool's policy. */
  readonly patient?: boolean
}

export type AnyResult = Effect.Effect<any, any>

/** Where a worker pool's calls go: threads, processes, the calling thread, or a cluster. */
export interface Backend {
  readonly name: string
  readonly routes: ReadonlyArray<Route>
  readonly stats: Effect.Effect<WorkerStats>
  /** How many calls one bulk operation should have under way. */
  readonly bulkWindow: number
  call(route: Route, payload: unknown, options: CallOptions | undefined, manner?: Manner): AnyResult
  /** A faster way than one patient call for each payload. */
  forEach?(route: Route, payloads: ReadonlyArray<unknown>, options: CallOptions | undefined): AnyResult
  stream(
    route: Route,
    payload: unknown,
    options: CallOptions | undefined,
    input: Stream.Stream<unknown, unknown, any>
  ): Stream.Stream<unknown, unknown, any>
  broadcast(route: Route, payload: unknown, replace: boolean): AnyResult
  rejected(reason: RejectReason): Rejected
}
