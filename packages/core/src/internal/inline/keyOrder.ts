import * as Effect from "effect/Effect"
import * as Latch from "effect/Latch"

/** Runs Effects with equal keys one at a time and in order, as the one worker that serves a key does. */
export class KeyOrder {
  private readonly lines: Map<string | number, Array<Latch.Latch>> = new Map()

  take<A, E, R>(key: string | number, effect: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> {
    return Effect.acquireUseRelease(
      Effect.sync(() => this.join(key)),
      (turn) => Effect.andThen(turn.await, effect),
      (turn) => Effect.sync(() => this.leave(key, turn))
    )
  }

  private join(key: string | number): Latch.Latch {
    const line = this.lines.get(key) ?? []
    const turn = Latch.makeUnsafe(line.length === 0)
    this.lines.set(key, [...line, turn])
    return turn
  }

  private leave(key: string | number, turn: Latch.Latch): void {
    const line = this.lines.get(key)!.filter((other) => other !== turn)
    if (line.length === 0) return void this.lines.delete(key)
    this.lines.set(key, line)
    Latch.openUnsafe(line[0])
  }
}
