/**
 * Messages as they go through a pipe. These are also sent to worker processes as source text, under the rules of
 * `bootstrap.ts`, so they cannot share constants.
 *
 * A frame begins with two words: its size, and its form. Jobs and mail are already bytes, and cloning the objects around
 * them would cost more than a small call does. Each packet begins at a multiple of 8, so that it can be read in place.
 *
 * | Form | What follows                                                                                       |
 * | ---- | -------------------------------------------------------------------------------------------------- |
 * | 0    | Any message, serialized                                                                            |
 * | 1    | Mail: its sequence, kind, job id and count; its two times, as doubles; its packet                  |
 * | 2    | Jobs: the turn; for each its id, the sizes of its slot and its packet, the slot, and then the packet |
 */
import type { Command, OverflowMessage, SentJob } from "@heddle/core/Platform"

type Mail = NonNullable<OverflowMessage>
type Jobs = Extract<Command, { type: "Jobs" }>

/** The parts of one frame. Large ones are not copied. Throws if the message cannot cross. */
export function frame(message: unknown, serialize: (value: unknown) => Uint8Array): Array<Uint8Array> {
  const { jobs, turn, type } = message as Jobs
  if (type === "Jobs" && jobs.every(({ packet }) => packet.attached === undefined)) {
    let size = 12
    for (const { packet, slot } of jobs) size = 8 * Math.ceil((size + 12 + 4 * slot.length) / 8) + packet.bytes.length
    const last = jobs[jobs.length - 1].packet.bytes
    const apart = last.length > 1 << 14 ? last : undefined
    const head = Buffer.allocUnsafe(size - (apart?.length ?? 0))
    let at = head.writeInt32LE(turn, head.writeUInt32LE(2, head.writeUInt32LE(size)))
    for (const { jobId, packet, slot } of jobs) {
      at = head.writeUInt32LE(packet.bytes.length, head.writeUInt32LE(slot.length, head.writeInt32LE(jobId, at)))
      for (const word of slot) at = head.writeInt32LE(word, at)
      while (at % 8 !== 0) head[at++] = 0
      if (at < head.length) head.set(packet.bytes, at)
      at += packet.bytes.length
    }
    return apart === undefined ? [head] : [head, apart]
  }
  const mail = message as Mail
  const isMail = mail.sequence !== undefined && mail.packet.attached === undefined
  const body = isMail ? mail.packet.bytes : serialize(message)
  const start = isMail ? 40 : 8
  const isApart = body.length > 1 << 14
  const head = Buffer.allocUnsafe(isApart ? start : start + body.length)
  head.writeUInt32LE(isMail ? 1 : 0, head.writeUInt32LE(start + body.length))
  if (isMail) {
    head.writeInt32LE(mail.sequence, 8)
    head.writeInt32LE(mail.kind, 12)
    head.writeInt32LE(mail.jobId, 16)
    head.writeInt32LE(mail.count, 20)
    head.writeDoubleLE(mail.startedAt, 24)
    head.writeDoubleLE(mail.endedAt, 32)
  }
  if (isApart) return [head, body]
  head.set(body, start)
  return [head]
}

/** The message in a whole frame. Its packets are views of that. */
export function readFrame(bytes: Buffer, deserialize: (bytes: Uint8Array) => unknown): unknown {
  const form = bytes.readUInt32LE(4)
  const { buffer, byteOffset, length } = bytes
  if (form === 0) return deserialize(bytes.subarray(8))
  if (form === 1) {
    return {
      sequence: bytes.readInt32LE(8),
      kind: bytes.readInt32LE(12),
      jobId: bytes.readInt32LE(16),
      count: bytes.readInt32LE(20),
      startedAt: bytes.readDoubleLE(24),
      endedAt: bytes.readDoubleLE(32),
      packet: { bytes: new Uint8Array(buffer, byteOffset + 40, length - 40), attached: undefined }
    } satisfies Mail
  }
  if (form !== 2) throw new RangeError("it is not a frame")
  const jobs: Array<SentJob> = []
  for (let at = 12; at < length;) {
    const jobId = bytes.readInt32LE(at)
    const words = bytes.readUInt32LE(at + 4)
    const size = bytes.readUInt32LE(at + 8)
    const slot: Array<number> = []
    for (at += 12; slot.length < words; at += 4) slot.push(bytes.readInt32LE(at))
    at = 8 * Math.ceil(at / 8)
    jobs.push({ jobId, slot, packet: { bytes: new Uint8Array(buffer, byteOffset + at, size), attached: undefined } })
    at += size
  }
  return { type: "Jobs", turn: bytes.readInt32LE(8), jobs } satisfies Jobs
}

/**
 * Returns the listener for a pipe's data, which passes on each frame once it is whole. A frame is a copy, so it is
 * aligned, and the buffer that was read into can be used again.
 */
export function unframe(listener: (frame: Buffer) => void): (chunk: Buffer) => void {
  /** The start of a frame, too short to tell its size. */
  let stub: Buffer | undefined
  let partial: Buffer | undefined
  let filled = 0
  return (data) => {
    const chunk = stub === undefined ? data : Buffer.concat([stub, data])
    stub = undefined
    for (let at = 0; at < chunk.length;) {
      if (partial === undefined) {
        if (chunk.length - at < 4) return void (stub = Buffer.from(chunk.subarray(at)))
        // A size that no frame has must not stop this loop from advancing.
        partial = Buffer.allocUnsafe(Math.max(8, chunk.readUInt32LE(at)))
        filled = 0
      }
      const copied = chunk.copy(partial, filled, at)
      at += copied
      if ((filled += copied) < partial.length) return
      const whole = partial
      partial = undefined
      listener(whole)
    }
  }
}
