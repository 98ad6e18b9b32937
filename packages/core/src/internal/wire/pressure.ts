/**
 * A young collection frees dead buffers cheaply, but V8 starts one only when objects fill the young heap, and buffers
 * take no room there. A flow of them would pile up until it set off a full collection, whose cost grows with the
 * application's heap. So each buffer is accompanied by its size in garbage, which costs much less than its copy does.
 */

/** A smaller buffer comes with enough garbage of its own. */
const MIN_BYTES = 8 << 10
/** A few larger ones set off a full collection whatever is done. */
const MAX_BYTES = 16 << 20
/** Small enough for the young heap's ordinary pages. */
const STEP_BYTES = 32 << 10
const SLOT_BYTES = 8

/** Negative when buffers that have been paid for have left. */
let owed = 0
let untilFlow = MAX_BYTES
/** Stored, or the compiler would leave the allocation out. */
const latest: { garbage?: Array<unknown> } = {}
const arrived = new WeakSet<object>()

/**
 * A collection frees many buffers at once. glibc would give their pages back to the system, and fault each in again for
 * the next buffers, which costs more than all the rest of a call. It keeps up to twice the largest mapped block that it
 * has seen freed (mallopt(3), M_MMAP_THRESHOLD). This one is never touched, so it costs other allocators nothing.
 */
const keepFreedPages = (): void => void new ArrayBuffer(MAX_BYTES).transfer(0)

/** Pays for the buffers before this one, which are more likely to be dead. Returns whether this one counts. */
export const addHeapPressure = (bytes: number): boolean => {
  if (bytes < MIN_BYTES || bytes > MAX_BYTES) return false
  if (untilFlow > 0 && (untilFlow -= bytes) <= 0) keepFreedPages()
  for (; owed >= STEP_BYTES; owed -= STEP_BYTES) latest.garbage = new Array(STEP_BYTES / SLOT_BYTES)
  owed += bytes
  return true
}

/** For what has come by message. */
export const noteArrival = <A>(value: A): A => {
  if (value instanceof ArrayBuffer && addHeapPressure(value.byteLength)) arrived.add(value)
  return value
}

/** A buffer that is transferred to and fro leaves no garbage, so it must cost none. */
export const noteDeparture = (buffer: ArrayBuffer): void => {
  if (arrived.delete(buffer)) owed -= buffer.byteLength
}
