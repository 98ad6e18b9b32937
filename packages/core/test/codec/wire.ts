import { makeRuntime } from "../../../node/src/internal/runtime.ts"
import { effectData } from "../../src/internal/task/effect/effectData.ts"
import { addExtensions } from "../../src/internal/wire/extensions.ts"
import { Reader } from "../../src/internal/wire/reader.ts"
import { CLONED, Writer } from "../../src/internal/wire/writer.ts"

addExtensions(effectData)

export const runtime = makeRuntime()

/** Posts what a writer holds as a thread would, and opens it on the other side. */
export const deliver = (writer, reader = new Reader(runtime)) => {
  const { packet, transfer } = writer.take()
  reader.openPacket(structuredClone(packet, { transfer }))
  return reader
}

export const cross = (value, fidelity = CLONED) => {
  const writer = new Writer(runtime)
  writer.add(value, fidelity)
  return deliver(writer).next()
}
