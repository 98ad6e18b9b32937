/** A worker from start to exit. The runtime's bootstrap imports the task module and calls this through its task set. */
import * as Cause from "effect/Cause"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Layer from "effect/Layer"
import * as References from "effect/References"
import * as Scope from "effect/Scope"
import { unpack } from "../codec/copy.ts"
import { Memory } from "../codec/format.ts"
import { toPortable } from "../codec/portable.ts"
import type { Guest } from "../platform.ts"
import { InitialData, routesOf, signatureOf } from "../task.ts"
import { ARENA_OFFSET } from "../transport/layout.ts"
import { Outbox } from "../transport/mail.ts"
import * as P from "../transport/protocol.ts"
import { Desk } from "./desk.ts"
import { catchUp } from "./broadcast.ts"
import { Loop } from "./loop.ts"
import { Reporter } from "./reporter.ts"
import { Runner } from "./runner.ts"

export const serve = (
  tasks: Readonly<Record<string, unknown>>,
  layer: Layer.Layer<any, unknown>,
  guest: Guest,
  init: P.Init
): void => {
  const buffer = init.board ?? new SharedArrayBuffer(ARENA_OFFSET)
  const board = new Memory(guest, buffer)
  guest.exposeBoard(buffer)
  const outbox = new Outbox(guest, init.mailbox, board.words)
  const reporter = new Reporter(guest, outbox, board.words, init.seat)
  const routes = routesOf(init.pool, tasks)
  const initialData = unpack(guest, init.data)
  const services = reporter.services.pipe(
    Context.add(InitialData, initialData),
    Context.add(References.MinimumLogLevel, P.logLevels[init.level])
  )
  const scope = Scope.makeUnsafe()
  const run = Effect.runForkWith(services)

  const retire = (): void =>
    void run(Scope.close(scope, Exit.void)).addObserver((exit) => {
      if (Exit.isFailure(exit)) reporter.log(0, "Error", `Pool "${init.pool}": a worker's finalizer failed`, exit.cause)
      reporter.flush()
      guest.exit()
    })
  const giveUp = (problem: string, cause?: unknown): void => {
    reporter.say(P.START_FAILED, 0, [problem, toPortable(cause)])
    retire()
  }

  if (signatureOf(routes) !== init.signature) {
    return giveUp(
      `it has the tasks [${signatureOf(routes)}], and the caller's set has [${init.signature}]. ` +
        "Export the same TaskSet as its default, and rebuild it if it is a bundle."
    )
  }
  run(Layer.buildWithScope(layer, scope)).addObserver((built) => {
    if (Exit.isFailure(built))
      return giveUp(`its Layer failed: ${Cause.pretty(built.cause)}`, Cause.squash(built.cause))
    const desk = new Desk(guest, init, board, routes, reporter, Context.merge(services, built.value))
    guest.onUncaught((error, owner) => {
      // A task whose own callback has thrown may never end, and its thread's state cannot be trusted.
      if (owner !== undefined && owner === desk.job?.entry) return false
      const message = `Pool "${init.pool}": a stray error was thrown in a worker, by code that no running task owns`
      reporter.log(0, "Error", message, Cause.die(error))
      return true
    })
    const loop = new Loop(guest, init, desk, new Runner(guest, init, desk, outbox, reporter), reporter, retire)
    run(
      Effect.match(catchUp(guest, init, desk), {
        onFailure: ({ cause, task }) => giveUp(`replaying the broadcast "${task}" failed`, cause),
        onSuccess: () => guest.defer(() => loop.start())
      })
    )
  })
}
