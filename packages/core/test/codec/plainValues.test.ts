import { describe, expect, it } from "@effect/vitest"
import { Option, Result } from "effect"
import { runInNewContext, runInThisContext } from "node:vm"
import { Memory } from "../../src/internal/wire/format.ts"
import { Reader } from "../../src/internal/wire/reader.ts"
import { CLONED, UNCHANGED, Writer } from "../../src/internal/wire/writer.ts"
import { assertCloneOf, nested, pattern, randomValue, samples, seeded } from "./values.ts"
import { cross, deliver, runtime } from "./wire.ts"

describe("a value with no schema", () => {
  it("arrives as structured clone delivers it, for every kind and at every size threshold", () => {
    samples().forEach((value, i) => assertCloneOf(cross(value), value, `sample ${i}`))
  })

  it("arrives so when it is random and shares a packet, a writer and a reader with others", () => {
    const [writer, reader] = [new Writer(runtime), new Reader(runtime)]
    for (let seed = 0; seed < 500; seed++) {
      const random = seeded(seed)
      const values = Array.from({ length: 1 + random(4) }, () => randomValue(random))
      for (const value of values) writer.add(value, CLONED)
      deliver(writer, reader)
      for (const value of values) assertCloneOf(reader.next(), value, `seed ${seed}`)
    }
  })

  it("needs no message when it is plain, and keeps no view of the shared memory that it was read from", () => {
    const shared = new Memory(runtime, new SharedArrayBuffer(1 << 18))
    const [writer, reader] = [new Writer(runtime), new Reader(runtime)]
    for (let seed = 0; seed < 500; seed++) {
      const random = seeded(seed)
      const value = randomValue(random)
      const offset = random(64) * 8
      writer.add(value, CLONED)
      expect(writer.attached).toBeUndefined()
      writer.copyTo(shared, offset)
      reader.open(shared, offset, writer.size)
      const arrived = reader.next()
      shared.bytes.fill(0xff, 0, offset + writer.size)
      assertCloneOf(arrived, value, `seed ${seed}`)
      writer.clear()
    }
  })

  it.each([16, 2 ** 18 + 1])("is captured when it is written, with %i bytes", (length) => {
    const values = [{ bytes: pattern(length) }, { bytes: pattern(length), other: new Blob([]) }]
    const writer = new Writer(runtime)
    for (const value of values) writer.add(value, CLONED)
    for (const value of values) value.bytes.fill(0)
    const reader = deliver(writer)
    for (const value of values) {
      expect(value.bytes.length).toBe(length)
      assertCloneOf(reader.next().bytes, pattern(length))
    }
  })

  it("carries only the viewed part of a buffer, and keeps two views that overlap together", () => {
    const { buffer } = pattern(1000)
    expect(cross(new Uint8Array(buffer, 8, 4)).buffer.byteLength).toBe(4)
    const [left, right] = cross([new Uint8Array(buffer, 0, 8), new Uint8Array(buffer, 4, 8)])
    expect(left.buffer).toBe(right.buffer)
    expect(new Uint8Array(left.buffer)).toEqual(pattern(12))
  })

  it("crosses when nested 1,500 deep, and is refused beyond that on any thread", () => {
    for (const wrap of [
      (inner) => ({ inner }),
      (inner) => new Map([[0, inner]]),
      (cause) => new Error("", { cause })
    ]) {
      assertCloneOf(cross(nested(1500, wrap)), nested(1500, wrap))
      expect(() => cross(nested(1501, wrap))).toThrow("levels deep")
    }
  })

  it("may come from another realm", () => {
    const source = `({ at: new Date(1), list: [/a/, new Map([[1, new Uint8Array(2)]])], error: new TypeError("a") })`
    expect(cross(runInNewContext(source), UNCHANGED)).toEqual(runInThisContext(source))
  })

  it("may be one of Node's own errors", () => {
    const thrown = Result.merge(Result.try(() => Buffer.alloc(-1)))
    expect(cross(thrown)).toMatchObject({ name: "RangeError", code: "ERR_OUT_OF_RANGE", stack: thrown.stack })
  })

  it("may have a cycle through one of Effect's types, unless it begins there", () => {
    const node = {}
    node.parent = Option.some(node)
    const arrived = cross(node)
    expect(Option.getOrThrow(arrived.parent)).toBe(arrived)
    expect(() => cross(node.parent)).toThrow("contains itself")
  })

  it("leaves the values before it intact when it cannot cross", () => {
    const detached = new Uint8Array(4)
    detached.buffer.transfer()
    const throwing = {
      get broken() {
        throw new Error("no")
      }
    }
    const writer = new Writer(runtime)
    writer.add(pattern(300_000), CLONED)
    for (const unfit of [() => 1, Symbol("s"), new WeakMap(), Promise.resolve(), detached, throwing]) {
      expect(() => writer.add([pattern(300_000), unfit], CLONED)).toThrow()
    }
    writer.add("last", CLONED)
    expect(writer.attached).toHaveLength(1)
    const reader = deliver(writer)
    assertCloneOf([reader.next(), reader.next()], [pattern(300_000), "last"])
  })
})

