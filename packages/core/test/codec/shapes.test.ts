import { describe, expect, it } from "vitest"
import { Reader } from "../../src/internal/wire/reader.ts"
import { knownShapes } from "../../src/internal/wire/shapeReader.ts"
import { CLONED, Writer } from "../../src/internal/wire/writer.ts"
import { assertCloneOf } from "./values.ts"
import { cross, deliver, runtime } from "./wire.ts"

const withKeys = (keys, value = 1) => Object.fromEntries(keys.map((key) => [key, value]))
const numbered = (count) => Array.from({ length: count }, (_, i) => `key ${i}`)
/** Enough for a shape to be learnt by a writer that has no credit left, and compiled by a reader. */
const often = (make) => Array.from({ length: 600 }, (_, i) => make(i))

const bytesOf = (value) => {
  const writer = new Writer(runtime)
  writer.add(value, CLONED)
  return writer.take().packet.bytes
}

describe("objects with the same keys", () => {
  it("spell them out once in each value", () => {
    const records = often((i) => ({ identifier: i }))
    cross(records)
    for (const _ of [1, 2])
      expect(
        Buffer.from(bytesOf(records))
          .toString("latin1")
          .match(/identifier/g)
      ).toHaveLength(1)
  })

  it("arrive whole, whatever the keys and however often they have been read", () => {
    const odd = ["", "\0", "7", "ÿ", `"] = 1; throw 1; o["`, "\\\n", "constructor", "k".repeat(64)]
    const lists = [[], odd, ["a", "__proto__"], ["語"], ["k".repeat(65)], ["ab", "c"], ["a", "bc"], ["c", "ab"], ["ab"]]
    const value = often((i) => lists.map((keys) => withKeys(keys, i)))
    assertCloneOf(cross(value), value)
  })

  it("keep their cycles", () => {
    const value = often(() => ((node) => Object.assign(node, { self: node }))({ n: 1 }))
    assertCloneOf(cross(value), value)
  })

  it("are read after a value that spelled the keys out was refused", () => {
    const writer = new Writer(runtime)
    expect(() => writer.add([{ a: 1 }, { a: () => 1 }], CLONED)).toThrow("[1].a")
    writer.add({ a: 2 }, CLONED)
    expect(deliver(writer).next()).toEqual({ a: 2 })
  })

  it("survive a getter that sends others like them", () => {
    const sending = {
      get a() {
        return cross([{ b: 0 }, { a: 2 }])[1].a
      }
    }
    expect(cross([{ a: 1 }, { b: 1 }, sending, { a: 3 }, { b: 4 }])).toEqual([
      { a: 1 },
      { b: 1 },
      { a: 2 },
      { a: 3 },
      { b: 4 }
    ])
  })

  it("are not mistaken for others with the same hash", () => {
    cross(often(() => ({ abc: 1 })))
    const bytes = bytesOf({ abc: 1 })
    bytes[bytes.lastIndexOf("c".charCodeAt(0))]++
    const reader = new Reader(runtime)
    reader.openPacket({ bytes, attached: undefined })
    expect(reader.next()).toEqual({ abd: 1 })
  })
})

describe.each([3, 128, 129, 5000])("an object with %i keys", (count) => {
  it("arrives with them in order", () => {
    const value = withKeys([...numbered(count - 3), "__proto__", "9", count > 128 ? "\ud800" : "z"], {})
    assertCloneOf(cross(value), value)
  })

  it("lacks a key that a getter deletes on the way", () => {
    const object = withKeys([...numbered(count - 2), "toString", "last"])
    Object.defineProperty(object, "key 0", { get: () => delete object.toString })
    expect(Object.keys(cross(object))).toEqual([...numbered(count - 2), "last"])
  })

  it("is refused for a symbol key or a function, with the path", () => {
    expect(() => cross({ ...withKeys(numbered(count)), [Symbol("s")]: 1 })).toThrow("Symbol(s)")
    expect(() => cross({ ...withKeys(numbered(count)), "key 1": () => 1 })).toThrow(`["key 1"]`)
  })
})

describe("keys that never recur", () => {
  it("arrive, and fill no cache without bound", () => {
    const value = Array.from({ length: 20_000 }, (_, i) => ({ [`${i}`.padStart(64, "k")]: i }))
    expect(cross(value)).toEqual(value)
    cross(often(() => withKeys(["k".repeat(64)])))
    const bytes = bytesOf(withKeys(["k".repeat(64)]))
    const reader = new Reader(runtime)
    for (let hash = 0; hash < 5000; hash++) {
      new DataView(bytes.buffer).setInt32(1, hash)
      reader.openPacket({ bytes, attached: undefined })
      reader.next()
    }
    expect(knownShapes.size).toBeLessThan(2500)
  })
})
