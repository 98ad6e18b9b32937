/** A value through the wire and back on one thread, or to and from bytes that may leave the machine. */
import type { TextBytes } from "../base/platform.ts"
import type { Packet, WireRuntime } from "./format.ts"
import { Reader } from "./reader.ts"
import { CLONED, Writer } from "./writer.ts"

const encoder = new TextEncoder()
const decoder = new TextDecoder("utf-8", { ignoreBOM: true })

/** `TextBytes` from the language alone, for code that has no runtime to ask. */
class StandardBytes extends Uint8Array<ArrayBufferLike> implements TextBytes {
  write(text: string, offset: number, encoding: "utf8" | "utf16le"): number {
    if (encoding === "utf8") return encoder.encodeInto(text, new Uint8Array(this.buffer, offset)).written
    const view = new DataView(this.buffer, offset)
    for (let i = 0; i < text.length; i++) view.setUint16(2 * i, text.charCodeAt(i), true)
    return 2 * text.length
  }

  override toString(encoding?: "utf8" | "utf16le" | "latin1", start: number = 0, end: number = this.length): string {
    if (encoding === "utf8") return decoder.decode(new Uint8Array(this.buffer, start, end - start))
    // A decoder would replace lone surrogates, and its "latin1" is Windows-1252.
    let text = ""
    for (let i = start; i < end; i++)
      text += String.fromCharCode(encoding === "latin1" ? this[i] : this[i] | (this[++i] << 8))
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
  const { bytes } = writer.take().packet
  return bytes.length === bytes.buffer.byteLength ? bytes : bytes.slice()
}

export const fromBytes = (runtime: WireRuntime, bytes: Uint8Array): unknown =>
  unpack(runtime, { bytes, attached: undefined })
