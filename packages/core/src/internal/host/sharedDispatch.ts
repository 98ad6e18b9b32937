import type { SharedBuffers } from "../protocol/commands.ts"
import { Arena, LARGEST_BLOCK } from "../shm/arena.ts"
import { makeMailbox } from "../shm/mailbox.ts"
import { giveReceipt } from "../shm/quota.ts"
import type { Dispatch } from "./dispatch.ts"
import type { Worker } from "./worker.ts"

/** For threads, which claim their own jobs from the control block and see at once what the host writes there. */
export class SharedDispatch implements Dispatch {
  readonly kind = "threads"
  readonly arena: Arena
  /** A payload that fits in a block spares its worker the wait for a message. */
  readonly attachAbove: number = LARGEST_BLOCK - 4096
  readonly canPoll: boolean = true
  private readonly words: Int32Array

  constructor(words: Int32Array) {
    this.words = words
    this.arena = new Arena(words)
  }

  share(): SharedBuffers {
    return { controlBlock: this.words.buffer as SharedArrayBuffer, mailbox: makeMailbox() }
  }

  pump(): void {}

  onJobEnd(): void {}

  requestStop(): void {}

  giveReceipt(worker: Worker, weight: number): void {
    giveReceipt(this.words, worker.slot, weight)
  }

  describeStuck(where: string): string {
    return `a thread is stuck in a native call${where} and has been replaced. Use isolation: "process" for such tasks`
  }
}
