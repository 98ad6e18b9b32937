/** A call's payloads, and what travels with them, as bytes. */
import { tellsRealTime } from "../lifecycle/hostClock.ts"
import * as JobSlot from "../shm/jobSlot.ts"
import type { Packet, WireRuntime } from "../wire/format.ts"
import { Reader } from "../wire/reader.ts"
import type { Writer } from "../wire/writer.ts"
import { CLONED } from "../wire/writer.ts"
import type { CallRecord } from "./call.ts"

const BATCH_BYTES = 1 << 16

/** Writes them into `writer`, and gives the header of the job. Throws if the first cannot cross. */
export const capture = (call: CallRecord, writer: Writer, inBurst: boolean): JobSlot.JobHeader => {
  const { batch, deadline, level, route, span } = call
  let flags = (inBurst ? JobSlot.BURST : 0) | (call.progress === undefined ? 0 : JobSlot.WANTS_PROGRESS)
  if (deadline !== undefined)
    flags |= JobSlot.HAS_DEADLINE | (tellsRealTime(deadline.clock) ? JobSlot.REAL_DEADLINE : 0)
  if (span !== undefined) {
    flags |= JobSlot.HAS_SPAN
    for (const id of [span.traceId, span.spanId, span.sampled]) writer.add(id, CLONED)
  }
  if (call.runTimer !== undefined) {
    flags |= JobSlot.HAS_RUN_TIMEOUT
    writer.add(call.runTimer.millis, CLONED)
  }
  if (call.share?.name !== undefined) {
    flags |= JobSlot.HAS_TENANT
    writer.add(call.share.name, CLONED)
  }
  if (batch === undefined) {
    writer.borrow()
    route.payload.write(writer, call.payload)
    return { task: route.index, flags, count: 1, level }
  }
  if (batch.to - batch.from === 1) writer.borrow()
  if (batch.settles) flags |= JobSlot.SETTLES
  if (batch.isLong) flags |= JobSlot.LONG_BATCH
  let moved = route.payload.write(writer, batch.payloads[batch.from])
  let next = batch.from + 1
  try {
    for (; next < batch.to && !moved && writer.size < BATCH_BYTES && writer.attached === undefined; next++)
      moved = route.payload.write(writer, batch.payloads[next])
  } catch {
    // It is the first of the next batch, and fails there by itself.
  }
  const count = (batch.affected = next - batch.from)
  // Payloads whose buffers have been moved could not be sent again, so the worker has to run them all.
  return { task: route.index, flags: !moved && count > 1 ? flags | JobSlot.BATCH : flags, count, level }
}

/**
 * For a batch that is to run again. Gives the header that runs only its first payload; the others go back to their bulk
 * call. The last one may have had its buffers moved, and is then rebuilt from `packet`.
 */
export const unbatch = (
  runtime: WireRuntime,
  { batch, route }: CallRecord,
  header: JobSlot.JobHeader,
  packet: Packet
): JobSlot.JobHeader => {
  const { count, flags } = header
  if ((flags & JobSlot.BATCH) === 0) {
    const reader = new Reader(runtime)
    reader.openPacket(packet)
    try {
      for (
        let before = count - 1 + (flags & JobSlot.HAS_SPAN ? 3 : 0) + (flags & JobSlot.HAS_TENANT ? 1 : 0);
        before > 0;
        before--
      )
        reader.next()
      batch!.payloads[batch!.from + count - 1] = route.payload.decode(reader.next())
    } catch {
      // It stays as it is, and fails by itself for its empty buffers.
    }
  }
  batch!.affected = 1
  return { ...header, count: 1, flags: flags & ~JobSlot.BATCH }
}
