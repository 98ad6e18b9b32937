import type { Host } from "../base/platform.ts"
import { Spin } from "../base/spin.ts"
import { ALWAYS_WAKE, parkHost, unparkHost } from "../shm/controlBlock.ts"

/** The host's timers and sockets are served at least this often. */
const SLICE_MILLIS = 1
/** Past this, polling goes through the event loop, so that promises and other fibers are not held up. */
const TIGHT_POLL_MILLIS = 0.01

const TIMED_WAIT_MILLIS = 1

export interface MailReader {
  /** Whether anyone is waiting for mail. */
  readonly expectsMail: boolean
  /** Whether polling could bring it sooner. */
  readonly mayPoll: boolean
  /** Results may be left unread for a millisecond, for as long as this many jobs are queued. */
  readonly wakeBelow: number
  hasMail(): boolean
  /** Handles the mail that has come, and resumes its readers. */
  handleMail(): void
}

/** The host's side of waiting: it polls for mail while that has been paying off, and otherwise asks to be woken. */
export class Poller {
  private awake: boolean = false
  private timerIsSet: boolean = false
  private holding: boolean = false
  private waitingSince: number | undefined = undefined
  private allowance: number = 0
  private readonly spin: Spin = new Spin()
  private readonly host: Host
  private readonly words: Int32Array
  private readonly reader: MailReader

  constructor(host: Host, words: Int32Array, reader: MailReader) {
    this.host = host
    this.words = words
    this.reader = reader
  }

  /** Something may have changed whether mail is expected. */
  update(): void {
    if (this.awake) return
    this.hold(this.reader.expectsMail)
    if (!this.holding) return
    this.beginWait(this.host.now())
    if (this.allowance > 0) this.wake()
  }

  /** A worker has sent a message. */
  wake(): void {
    if (this.awake) return
    this.awake = true
    unparkHost(this.words)
    this.host.defer(this.turn)
  }

  private readonly turn = (): void => {
    const { host, reader } = this
    const began = host.now()
    let time = began
    let quietSince = began
    for (;;) {
      if (reader.hasMail()) {
        if (this.waitingSince !== undefined) this.spin.waited(time - this.waitingSince, this.allowance)
        reader.handleMail()
        quietSince = time = host.now()
        this.waitingSince = undefined
        if (reader.expectsMail) this.beginWait(time)
        if (time - began > SLICE_MILLIS) return host.defer(this.turn)
      } else if (this.waitingSince === undefined && reader.expectsMail) {
        this.beginWait(time)
      } else if (!reader.expectsMail || (time = host.now()) - this.waitingSince! >= this.allowance) {
        if (this.prepareToPark()) return
      } else if (time - quietSince > TIGHT_POLL_MILLIS) {
        return host.defer(this.turn)
      }
    }
  }

  private beginWait(time: number): void {
    // A poll that has already run out is a miss, whenever its mail comes.
    if (this.waitingSince !== undefined && this.allowance > 0)
      this.spin.waited(time - this.waitingSince, this.allowance)
    this.waitingSince = time
    this.allowance = this.reader.mayPoll ? this.spin.allowance() : 0
  }

  private prepareToPark(): boolean {
    const { wakeBelow } = this.reader
    parkHost(this.words, wakeBelow)
    if (this.reader.hasMail()) return false
    this.awake = false
    if (wakeBelow !== ALWAYS_WAKE) this.setTimer()
    this.hold(this.reader.expectsMail)
    return true
  }

  private setTimer(): void {
    if (this.timerIsSet) return
    this.timerIsSet = true
    this.host.timer(TIMED_WAIT_MILLIS, () => {
      this.timerIsSet = false
      this.wake()
    })
  }

  private hold(needed: boolean): void {
    if (needed !== this.holding) this.host.keepAlive((this.holding = needed))
  }
}
