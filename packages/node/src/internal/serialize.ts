/** Structured clone as bytes. Node's default serializer would silently copy shared memory, and this one refuses it. */
import { Deserializer, Serializer } from "node:v8"

export const serialize = (value: unknown): Buffer => {
  const serializer = new Serializer()
  serializer.writeHeader()
  serializer.writeValue(value)
  return serializer.releaseBuffer()
}

export const deserialize = (bytes: Uint8Array): unknown => {
  const deserializer = new Deserializer(bytes)
  deserializer.readHeader()
  return deserializer.readValue()
}
