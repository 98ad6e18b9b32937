/** What the host and a worker say to each other, apart from the board. */
import type * as LogLevel from "effect/LogLevel"
import type { Packet } from "../codec/format.ts"

/** Kinds of mail from a worker. The first four end a job. */
export const RESULTS = 0
export const FAILURE = 1
/** The job stopped because it was told to. */
export const STOPPED = 2
/** The job's deadline had passed when it was claimed. */
export const EXPIRED = 3
/** Asks for a payload that is not on the board. */
export const FETCH = 4
/** Items of a stream task's output. */
export const ITEMS = 5
/** How much more input a stream task can take. */
export const CREDIT = 6
export const PROGRESS = 7
/** A log line, span or metric update. */
export const TELEMETRY = 8
export const OUTPUT = 9
export const READY = 10
export const START_FAILED = 11
/** The worker will claim nothing more. */
export const RETIRING = 12
export const BROADCAST_STARTED = 13
export const BROADCAST_ENDED = 14
/** Asks the host to say when it has dealt with the reports before this. */
export const RECEIPT_WANTED = 15
/** How many reports of a cancelled job were left out. */
export const DROPPED = 16

export const logLevels: ReadonlyArray<LogLevel.LogLevel> = [
  "Info",
  "All",
  "Fatal",
  "Error",
  "Warn",
  "Debug",
  "Trace",
  "None"
]

export interface Broadcast {
  readonly id: number
  readonly task: number
  readonly packet: Packet
}

export type Command =
  | { readonly type: "payload"; readonly packet: Packet }
  /** A job for a worker that has no share in the board: a copy of its slot. */
  | { readonly type: "job"; readonly entry: number; readonly slot: Int32Array; readonly packet: Packet }
  | { readonly type: "credit"; readonly entry: number; readonly credit: number }
  /** With no packet, the input has ended. */
  | { readonly type: "input"; readonly entry: number; readonly count: number; readonly packet: Packet | undefined }
  | ({ readonly type: "broadcast" } & Broadcast)
  | { readonly type: "retire" }

export interface Init {
  readonly pool: string
  /** Different for every pool in the process. */
  readonly poolId: string
  readonly signature: string
  readonly seat: number
  /** The lane that only this worker claims from. */
  readonly lane: number
  readonly board: SharedArrayBuffer | undefined
  readonly mailbox: SharedArrayBuffer | undefined
  readonly level: number
  readonly data: Packet
  /** The broadcasts that other workers have run. A worker that fails one of them has failed to start. */
  readonly history: ReadonlyArray<Broadcast>
  /** The later ones, which no worker has run yet. Their senders are told how they end. */
  readonly replay: ReadonlyArray<Broadcast>
  readonly mostTasks: number
  readonly mostHeap: number
  readonly forceHandoffs: boolean
}
