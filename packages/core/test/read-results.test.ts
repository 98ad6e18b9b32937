import { describe, expect, it } from "vitest"
import { Writer } from "../src/internal/codec/writer.ts"
import { Poller } from "../src/internal/pool/poller.ts"
import { claim, publish } from "../src/internal/transport/lanes.ts"
import * as L from "../src/internal/transport/layout.ts"
import { Inbox, Outbox } from "../src/internal/transport/mail.ts"
import { FETCH, RESULTS } from "../src/internal/transport/protocol.ts"
import { runtime } from "./codec/wire.ts"

/** A host that has asked to be woken below 2 queued jobs, with 4 queued, and one worker. */
const dozing = () => {
  const words = new Int32Array(new SharedArrayBuffer(L.ARENA_OFFSET))
  const [read, timers] = [[], []]
  const inbox = new Inbox(runtime, true, () => {})
  const host = { ...runtime, defer: (task) => task(), timer: (_, task) => timers.push(task), keepAlive: () => {} }
  const poller = new Poller(host, words, {
    expectsMail: true,
    mayPoll: false,
    wakeBelow: 2,
    hasMail: () => inbox.hasMail(),
    handleMail: () => {
      while (inbox.next()) read.push(inbox.entry)
    }
  })
  const outbox = new Outbox({ ...runtime, post: () => poller.wake() }, inbox.mailbox, words)
  for (let slot = 0; slot < 4; slot++) publish(words, 1, L.nextEntry(slot))
  poller.wake()
  const send = (kind) => outbox.send(kind, L.slotOf(claim(words, 1, 0)), new Writer(runtime), 0)
  return { read, send, timers }
}

describe("a host that leaves results unread behind a queue", () => {
  it("is woken when the queue runs low", () => {
    const { read, send } = dozing()
    send(RESULTS)
    send(RESULTS)
    expect(read).toEqual([])
    send(RESULTS)
    expect(read).toEqual([0, 1, 2])
  })

  it("reads them by its timer if the next job takes long, each time", () => {
    const { read, send, timers } = dozing()
    for (const expected of [[0], [0, 1]]) {
      send(RESULTS)
      timers.pop()()
      expect(read).toEqual(expected)
    }
  })

  it("is woken at once by a worker that waits for an answer", () => {
    const { read, send } = dozing()
    send(FETCH)
    expect(read).toEqual([0])
  })
})
