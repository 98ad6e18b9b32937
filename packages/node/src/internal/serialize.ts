/** Values as bytes. These are also sent to worker processes as source text, under the rules of `bootstrap.ts`. */

/** Structured clone as bytes. Node's default serializer would silently copy shared memory, and this one refuses it. */
export function serialize(value: unknown): Buffer {
  const serializer = new (process.getBuiltinModule("node:v8").Serializer)()
  serializer.writeHeader()
  serializer.writeValue(value)
  return serializer.releaseBuffer()
}

export function deserialize(bytes: Uint8Array): unknown {
  const deserializer = new (process.getBuiltinModule("node:v8").Deserializer)(bytes)
  deserializer.readHeader()
  return deserializer.readValue()
}
