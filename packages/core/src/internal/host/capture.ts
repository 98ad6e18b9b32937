/** A call's payloads, and what travels with them, as bytes. */
import { tellsRealTime } from "../lifecycle/hostClock.ts"
import * as JobSlot from "../shm/jobSlot.ts"
import type { Writer } from "../wire/writer.ts"
import { CLONED } from "../wire/writer.ts"
import type { CallRecord } from "./call.ts"

const BATCH_BYTES = 1 << 16

/** Writes them into `writer`, and gives the header of the job. Throws if one cannot cross. */
export const capture = (call: CallRecord, writer: Writer, inBurst: boolean): JobSlot.JobHeader => {
  const { batch, deadline, level, route, span } = call
  let flags = (inBurst ? JobSlot.BURST : 0) | (call.progress === undefined ? 0 : JobSlot.WANTS_PROGRESS)
  if (deadline !== undefined)
    flags |= JobSlot.HAS_DEADLINE | (tellsRealTime(deadline.clock) ? JobSlot.REAL_DEADLINE : 0)
  if (span !== undefined) {
    flags |= JobSlot.HAS_SPAN
    for (const id of [span.traceId, span.spanId, span.sampled]) writer.add(id, CLONED)
  }
  if (batch === undefined) {
    writer.borrow()
    route.payload.write(writer, call.payload)
    return { task: route.index, flags, count: 1, level }
  }
  if (batch.to - batch.from === 1) writer.borrow()
  let moved = false
  let next = batch.from
  do moved = route.payload.write(writer, batch.payloads[next++]) || moved
  while (next < batch.to && writer.size < BATCH_BYTES && writer.attached === undefined)
  const count = next - batch.from
  // Payloads whose buffers have been moved could not be sent again, so the worker has to run them all.
  return { task: route.index, flags: !moved && count > 1 ? flags | JobSlot.BATCH : flags, count, level }
}
