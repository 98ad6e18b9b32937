import { describe, expect, it, vi } from "vitest"
import { Poller } from "../../src/internal/host/poller.ts"
import * as L from "../../src/internal/shm/layout.ts"
import { Inbox, MAILBOX_BYTES, Outbox } from "../../src/internal/shm/mailbox.ts"
import { vacateWorkerSlot } from "../../src/internal/shm/recovery.ts"
import { check, type Model } from "./checker.ts"
import { choose, count, forget, ghost, kill, mapBuffer, until, words } from "./thread.ts"
import { boardFor } from "./worker.ts"

vi.mock("../../src/internal/shm/atomics.ts", () => import("./thread.ts"))

interface Scenario {
  /** How many results each worker sends. */
  readonly results: ReadonlyArray<number>
  /** The first worker dies. */
  readonly dies?: boolean
  /** The host does not wake its poller after that. */
  readonly sleepsOn?: boolean
}

const [posted, handled] = [ghost(), ghost()]
const runtime: any = { bytes: (buffer: SharedArrayBuffer) => new Uint8Array(buffer) }
const nothing: any = { size: 0, copyTo: () => {}, clear: () => {} }

const model = ({ dies, results, sleepsOn }: Scenario): Model => {
  const mailboxes = results.map(() => new SharedArrayBuffer(MAILBOX_BYTES))
  mailboxes.forEach((mailbox, workerSlot) => mapBuffer(mailbox, L.CONTROL_BLOCK_BYTES + workerSlot * MAILBOX_BYTES))
  const worker = (workerSlot: number) => (): void => {
    const post = (): void => (until(() => true), count(posted))
    const outbox = new Outbox({ ...runtime, post }, mailboxes[workerSlot], words)
    for (let sent = 0; sent < results[workerSlot]; sent++) outbox.send(0, 0, nothing, 0)
  }
  const host = (): void => {
    // Only the counters of the rings are modelled. A record without values is 40 bytes.
    const inboxes = mailboxes.map((mailbox) => ({ ring: { words: new Int32Array(mailbox) }, read: 0, written: 0 }))
    for (const inbox of inboxes) Object.assign(inbox, { overflow: [] })
    let [deferred, messages, time, buried] = [undefined as (() => void) | undefined, 0, 0, !dies]
    const hasMail = (): boolean => inboxes.some((inbox) => Inbox.prototype.hasMail.call(inbox))
    const readAll = (): void => {
      for (const [workerSlot, inbox] of inboxes.entries()) {
        if (!Inbox.prototype.hasMail.call(inbox)) continue
        for (; inbox.read < inbox.written; inbox.read += 40) if (!(dies && workerSlot === 0)) count(handled)
      }
    }
    const platform = { now: () => (time += 0.02), defer: (task: () => void) => (deferred = task), keepAlive() {} }
    const poller: any = new Poller(platform as any, words, {
      expectsMail: true,
      mayPoll: true,
      wakeBelow: L.ALWAYS_WAKE,
      hasMail,
      handleMail: readAll
    })
    poller.spin = { allowance: () => choose(2) * 0.03, waited: () => {} }
    for (;;) {
      const polls = poller.awake && time - poller.waitingSince < poller.allowance
      forget(() => [inboxes.map(({ read }) => read), poller.awake, polls, messages, buried])
      const [task, seen] = [deferred, messages]
      if (!buried && choose(2) === 1) {
        kill(0)
        buried = true
        readAll()
        vacateWorkerSlot(words, 0)
        if (sleepsOn) poller.update()
        else poller.wake()
      } else if (task !== undefined) {
        deferred = undefined
        task()
      } else {
        until((read) => read(posted) > seen)
        messages++
        poller.wake()
      }
    }
  }
  const expected = results.slice(dies ? 1 : 0).reduce((sum, sent) => sum + sent)
  return {
    memory: [...boardFor(results.length), [L.HOST_PARKED, L.ALWAYS_WAKE]],
    threads: [...results.map((_, workerSlot) => worker(workerSlot)), host],
    fault: (read) => (read(handled) === expected ? undefined : "the host sleeps with mail unread")
  }
}

describe("the host reads every result", () => {
  it.each<[string, Scenario]>([
    ["of 2 workers", { results: [2, 1] }],
    ["of 3 workers", { results: [1, 1, 1] }],
    ["after the death of a worker that was about to wake it", { results: [1, 1], dies: true }]
  ])("%s", (_, scenario) => {
    const { fault, trace } = check(model(scenario))
    expect(fault, trace).toBeUndefined()
  })
})

describe("the checker catches", () => {
  it("a host that counts on a dead worker to wake it", () => {
    expect(check(model({ results: [1, 1], dies: true, sleepsOn: true })).fault).toBe("the host sleeps with mail unread")
  })
})
