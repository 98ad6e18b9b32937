import { afterEach, describe, expect, it, vi } from "vitest"
import { Schema as S } from "effect"
import assert from "node:assert/strict"
import { Codec } from "../../src/internal/task/codec.ts"
import { SchemaCodec } from "../../src/internal/task/effect/schemaCodec.ts"
import { LAID_OUT } from "../../src/internal/wire/format.ts"
import { Reader } from "../../src/internal/wire/reader.ts"
import { CLONED, Writer } from "../../src/internal/wire/writer.ts"
import { randomSchema } from "./randomSchemas.ts"
import { assertCloneOf, seeded } from "./values.ts"
import { deliver, runtime } from "./wire.ts"

const compiled = (codec, writer, value) => codec.write(writer, value)
const uncompiled = (codec, writer, value) => Codec.prototype.write.call(codec, writer, value)

/** What arrives between two other values, or why nothing does. */
const outcomeOf = (write, codec, value) => {
  const writer = new Writer(runtime)
  let error
  writer.add("before", CLONED)
  try {
    write(codec, writer, value)
  } catch (thrown) {
    error = `${thrown.name}: ${thrown.message}`
  }
  writer.add("after", CLONED)
  const reader = deliver(writer)
  assert.equal(reader.next(), "before")
  const arrived = error === undefined ? codec.decode(reader.next()) : undefined
  assert.equal(reader.next(), "after")
  return { arrived, error }
}

const agree = (codec, value, label = "") => {
  const [got, wanted] = [compiled, uncompiled].map((write) => outcomeOf(write, codec, value))
  assert.equal(got.error, wanted.error, label)
  assertCloneOf(got.arrived, wanted.arrived, label)
  return got
}

const bytesOf = (codec, value) => {
  const writer = new Writer(runtime)
  codec.write(writer, value)
  return writer.take().packet.bytes
}

const read = (bytes) => {
  const reader = new Reader(runtime)
  reader.openPacket({ bytes, attached: undefined })
  return reader.next()
}

const forbidCodeGeneration = () =>
  vi.stubGlobal("Function", new Proxy(Function, { construct: () => assert.fail(new EvalError("disallowed")) }))

const User = S.Struct({ identifier: S.Int, nickname: S.optionalKey(S.String), role: S.Literals(["guest", "owner"]) })

afterEach(() => void vi.unstubAllGlobals())

describe("a layout compiled from a schema", () => {
  it("delivers and refuses what Effect's parser does, for random schemas and values", () => {
    const counts = { delivered: 0, refused: 0, laidOut: 0 }
    for (let seed = 0; seed < 400; seed++) {
      const { make, schema } = randomSchema(seeded(seed))
      const codec = new SchemaCodec(schema)
      for (let i = 0; i < 10; i++) {
        const value = make(i % 2 === 1)
        const { error } = agree(codec, value, `seed ${seed}, value ${i}`)
        counts[error === undefined ? "delivered" : "refused"]++
        if (error === undefined && bytesOf(codec, value)[0] === LAID_OUT) counts.laidOut++
      }
    }
    for (const count of Object.values(counts)) expect(count).toBeGreaterThan(400)
  })

  it("puts no keys or literals on the wire", () => {
    const bytes = bytesOf(new SchemaCodec(User), { identifier: 1, nickname: "Ann", role: "owner" })
    expect(Buffer.from(bytes).toString("latin1")).not.toMatch(/identifier|nickname|role|owner/)
  })

  it("reads each getter of a valid value once, and reports one that throws as before", () => {
    let reads = 0
    const codec = new SchemaCodec(S.Struct({ a: S.String, n: S.Int }))
    const withGetter = (get) => Object.create(Object.defineProperty({ a: "inherited" }, "n", { get }))
    expect(
      read(
        bytesOf(
          codec,
          withGetter(() => ++reads)
        )
      )
    ).toEqual({ a: "inherited", n: 1 })
    expect(
      agree(
        codec,
        withGetter(() => assert.fail("no"))
      ).error
    ).toBeDefined()
  })

  it("keeps what its open parts share, and names the path to one that cannot cross", () => {
    const codec = new SchemaCodec(S.Struct({ a: S.Unknown, list: S.Array(S.Struct({ b: S.Unknown })) }))
    const [shared, buffer] = [{ n: 1 }, new ArrayBuffer(8)]
    const { arrived } = agree(codec, { a: shared, list: [{ b: { n: 2 } }, { b: shared }] })
    expect(arrived.list[1].b).toBe(arrived.a)
    const views = { a: [shared, new Uint8Array(buffer)], list: [{ b: [{ n: 2 }, new Uint8Array(buffer, 4)] }] }
    const overlapping = agree(codec, views).arrived
    expect(overlapping.list[0].b[1].buffer).toBe(overlapping.a[1].buffer)
    expect(agree(codec, { a: 1, list: [{ b: () => 1 }] }).error).toContain("list[0].b")
  })

  it("gives an error on a side whose schema differs", () => {
    const variants = [
      { a: S.Int },
      { b: S.Int },
      { a: S.optionalKey(S.Int) },
      { a: S.Literal(1) },
      { a: S.NullOr(S.Int) }
    ]
    const packets = variants.map((fields) => bytesOf(new SchemaCodec(S.Struct(fields)), { a: 1, b: 1 }))
    expect(new Set(packets.map((bytes) => bytes.subarray(0, 9).join())).size).toBe(variants.length)
    packets[0][1] ^= 1
    expect(() => read(packets[0])).toThrow("different schemas")
  })

  it("gives a value or an error for bytes that no writer wrote", () => {
    for (let seed = 0; seed < 200; seed++) {
      const random = seeded(seed)
      const { make, schema } = randomSchema(random)
      const codec = new SchemaCodec(S.Array(schema))
      const value = [make(false), make(false)]
      if (outcomeOf(compiled, codec, value).error !== undefined) continue
      const bytes = bytesOf(codec, value)
      expect(() => read(bytes.subarray(0, random(bytes.length)))).toThrow("Corrupt packet")
      bytes[9 + random(bytes.length - 9)] = random(256)
      try {
        read(bytes)
      } catch (error) {
        expect(error.message, `seed ${seed}`).toMatch(/^Corrupt packet|BigInt/)
      }
    }
  })
})

describe("where code generation is disallowed", () => {
  it("a value is written with its keys", () => {
    forbidCodeGeneration()
    const bytes = bytesOf(new SchemaCodec(User), { identifier: 1, role: "guest", extra: 1 })
    expect(bytes[0]).not.toBe(LAID_OUT)
    expect(read(bytes)).toEqual({ identifier: 1, role: "guest" })
  })

  it("a value that the other side laid out is still read", () => {
    for (let seed = 0; seed < 200; seed++) {
      const { make, schema } = randomSchema(seeded(seed))
      // The key makes a layout that no other test has compiled a reader for.
      const codec = new SchemaCodec(S.Struct({ interpreted: schema }))
      const value = { interpreted: make(false) }
      const wanted = outcomeOf(uncompiled, codec, value)
      if (wanted.error !== undefined) continue
      const bytes = bytesOf(codec, value)
      forbidCodeGeneration()
      assertCloneOf(read(bytes), wanted.arrived, `seed ${seed}`)
      vi.unstubAllGlobals()
    }
  })
})
