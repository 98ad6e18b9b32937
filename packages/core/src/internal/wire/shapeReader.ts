/** The lists of keys that this thread has read, known again by their bytes. */
import * as F from "./format.ts"
import { Program, quoted } from "./generate.ts"
import type { Reader } from "./reader.ts"
import { MAX_SHAPE_KEY_LENGTH, MAX_SHAPE_KEYS } from "./shapeWriter.ts"
import { corrupt } from "./source.ts"

/** When the shapes have this many words between them, all are forgotten. */
const MAX_KNOWN_WORDS = 1 << 15
/** By then the shape has cost about as much as compiling it will. */
const USES_BEFORE_COMPILING = 500

type Fill = (reader: Reader, object: Record<string, unknown>, depth: number) => object

/** By their hash, which is only a hint: the bytes decide. */
export const knownShapes: Map<number, ShapeReader> = new Map()
let knownWords = 0

const keysAt = (view: DataView, start: number, end: number): Array<string> => {
  const keys: Array<string> = []
  for (let at = start; at < end && view.getUint8(at) !== 0;) {
    const length = view.getUint8(at++) - 1
    if (length > MAX_SHAPE_KEY_LENGTH || at + length > end || keys.length === MAX_SHAPE_KEYS) {
      throw corrupt("an object's keys are malformed")
    }
    const codes: Array<number> = []
    while (codes.length < length) codes.push(view.getUint8(at++))
    keys.push(String.fromCharCode(...codes))
  }
  return keys
}

/** V8 adds a field quickly only at a place in the code that always adds the same one. */
const compileFill = (keys: ReadonlyArray<string>): Fill | undefined => {
  if (keys.includes("__proto__")) return undefined
  const program = new Program()
  const lines = keys.map((key) => `if (!r.takes(${F.END})) o[${quoted(key)}] = r.value(depth);`)
  return program.link(program.define("r, o, depth", [...lines, "return o;"]))
}

export class ShapeReader {
  /** Reads a value for each key into an empty object. */
  fill: Fill
  private readonly words: ReadonlyArray<number>

  private constructor(keys: ReadonlyArray<string>, words: ReadonlyArray<number>) {
    let uses = 0
    this.words = words
    this.fill = (reader, object, depth) => {
      if (++uses === USES_BEFORE_COMPILING) this.fill = compileFill(keys) ?? this.fill
      return reader.valuesOf(keys, object, depth)
    }
  }

  /** The keys are the `count` words from `start`. */
  static learn(hash: number, view: DataView, start: number, count: number): ShapeReader {
    const words: Array<number> = []
    for (let i = 0; i < count; i++) words.push(view.getInt32(start + 4 * i, true))
    const shape = new ShapeReader(keysAt(view, start, start + 4 * count), words)
    if ((knownWords += 1 + count) > MAX_KNOWN_WORDS) {
      knownShapes.clear()
      knownWords = 0
    } else {
      knownShapes.set(hash, shape)
    }
    return shape
  }

  isAt(view: DataView, start: number, count: number): boolean {
    const words = this.words
    if (words.length !== count) return false
    for (let i = 0; i < count; i++) if (words[i] !== view.getInt32(start + 4 * i, true)) return false
    return true
  }
}
