/** What the host tells a worker, apart from the jobs that it puts in the control block. */
import type { JobId, Lane, WorkerSlot } from "../base/ids.ts"
import type { Description, Replies } from "../services/messages.ts"
import type { Packet } from "../wire/format.ts"

export interface Broadcast {
  readonly id: number
  readonly task: number
  readonly packet: Packet
  /** If it replaces its task's earlier broadcasts: the id of the first that there ever was. */
  readonly replacesFrom: number | undefined
}

/** With no packet, the host sends a `History` when it hears that the broadcast has started. */
export interface PastBroadcast extends Omit<Broadcast, "packet"> {
  readonly packet: Packet | undefined
}

/** A job for a worker that has a control block of its own, with a copy of the job's slot. */
export interface SentJob {
  readonly jobId: JobId
  readonly slot: ReadonlyArray<number>
  readonly packet: Packet
}

export type Command =
  | { readonly type: "Payload"; readonly jobId: JobId; readonly packet: Packet }
  /** A job that the host has claimed for an idle thread. */
  | { readonly type: "Handed"; readonly jobId: JobId; readonly packet: Packet }
  /** `turn` is that of the first. See `shm/remote.ts`. */
  | { readonly type: "Jobs"; readonly turn: number; readonly jobs: ReadonlyArray<SentJob> }
  | { readonly type: "Credit"; readonly jobId: JobId; readonly weight: number }
  /** With no packet, the input has ended. */
  | { readonly type: "Input"; readonly jobId: JobId; readonly count: number; readonly packet: Packet | undefined }
  | ({ readonly type: "Broadcast" } & Broadcast)
  | { readonly type: "History"; readonly packet: Packet }
  /** It may go on, though its last broadcast has failed. Otherwise it is evicted. */
  | { readonly type: "Resume" }
  /** The pool has gone idle after this many bytes of large values. */
  | { readonly type: "Tidy"; readonly bytes: number }
  /** It answers with a `Pong` as soon as its event loop turns. */
  | { readonly type: "Ping" }
  /** It answers with `Stranded`. The host will end its jobs at `deadline` in any case. */
  | { readonly type: "FindStranded"; readonly deadline: number }
  /** A spare is not needed for now, or is needed again. */
  | { readonly type: "StandBy"; readonly standsBy: boolean }
  | { readonly type: "Retire" }
  /** It retires without waiting for its job or, if it holds several, for this one. */
  | { readonly type: "Evict"; readonly jobId?: JobId }

/** For a worker that has asked for host services. Its loop never sees them. */
export type HostAnswer =
  | { readonly type: "Services"; readonly description: Description }
  | ({ readonly type: "HostReplies" } & Replies)

/** What a worker has in common with the host. */
export interface SharedBuffers {
  readonly controlBlock: SharedArrayBuffer
  readonly mailbox: SharedArrayBuffer
}

/** The first thing that a worker is told. */
export interface Init {
  readonly pool: string
  /** Different for every pool in the process. */
  readonly poolId: string
  /** Absent until a host that does not have the tasks has been sent a manifest. */
  readonly signature: string | undefined
  /** Whether the host has imported the task module, and so has its schemas. */
  readonly hostHasTasks: boolean
  readonly workerSlot: WorkerSlot
  /** The lane that only this worker claims from. */
  readonly lane: Lane
  /** Absent for a worker that is sent its jobs. */
  readonly shared: SharedBuffers | undefined
  /** The pool's minimum log level, as an index. */
  readonly level: number
  readonly data: Packet
  /** The broadcasts that other workers have run. A worker that fails one of them has failed to start. */
  readonly history: Array<PastBroadcast>
  /** The later ones, which no worker has run yet. Their senders are told how they end. */
  readonly replay: Array<Broadcast>
  /** Absent if it is left to the task set. */
  readonly tasksPerWorker: number | undefined
  readonly maxTasks: number
  readonly maxHeap: number
  readonly forceHandoffs: boolean
}
