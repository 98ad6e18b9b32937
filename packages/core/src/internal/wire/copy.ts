/** A value through the wire and back on one thread, or to and from bytes that may leave the machine. */
import type { TextBytes } from "../base/platform.ts"
import type { Packet, WireRuntime } from "./format.ts"
import { Reader } from "./reader.ts"
import { CLONED, Writer } from "./writer.ts"

const UNITS_PER_CALL = 4096

/** `TextBytes` from the language alone, for code that has no runtime to ask. */
class StandardBytes extends Uint8Array<ArrayBufferLike> implements TextBytes {
  write(text: string, offset: number, encoding: "latin1" | "utf16le"): number {
    let at = offset
    for (let i = 0; i < text.length; i++) {
      this[at++] = text.charCodeAt(i)
      if (encoding === "utf16le") this[at++] = text.charCodeAt(i) >> 8
    }
    return at - offset
  }

  // A decoder would replace lone surrogates, and its "latin1" is Windows-1252.
  override toString(encoding?: "latin1" | "utf16le", start: number = 0, end: number = this.length): string {
    let text = ""
    for (let at = start; at < end;) {
      const units: Array<number> = []
      while (at < end && units.length < UNITS_PER_CALL)
        units.push(encoding === "latin1" ? this[at++] : this[at++] | (this[at++] << 8))
      text += String.fromCharCode(...units)
    }
    return text
  }
}

export const standardRuntime = (isolated: boolean): WireRuntime => ({
  isolated,
  bytes: (buffer) => new StandardBytes(buffer),
  copyBytes: (from, to, offset) => to.set(from, offset),
  detach: (originals) => structuredClone(originals, { transfer: originals }),
  hasNamedValues: (array) => {
    const { length } = array as ArrayLike<unknown>
    // The language can only list them along with every index.
    return (Array.isArray(array) || length < 1 << 16) && Object.keys(array).length > length
  }
})

export const pack = (
  runtime: WireRuntime,
  value: unknown,
  fidelity = CLONED,
  movable?: Array<Transferable>
): Packet => {
  const writer = new Writer(runtime)
  writer.add(value, fidelity, movable)
  return writer.take().packet
}

/** The same bytes, in a buffer with nothing else in it. */
const trimmed = (bytes: Uint8Array): Uint8Array => (bytes.length === bytes.buffer.byteLength ? bytes : bytes.slice())

/** For packets that are made often, since a new Writer costs more than a small value does. */
export class Packer {
  /** Absent while it is in use, because a getter in a value may itself pack one. */
  private writer: Writer | undefined = undefined
  private readonly runtime: WireRuntime

  constructor(runtime: WireRuntime) {
    this.runtime = runtime
  }

  /** Throws if `write` does. */
  pack(write: (writer: Writer) => void): Packet {
    const writer = this.writer ?? new Writer(this.runtime)
    this.writer = undefined
    writer.borrow()
    write(writer)
    const isSmall = writer.size < 1 << 16
    const { attached, bytes } = writer.take().packet
    if (isSmall) this.writer = writer
    // A buffer that has grown may be half empty, and all of it would be kept, and copied for each reader.
    return { attached, bytes: trimmed(bytes) }
  }
}

export const unpack = (runtime: WireRuntime, packet: Packet): unknown => {
  const reader = new Reader(runtime)
  reader.openPacket(packet)
  return reader.next()
}

/** The value as it would arrive on another thread or, if `isolated`, in another process. Throws if it would not. */
export const copyOf = (value: unknown, fidelity = CLONED, isolated = false, movable?: Array<Transferable>): unknown => {
  const runtime = standardRuntime(isolated)
  return unpack(runtime, pack(runtime, value, fidelity, movable))
}

/** The bytes have a buffer of their own, with nothing else in it. */
export const toBytes = (runtime: WireRuntime, value: unknown): Uint8Array => {
  const writer = new Writer({ ...runtime, isolated: true }, Infinity)
  writer.add(value, CLONED)
  return trimmed(writer.take().packet.bytes)
}

export const fromBytes = (runtime: WireRuntime, bytes: Uint8Array): unknown =>
  unpack(runtime, { bytes, attached: undefined })
