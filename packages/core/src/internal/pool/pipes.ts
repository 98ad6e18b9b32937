import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Stream from "effect/Stream"
import { Writer } from "../codec/writer.ts"
import type { Runtime } from "../platform.ts"
import { cannotCross, type Route } from "../task.ts"
import { Inflow, Outflow } from "../transport/flow.ts"
import type { Worker } from "./worker.ts"

interface Peer {
  readonly worker: Worker
  readonly entry: number
}

/** The host's ends of the two streams of a stream task. */
export class Pipes {
  readonly output: Inflow = new Inflow((credit) =>
    this.peer!.worker.send({ type: "credit", entry: this.peer!.entry, credit })
  )
  private readonly input: Outflow = new Outflow()
  private readonly connected: Deferred.Deferred<Peer> = Deferred.makeUnsafe()
  private peer: Peer | undefined = undefined

  /** The worker can take more input. Its first credit also says which worker it is. */
  credit(worker: Worker, entry: number, weight: number): void {
    this.peer ??= { worker, entry }
    Deferred.doneUnsafe(this.connected, Exit.succeed(this.peer))
    this.input.credit(weight)
  }

  /** The task's output. `call` is interrupted when the consumer leaves or the input fails. */
  open<R>(
    runtime: Runtime,
    route: Route,
    call: Effect.Effect<unknown, unknown>,
    input: Stream.Stream<unknown, unknown, R>
  ): Stream.Stream<unknown, unknown, R> {
    const feed = Effect.flatMap(Deferred.await(this.connected), ({ entry, worker }) => {
      const writer = new Writer(runtime)
      const send = (count: number): void => {
        const { packet, transfer } = writer.take()
        worker.send({ type: "input", entry, count, packet }, transfer)
      }
      return Effect.map(
        this.input.drain(input, route.input, writer, send, (problem) => cannotCross(route, "input", problem)),
        () => worker.send({ type: "input", entry, count: 0, packet: undefined })
      )
    })
    const end = (exit: Exit.Exit<unknown, unknown>): Effect.Effect<void> =>
      Effect.sync(() => this.output.end(Exit.isFailure(exit) ? exit.cause : undefined))
    return Stream.unwrap(
      Effect.gen({ self: this }, function* () {
        yield* Effect.forkScoped(Effect.flatMap(Effect.exit(call), end), { startImmediately: true })
        yield* Effect.forkScoped(
          Effect.catchCause(feed, (cause) => end(Exit.failCause(cause))),
          { startImmediately: true }
        )
        return this.output.stream
      })
    )
  }
}
