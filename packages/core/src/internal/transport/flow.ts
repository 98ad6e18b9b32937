/** Back-pressure for a stream that crosses threads, the same in both directions. */
import type * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Latch from "effect/Latch"
import * as Queue from "effect/Queue"
import * as Stream from "effect/Stream"
import type { Codec } from "../codec/codec.ts"
import type { Reader } from "../codec/reader.ts"
import type { Writer } from "../codec/writer.ts"
import { isolate } from "../isolate.ts"

/** The producer may be this far ahead, in items. A chunk counts as 16 to 256 items, or else a kilobyte as one. */
const WINDOW = 1024
const LEAST_WEIGHT = 16
const MOST_WEIGHT = WINDOW / 4

/** Sends a stream, and waits whenever the consumer is a whole window behind. */
export class Outflow {
  private unacknowledged: number = 0
  private readonly room: Latch.Latch = Latch.makeUnsafe(true)

  credit(weight: number): void {
    this.unacknowledged -= weight
    if (this.unacknowledged < WINDOW) Latch.openUnsafe(this.room)
  }

  /** `send` gets `writer` holding `count` items and then their weight. `unfit` names a value that cannot cross. */
  drain<E, R>(
    stream: Stream.Stream<unknown, E, R>,
    codec: Codec,
    writer: Writer,
    send: (count: number) => void,
    unfit: (problem: unknown) => Error
  ): Effect.Effect<void, E, R> {
    const sendFrom = (chunk: ReadonlyArray<unknown>, from: number): Effect.Effect<void> => {
      let count = 0
      try {
        do codec.write(writer, chunk[from + count++])
        while (
          from + count < chunk.length &&
          writer.size >> 10 < MOST_WEIGHT &&
          (count < MOST_WEIGHT || !writer.attached)
        )
        const items = Math.min(MOST_WEIGHT, Math.max(count, LEAST_WEIGHT))
        const weight = writer.attached ? WINDOW / 2 : Math.max(items, writer.size >> 10)
        writer.add(weight, 0)
        send(count)
        this.unacknowledged += weight
      } catch (problem) {
        writer.clear()
        return Effect.die(unfit(problem))
      }
      if (this.unacknowledged >= WINDOW) Latch.closeUnsafe(this.room)
      const room = this.unacknowledged < WINDOW ? Effect.void : this.room.await
      return from + count === chunk.length ? room : Effect.flatMap(room, () => sendFrom(chunk, from + count))
    }
    return Stream.runForEachArray(stream, (chunk) => sendFrom(chunk, 0))
  }
}

interface Chunk {
  readonly items: Array<unknown>
  readonly weight: number
}

/** Receives a stream. `acknowledge` passes credit to the sender's `Outflow` as the items are consumed. */
export class Inflow {
  readonly stream: Stream.Stream<unknown, unknown>
  private readonly chunks: Queue.Queue<Chunk, unknown> = Effect.runSync(Queue.unbounded())

  constructor(acknowledge: (weight: number) => void) {
    let consumed = 0
    this.stream = Stream.mapArray(Stream.fromQueue(this.chunks), (chunks) => {
      for (const chunk of chunks) consumed += chunk.weight
      if (consumed >= WINDOW / 2) {
        acknowledge(consumed)
        consumed = 0
      }
      if (chunks.length === 1) return chunks[0].items as [unknown, ...Array<unknown>]
      return ([] as Array<unknown>).concat(...chunks.map((chunk) => chunk.items)) as [unknown, ...Array<unknown>]
    })
  }

  receive(reader: Reader, count: number, codec: Codec): void {
    const items: Array<unknown> = []
    for (let i = 0; i < count; i++) items.push(codec.decode(reader.next()))
    Queue.offerUnsafe(this.chunks, { items, weight: reader.next() as number })
  }

  /** The items before it are still delivered. */
  end(cause: Cause.Cause<unknown> | undefined): void {
    if (cause === undefined) isolate(() => Queue.endUnsafe(this.chunks as Queue.Queue<Chunk, Cause.Done>))
    else isolate(() => Queue.failCauseUnsafe(this.chunks, cause))
  }
}