describe("a value that must arrive unchanged", () => {
  class Point {
    x = 1
  }

  it.each([
    ["alone", new Point()],
    ["in a Map", new Map([[1, new Point()]])],
    ["after a RegExp", [/a/, new Point()]],
    ["after a hole", Object.assign([], { 1: new Point() })],
    ["far down", nested(300, (inner) => [inner || new Point()])]
  ])("is refused with a class instance %s", (_, value) => {
    expect(() => cross(value, UNCHANGED)).toThrow(/an instance of Point .*would arrive as a plain object/)
  })

  it("may hold any built-in that cloning keeps", () => {
    const value = [/a/, new Date(1), new Set([new Map()]), pattern(3), new ArrayBuffer(2)]
    assertCloneOf(cross(value, UNCHANGED), value)
  })
})

describe("bytes that no writer wrote", () => {
  const reader = new Reader(runtime)
  const read = (bytes, length = bytes.length) => {
    reader.openPacket({ bytes: new Uint8Array(bytes).subarray(0, length), attached: undefined })
    return reader.next()
  }
  const written = (random) => {
    const writer = new Writer(runtime)
    writer.add(randomValue(random, { withRare: false }), CLONED)
    return writer.take().packet.bytes
  }

  it("give a value or an error that says so, and leave the reader usable", () => {
    let refused = 0
    for (let seed = 0; seed < 300; seed++) {
      const random = seeded(seed)
      const bytes = written(random)
      for (let round = 0; round < 20; round++) {
        bytes[random(bytes.length)] = random(2) === 0 ? random(27) : random(256)
        try {
          read(bytes)
        } catch (error) {
          refused++
          expect(error.message, `seed ${seed}`).toMatch(/^Corrupt packet|BigInt/)
        }
      }
    }
    expect(refused).toBeGreaterThan(1000)
    expect(Object.keys(Object.prototype)).toEqual([])
    assertCloneOf(read(written(seeded(1))), randomValue(seeded(1), { withRare: false }))
  })

  it("are never read past the end of their packet", () => {
    for (let seed = 0; seed < 300; seed++) {
      const random = seeded(seed)
      const bytes = written(random)
      expect(() => read(bytes, random(bytes.length))).toThrow("Corrupt packet")
    }
  })

  it("cannot ask for a huge array or overflow the stack", () => {
    expect(() => read([10, 255, 255, 255, 127, 0])).toThrow("ends too early")
    expect(() => read([16, 255, 255, 255, 127, 3, 0, 0])).toThrow("ends too early")
    expect(() => read(Array.from({ length: 20_000 }, () => [10, 1, 0, 0, 0]).flat())).toThrow("nested too deeply")
  })
})
