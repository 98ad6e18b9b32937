/** Notices that a pool has gone idle after large values. An idle worker would otherwise keep their garbage for ever. */
import type { Host } from "../base/platform.ts"

const IDLE_MILLIS = 2000
/** Less than this is not worth a collection. */
const WORTHWHILE_BYTES = 8 << 20

export interface Tidied {
  /** Whether any call is under way. */
  readonly expectsMail: boolean
  tidy(bytes: number): void
}

export class Tidier {
  /** The size of the large values that have crossed since the pool was last tidied. */
  private bytes: number = 0
  private timerIsSet: boolean = false
  private wasUsed: boolean = false
  private readonly host: Host
  private readonly pool: Tidied

  constructor(host: Host, pool: Tidied) {
    this.host = host
    this.pool = pool
  }

  count(bytes: number): void {
    if (bytes >= 1 << 14) this.bytes += bytes
  }

  /** Something has happened in the pool. */
  update(): void {
    if (this.bytes < WORTHWHILE_BYTES) return
    this.wasUsed = true
    if (this.timerIsSet || this.pool.expectsMail) return
    this.timerIsSet = true
    this.wasUsed = false
    this.host.timer(IDLE_MILLIS, this.onTimer)
  }

  private readonly onTimer = (): void => {
    this.timerIsSet = false
    if (this.wasUsed) return this.update()
    this.pool.tidy(this.bytes)
    this.bytes = 0
  }
}
