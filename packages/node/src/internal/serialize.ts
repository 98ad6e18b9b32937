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

/** A message as it goes through a pipe: its size, and then itself. */
export function frame(message: Uint8Array): Buffer {
  const framed = Buffer.allocUnsafe(4 + message.length)
  framed.set(message, framed.writeUInt32LE(message.length))
  return framed
}

/** Returns the listener for a pipe's data, which passes on each message once it is whole. */
export function unframe(listener: (message: Uint8Array) => void): (chunk: Buffer) => void {
  let chunks: Array<Buffer> = []
  let size = 0
  let needed = 4
  return (chunk) => {
    chunks.push(chunk)
    if ((size += chunk.length) < needed) return
    let rest = chunks.length === 1 ? chunk : Buffer.concat(chunks)
    const whole: Array<Uint8Array> = []
    while (rest.length >= (needed = 4 + (rest.length < 4 ? 0 : rest.readUInt32LE()))) {
      whole.push(rest.subarray(4, needed))
      rest = rest.subarray(needed)
    }
    size = rest.length
    chunks = size === 0 ? [] : [rest]
    for (const message of whole) listener(message)
  }
}
