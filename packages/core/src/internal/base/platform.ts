/** What a runtime must supply for worker pools. Core itself imports nothing from any runtime. */
import type { LossReason } from "../../Errors.ts"

/** Bytes with native text conversion, which is many times faster than `TextEncoder`. Node's Buffer is one. */
export interface TextBytes extends Uint8Array {
  write(text: string, offset: number, encoding: "latin1" | "utf16le"): number
  toString(encoding?: "latin1" | "utf16le", start?: number, end?: number): string
}

export interface Runtime {
  /** Monotonic milliseconds that mean the same in every thread and process of the machine. */
  readonly now: () => number
  readonly bytes: (buffer: ArrayBufferLike) => TextBytes
  /** As `to.set(from, offset)`, which V8 does by the word or even the byte if either is shared. For long runs. */
  readonly copyBytes: (from: Uint8Array, to: TextBytes, offset: number) => void
  /** Takes them from their owner, all or none, and gives their successors in the same order. */
  readonly detach: (originals: Array<Transferable>) => Array<Transferable>
  /** Whether an array may have properties beside its items, without listing those. */
  readonly hasNamedValues: (array: ReadonlyArray<unknown> | ArrayBufferView) => boolean
  /** Runs `task` after the event loop has had a turn. */
  readonly defer: (task: () => void) => void
}

/** How a worker ended. */
export interface Loss {
  readonly reason: LossReason
  readonly code?: number | undefined
  readonly detail: string
  readonly cause?: unknown
}

/** Steps on the control block of a worker that shares no memory with the host, in this order. Each names a word. */
export type RemoteWrite =
  | {
      /** The word's old value is the answer. */
      readonly exchange: readonly [at: number, value: number]
    }
  | {
      readonly swap?: readonly [at: number, expected: number, value: number]
      readonly store: readonly [at: number, value: number]
      readonly wake: number
      /** These bits of these words, together, are the answer. */
      readonly read?: ReadonlyArray<readonly [at: number, mask: number]>
    }

export interface LinkEvents {
  readonly message: (message: unknown) => void
  /** A message from the worker could not be read. No later one is delivered, so the worker must be killed. */
  readonly broken: (loss: Loss) => void
  /** The worker has ended, and every message that it sent has been delivered. */
  readonly ended: (loss: Loss) => void
}

/** A place in the code. */
export interface Frame {
  /** The function's name. */
  readonly name: string
  readonly file: string
  readonly line: number
}

/** Where a worker is, innermost first. There are no frames if its event loop is waiting. */
export interface Stack {
  readonly frames: ReadonlyArray<Frame>
  /** They are the application's alone. Otherwise it has none there, and these are the runtime's and Heddle's. */
  readonly isUsers: boolean
}

/**
 * Looks into a worker, even one that is blocked. A promise may never settle, because a native call cannot be
 * interrupted. It rejects with an Error whose message can follow "no frames:".
 */
export interface Probe {
  readonly stack: () => Promise<Stack>
  /** A worker can have one profile under way. */
  readonly startProfile: () => Promise<void>
  /** Gives the text of a `.cpuprofile` file. */
  readonly stopProfile: () => Promise<string>
  /** Resolves when the worker has ended. */
  readonly ended: Promise<void>
  /** Must be called, once. */
  readonly close: () => void
}

/** The host's end of one worker. It does not keep the process alive. */
export interface Link {
  /** Throws if the message cannot cross. */
  readonly post: (message: unknown, transfer?: ReadonlyArray<Transferable>) => void
  /** Delivers, now, one message that has been sent and not yet delivered. Returns false if it cannot. */
  readonly receive: () => boolean
  /** For a process: has `applyRemoteWrite` called there, even while its task is busy. A write that has an answer needs `onAnswer`. */
  readonly writeRemote?: (write: RemoteWrite, onAnswer?: (value: number) => void) => void
  readonly openProbe?: () => Probe
  readonly kill: () => void
}

/** The runtime of the thread that owns a pool. */
export interface Host extends Runtime {
  readonly processors: number
  /** Whether workers are processes, with no memory in common with the host. */
  readonly isolated: boolean
  /** For messages: where a killed worker must be if it has not ended, and what to do about that. */
  readonly unkillable: { readonly where: string; readonly remedy: string }
  /** A real-time timer that does not keep the process alive. Returns the function that cancels it. */
  readonly timer: (millis: number, task: () => void) => () => void
  readonly keepAlive: (needed: boolean) => void
  readonly write: (stream: 1 | 2, bytes: Uint8Array) => void
  /** How many bytes standard output and error hold, because their readers have not yet taken them. */
  readonly unwritten: () => number
  /** Starts a worker that imports the task module and passes its `Guest` and `init` to the task set. */
  readonly spawn: (init: unknown, events: LinkEvents, workerSlot: number) => Link
}

/** Messages between the workers of one pool. */
export interface PeerPost {
  readonly send: (workerSlot: number, message: unknown) => void
  /** Delivers, now, every message that has been sent and not yet delivered. */
  readonly receive: () => void
}

/** The runtime of a worker. */
export interface Guest extends Runtime {
  /** Whether it is a process, with no memory in common with its host. */
  readonly isolated: boolean
  readonly post: (message: unknown, transfer?: ReadonlyArray<Transferable>) => void
  readonly onMessage: (listener: (message: unknown) => void) => void
  readonly peers: (pool: string, workerSlot: number, listener: (message: unknown) => void) => PeerPost
  /** Diverts what is written to standard output (1) and error (2). */
  readonly onOutput: (listener: (stream: 1 | 2, bytes: Uint8Array) => void) => void
  /** Marks the timers and promises made from here on as belonging to `owner`. */
  readonly markOwner: (owner: number) => void
  /** Whom the running code belongs to. */
  readonly owner: () => number | undefined
  /** Runs a task for the latest owner, in an async context that no other task has changed or will see. */
  readonly isolate: <A>(task: () => A) => A
  /** From now on the listener is told whenever code of another owner, or of none, begins or goes on. It costs time. */
  readonly watchOwners: (listener: (owner: number | undefined) => void) => void
  /** As `defer`, but the task belongs to no owner. */
  readonly deferUnowned: (task: () => void) => void
  /** The listener gets uncaught errors and their owner. It returns false to let the worker crash. */
  readonly onUncaught: (listener: (error: unknown, owner: number | undefined) => boolean) => void
  /** Gives the control block to whatever applies each `RemoteWrite`. */
  readonly exposeControlBlock: (buffer: SharedArrayBuffer) => void
  /** The bytes of the worker's heap, and of the buffers that it holds outside that. */
  readonly heapUsed: () => number
  /** Collects garbage and then calls `done`, if the runtime has a way to. */
  readonly collectGarbage: (done?: () => void) => void
  /**
   * For a runtime whose kill does not interrupt running code. The host may since have given away what the worker held,
   * so this is called wherever a task returns to Heddle.
   */
  readonly exitIfKilled?: () => void
  readonly exit: () => void
}
