import { describe, expect, it } from "vitest"
import { Writer } from "../src/internal/wire/writer.ts"
import { Poller } from "../src/internal/host/poller.ts"
import { claim, publish } from "../src/internal/shm/lanes.ts"
import * as L from "../src/internal/shm/layout.ts"
import { Inbox, makeMailbox, Outbox } from "../src/internal/shm/mailbox.ts"
import { runtime } from "./codec/wire.ts"

/** Whether each kind of mail can wait. */
const [RESULT, REQUEST] = [true, false]

/** A host that has asked to be woken below 2 queued jobs, with 4 queued, and one worker. */
const parkedHost = () => {
  const words = new Int32Array(new SharedArrayBuffer(L.ARENA_OFFSET))
  const [read, timers] = [[], []]
  const mailbox = makeMailbox()
  const inbox = new Inbox(runtime, mailbox, () => {})
  const host = { ...runtime, defer: (task) => task(), timer: (_, task) => timers.push(task), keepAlive: () => {} }
  const poller = new Poller(host, words, {
    expectsMail: true,
    mayPoll: false,
    wakeBelow: 2,
    hasMail: () => inbox.hasMail(),
    handleMail: () => {
      while (inbox.next()) read.push(inbox.jobId)
    }
  })
  const outbox = new Outbox({ ...runtime, post: () => poller.wake() }, mailbox, words)
  for (let slot = 0; slot < 4; slot++) publish(words, 1, L.nextJobId(slot))
  poller.wake()
  const send = (canWait) => outbox.send(0, L.jobSlotOf(claim(words, 1, 0)), new Writer(runtime), 0, 0, 0, canWait)
  return { read, send, timers }
}

describe("a host that leaves results unread behind a queue", () => {
  it("is woken when the queue runs low", () => {
    const { read, send } = parkedHost()
    send(RESULT)
    send(RESULT)
    expect(read).toEqual([])
    send(RESULT)
    expect(read).toEqual([0, 1, 2])
  })

  it("reads them by its timer if the next job takes long, each time", () => {
    const { read, send, timers } = parkedHost()
    for (const expected of [[0], [0, 1]]) {
      send(RESULT)
      timers.pop()()
      expect(read).toEqual(expected)
    }
  })

  it("is woken at once by a worker that waits for an answer", () => {
    const { read, send } = parkedHost()
    send(REQUEST)
    expect(read).toEqual([0])
  })
})
