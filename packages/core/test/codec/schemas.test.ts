import { describe, expect, it } from "@effect/vitest"
import { Effect, Schema, SchemaGetter } from "effect"
import { Transferable } from "effect/workers"
import assert from "node:assert/strict"
import { SchemaCodec } from "../../src/internal/task/effect/schemaCodec.ts"
import { Writer } from "../../src/internal/wire/writer.ts"
import { cases, visible } from "./schemas.ts"
import { deliver, runtime } from "./wire.ts"

const send = (schema, value) => {
  const [codec, writer] = [new SchemaCodec(schema), new Writer(runtime)]
  codec.write(writer, value)
  return codec.decode(deliver(writer).next())
}

describe("a value with a schema", () => {
  it.each(Object.keys(cases))("arrives equal as a payload, a copy and a fork: %s", (name) => {
    const [schema, ...values] = cases[name]
    const codec = new SchemaCodec(schema)
    for (const value of values) {
      const fork = codec.decodeFork(structuredClone(codec.encodeFork(value)))
      for (const arrived of [send(schema, value), codec.copy(value), fork]) {
        assert.deepEqual(visible(arrived), visible(value))
      }
    }
  })

  it("is refused by its sender when it breaks the schema", () => {
    expect(() => send(Schema.Struct({ n: Schema.Int }), { n: 1.5 })).toThrow("integer")
    expect(() => send(Schema.Option(Schema.Int), 1)).toThrow("Option")
    expect(() => send(Schema.Union([Schema.URL, Schema.String]), 1)).toThrow("Expected")
    expect(() => send(cases.widerMember[0], { id: "1" })).toThrow("id")
    const rebuilt = Schema.Union([Schema.Struct({ url: Schema.URL }), Schema.Struct({ n: Schema.Int })])
    expect(() => send(rebuilt, { url: new URL("a:b"), n: 1 })).toThrow("none declares all its keys")
    expect(() => send(cases.checkedUnion[0], "")).toThrow("Expected")
  })

  it("loses the keys that the schema does not declare, whatever they hold", () => {
    expect(send(Schema.Struct({ n: Schema.Int }), { n: 1, extra: () => 1 })).toEqual({ n: 1 })
  })

  it("is refused, and not delivered as a plain object, when it is an instance that the schema cannot rebuild", () => {
    class Opaque {}
    expect(() => send(Schema.instanceOf(Opaque), new Opaque())).toThrow("Expected")
  })

  it("is refused when its transformation is asynchronous", () => {
    const slow = Schema.String.pipe(
      Schema.decode({ decode: SchemaGetter.passthrough(), encode: SchemaGetter.transformEffect(() => Effect.never) })
    )
    expect(() => send(slow, "a")).toThrow(/async/i)
  })

  it("has each transferable buffer moved once, also from inside a union", () => {
    const bytes = Uint8Array.of(1, 2, 3)
    const schema = Schema.Array(Schema.Union([Schema.String, Transferable.Uint8Array]))
    const arrived = send(schema, [bytes, "a", bytes.subarray(1)])
    expect(arrived).toEqual([Uint8Array.of(1, 2, 3), "a", Uint8Array.of(2, 3)])
    expect(bytes.buffer.detached).toBe(true)
  })

  it("moves a Buffer that has its own memory, and copies one from Node's pool", () => {
    const [own, pooled] = [Buffer.alloc(2, "a"), Buffer.from("hi")]
    const arrived = send(Schema.Array(Transferable.Uint8Array), [own, pooled])
    expect(arrived.map((buffer) => [buffer.toString(), buffer.buffer.byteLength])).toEqual([
      ["aa", 2],
      ["hi", 2]
    ])
    expect([own.buffer.detached, pooled.toString()]).toEqual([true, "hi"])
  })

  it("keeps its buffers when it is refused", () => {
    const bytes = Uint8Array.of(1)
    expect(() => send(Schema.Tuple([Transferable.Uint8Array, Schema.Any]), [bytes, () => 1])).toThrow(
      "a function at [1]"
    )
    expect(bytes.length).toBe(1)
  })
})
