/**
 * The layout of values in shared memory: a tag byte, then little-endian fields. It covers the plain part of structured
 * clone and gives the same results; everything else is attached to the packet and travels by message. It is never
 * stored, and only ever read by the same version that wrote it.
 */
import type { Runtime, TextBytes } from "../platform.ts"

export const UNDEFINED = 0
export const NULL = 1
export const TRUE = 2
export const FALSE = 3
export const INT = 4
export const DOUBLE = 5
/** One byte of length, then one byte for each character. */
export const SHORT_TEXT = 6
export const UTF8 = 7
/** For text with lone surrogates, which UTF-8 cannot hold. */
export const UTF16 = 8
export const BIGINT = 9
export const ARRAY = 10
/** Keys and values in turn, up to `END`. */
export const OBJECT = 11
export const END = 12
export const DATE = 13
export const MAP = 14
export const SET = 15
/** Its kind, its length in bytes, then the bytes from the next multiple of 8. */
export const TYPED_ARRAY = 16
/** An object that occurred before in this value, by the order of first occurrence. */
export const AGAIN = 17
/** An index into the packet's attachments. */
export const ATTACHED = 18
export const ATTACHED_OBJECT = 19
/** An array of numbers only: its length, then each as a double from the next multiple of 8. */
export const NUMBERS = 20
/** An array of strings only: its length, then groups. A group is a count, its strings' lengths, and their text in one. */
export const TEXTS = 21

export const SHORT_TEXT_MOST = 32
/** Deeper values go by structured clone. */
export const DEPTH_MOST = 256

export const typedArrays = [
  Uint8Array,
  Float64Array,
  Float32Array,
  Int32Array,
  Uint32Array,
  Int16Array,
  Uint16Array,
  Int8Array,
  Uint8ClampedArray,
  BigInt64Array,
  BigUint64Array
] as const

export type TypedArray = InstanceType<(typeof typedArrays)[number]>

export const aligned = (offset: number): number => (offset + 7) & ~7

/** Values that have been captured: later changes to the originals do not reach them. */
export interface Packet {
  readonly bytes: Uint8Array
  readonly attached: ReadonlyArray<unknown> | undefined
}

/** A packet that has yet to be sent. */
export interface Captured {
  readonly packet: Packet
  /** What a message that carries it may move instead of copying. */
  readonly transfer: ReadonlyArray<Transferable>
}

/** Views of one buffer. */
export class Memory {
  readonly bytes: TextBytes
  readonly view: DataView
  readonly words: Int32Array

  constructor(runtime: Runtime, buffer: ArrayBufferLike) {
    this.bytes = runtime.bytes(buffer)
    this.view = new DataView(buffer)
    this.words = new Int32Array(buffer, 0, buffer.byteLength >> 2)
  }
}
