/** Bounds the memory that captured payloads take. A job that it has no room for keeps its place, and is captured later. */
import type { Lane } from "../base/ids.ts"
import { IntrusiveList, type Linked } from "../base/intrusiveList.ts"
import { SHARED_LANES } from "../shm/controlBlock.ts"

/** For all the unfinished jobs of one pool. */
export const CAPTURED_BYTES: number = 64 << 20
/** A lane may always have this much, so that small calls are not held up by large ones of another priority or key. */
const LANE_BYTES = 1 << 20

export interface Budgeted<Job> extends Linked<Job> {
  readonly lane: Lane
}

class Account<Job extends Linked<Job>> {
  jobs: number = 0
  bytes: number = 0
  readonly postponed: IntrusiveList<Job> = new IntrusiveList()
}

export class ByteBudget<Job extends Budgeted<Job>> {
  private bytes: number = 0
  private readonly accounts: Array<Account<Job>> = []
  /** Those that have postponed jobs, in the order of their turns. */
  private readonly waiting: Set<Account<Job>> = new Set()
  private readonly workers: () => number

  /** `workers` gives how many workers the pool may have. */
  constructor(workers: () => number) {
    this.workers = workers
  }

  /** Returns false if the job may be captured now. Otherwise it is `next` in due course. */
  postpone(job: Job): boolean {
    const account = (this.accounts[job.lane] ??= new Account())
    if (account.postponed.size === 0 && this.hasRoom(account, job.lane)) return false
    account.postponed.push(job)
    this.waiting.add(account)
    return true
  }

  /** A postponed job for which there is room now. It stays postponed until it is removed. */
  next(): Job | undefined {
    if (this.waiting.size === 0) return undefined
    for (const account of this.waiting) {
      const job = account.postponed.first!
      if (this.hasRoom(account, job.lane)) return job
    }
    return undefined
  }

  remove(job: Job): void {
    const account = this.accounts[job.lane]
    account.postponed.remove(job)
    this.waiting.delete(account)
    if (account.postponed.size > 0) this.waiting.add(account)
  }

  charge(lane: Lane, bytes: number): void {
    const account = this.accounts[lane]
    account.jobs++
    account.bytes += bytes
    this.bytes += bytes
  }

  refund(lane: Lane, bytes: number): void {
    const account = this.accounts[lane]
    account.jobs--
    account.bytes -= bytes
    this.bytes -= bytes
  }

  /** Whatever their size, a lane may have a job for each of its workers and one more, so that none of them is idle. */
  private hasRoom({ bytes, jobs }: Account<Job>, lane: Lane): boolean {
    return this.bytes < CAPTURED_BYTES || bytes < LANE_BYTES || jobs <= (lane < SHARED_LANES ? this.workers() : 1)
  }
}
