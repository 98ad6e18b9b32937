/** What a worker tells the host. Each piece of mail also has the id of the job that it is about, or 0. */
import type { JobId } from "../base/ids.ts"
import type { PackedFailure } from "../task/failure.ts"
import type { Manifest } from "../task/manifest.ts"
import type { Packet } from "../wire/format.ts"
import type { Telemetry } from "./telemetry.ts"

/** The results of a job's payloads. It ends the job. */
export const RESULTS = 0
/** Items of a stream task's output, and then their weight. */
export const ITEMS = 1
/** One `WorkerEvent`. */
export const EVENT = 2
/** One request to a host service. See `services/messages.ts`. */
export const HOST_REQUEST = 3

/** How a job ends if it has no results. */
export type JobEnd =
  | { readonly type: "Failed"; readonly failure: PackedFailure }
  /** It was told to stop, or interrupted itself. */
  | { readonly type: "Stopped" }
  /** Its deadline had passed when it was claimed. */
  | { readonly type: "Expired" }

/** What a task can produce without limit, and so is subject to the worker's quota. */
export type WorkerReport =
  | { readonly type: "Telemetry"; readonly record: Telemetry }
  | { readonly type: "Output"; readonly stream: 1 | 2; readonly bytes: Uint8Array }

/** One that succeeded has its `result`, or else the reason why that cannot cross. */
export interface BroadcastEnded {
  readonly type: "BroadcastEnded"
  readonly failure?: PackedFailure | undefined
  readonly result?: Packet
  readonly problem?: string
}

export type WorkerEvent =
  | JobEnd
  | WorkerReport
  /** These payloads of a batch, by their places in it, have no value among the results that follow. */
  | { readonly type: "PayloadsFailed"; readonly failures: ReadonlyArray<readonly [number, PackedFailure]> }
  /** The job's payloads are not in the control block. */
  | { readonly type: "PayloadWanted" }
  /** For a job with a `runTimeout`: its task is being called. */
  | { readonly type: "Started"; readonly at: number }
  /** Its task has given a result, whose encoding does not count against its `runTimeout`. */
  | { readonly type: "Returned" }
  /** It failed when its `runTimeout` was over, perhaps for that very reason. It ends as `Stopped`. */
  | { readonly type: "Overran" }
  /** A stream task can take this much more input. */
  | { readonly type: "Credit"; readonly weight: number }
  | { readonly type: "Progress"; readonly amount: number; readonly total: number | undefined }
  /** Asks the host to say when it has dealt with the reports before this. */
  | { readonly type: "ReceiptWanted"; readonly weight: number }
  /** This many reports of a cancelled job were left out. */
  | { readonly type: "Dropped"; readonly count: number }
  /** With a manifest, if the host does not have the tasks. */
  | {
      readonly type: "Ready"
      readonly manifest: Manifest | undefined
      readonly hasFinalizers: boolean
      readonly hasHost: boolean
    }
  /** A starting worker asks for the members of these host services. */
  | { readonly type: "ServicesWanted"; readonly keys: ReadonlyArray<string> }
  | { readonly type: "Pong" }
  /** Nothing can resume these cancelled jobs. There may be none. */
  | { readonly type: "Stranded"; readonly jobIds: ReadonlyArray<JobId> }
  | { readonly type: "StartFailed"; readonly problem: string; readonly cause: unknown }
  /** The worker will claim nothing more. One that is draining has other jobs to finish, and says this again then. */
  | { readonly type: "Retiring"; readonly isDraining?: boolean }
  /** The job is waiting, as are all its worker's others. */
  | { readonly type: "Waiting" }
  /** The job is about to end, and has left its worker to others for this long. */
  | { readonly type: "Waited"; readonly jobId: JobId; readonly millis: number }
  | { readonly type: "BroadcastStarted"; readonly id: number }
  | BroadcastEnded
