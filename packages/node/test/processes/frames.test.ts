import { describe, expect, it } from "@effect/vitest"
import { frame, readFrame, unframe } from "../../src/internal/frames.ts"
import { deserialize, serialize } from "../../src/internal/serialize.ts"

const packet = (size, attached) => ({ bytes: Uint8Array.from({ length: size }, (_, i) => i % 251), attached })
const job = (size, attached) => ({ jobId: size + 1, slot: [-1, 2 ** 31 - 1, 0], packet: packet(size, attached) })
const jobs = (...jobs) => ({ type: "Jobs", turn: -(2 ** 31), jobs })
const mail = (packet) => ({ sequence: -5, kind: 2, jobId: 9, count: 3, startedAt: 0.5, endedAt: 1e12, packet })

const messages = [
  { type: "Retire" },
  jobs(job(0)),
  jobs(job(5), job(20_001), job(3), job(20_000)),
  jobs(job(5, ["attached"])),
  ...[packet(0), packet(7), packet(20_000), packet(20_000, ["attached"])].map(mail)
]

describe("a pipe's frames", () => {
  it.each([1, 3, 1000, Infinity])("give back their messages when they come %d bytes at a time", (step) => {
    const bytes = Buffer.concat(messages.flatMap((message) => frame(message, serialize)))
    const read = []
    const onData = unframe((whole) => read.push(readFrame(whole, deserialize)))
    for (let at = 0; at < bytes.length; at += step) onData(bytes.subarray(at, at + step))
    expect(read).toEqual(messages)
  })

  it("are refused if no writer made them", () => {
    const onData = unframe((whole) => readFrame(whole, deserialize))
    expect(() => onData(Buffer.alloc(8))).toThrow()
    expect(() => onData(Buffer.from([8, 0, 0, 0, 9, 0, 0, 0]))).toThrow(/not a frame/)
  })
})
