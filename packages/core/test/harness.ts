import { Executor } from "@heddle/core"
import { Cause, Clock, Effect, Exit, Fiber, Latch, Logger } from "effect"
import { TestClock } from "effect/testing"

/** Lets every fiber that can move by itself do so. */
export const quiesce = Effect.forEach([1, 2, 3], () => Effect.yieldNow, { discard: true })

export const range = (length: number) => Array.from({ length }, (_, i) => i)

export const start = <A, E, R>(effect: Effect.Effect<A, E, R>) => Effect.forkChild(effect, { startImmediately: true })

export const pool = (options: Executor.Options, name = "Db") =>
  Effect.map(Executor.make(name, options), (owner) => owner.executor)

/** An executor whose close does not wait for the test clock. */
export const impatient = (options: Executor.Options, name = "Db") =>
  Executor.make(name, { shutdown: { drain: 0 }, ...options })

export const after = <A>(millis: number, value: A) => Effect.as(Effect.sleep(millis), value)

export const failAfter = <E>(millis: number, error: E) => Effect.andThen(Effect.sleep(millis), Effect.fail(error))

/** Runs the test clock for an hour, and gives the value of `effect` with the time that it took. */
export const timed = <A, E, R>(effect: Effect.Effect<A, E, R>) =>
  Effect.gen(function* () {
    const from = yield* Clock.currentTimeMillis
    const fiber = yield* start(Effect.zipWith(effect, Clock.currentTimeMillis, (a, to) => [a, to - from] as const))
    yield* quiesce
    yield* TestClock.adjust("1 hour")
    return yield* Fiber.join(fiber)
  })

/** An outcome as one comparable value: the value, or a failure's tag and reason. */
export const show = (exit: Exit.Exit<unknown, unknown>): unknown => {
  if (Exit.isSuccess(exit)) return exit.value
  if (Cause.hasInterruptsOnly(exit.cause)) return "interrupted"
  const shown = exit.cause.reasons.flatMap((reason) => {
    if (reason._tag === "Interrupt") return []
    if (reason._tag === "Die") return `died ${reason.defect}`
    const error = reason.error as { _tag?: string; reason?: string } | undefined
    return error?._tag === undefined ? `failed ${error}` : [error._tag, error.reason].join(" ").trim()
  })
  return shown.join(" and ")
}

export const outcome = <A, E, R>(effect: Effect.Effect<A, E, R>) => Effect.map(Effect.exit(effect), show)

/** Tasks that record when they start and are stopped, and run until they are released. */
export const gates = () => {
  const latches = new Map<unknown, Latch.Latch>()
  const latchOf = (id: unknown) => latches.get(id) ?? latches.set(id, Latch.makeUnsafe()).get(id)!
  const all = Latch.makeUnsafe()
  const started: Array<unknown> = []
  const stopped: Array<unknown> = []
  return {
    started,
    stopped,
    task: <const Id>(id: Id) =>
      Effect.suspend(() => {
        started.push(id)
        return Effect.raceFirst(latchOf(id).await, all.await)
      }).pipe(
        Effect.onInterrupt(() => Effect.sync(() => stopped.push(id))),
        Effect.as(id)
      ),
    release: (id: unknown) => Effect.andThen(latchOf(id).open, quiesce),
    releaseAll: Effect.andThen(all.open, quiesce)
  }
}

/** What `effect` logs, each line followed by its cause. */
export const logsOf = <A, E, R>(effect: Effect.Effect<A, E, R>) =>
  Effect.suspend(() => {
    const lines: Array<string> = []
    const logger = Logger.make(({ cause, logLevel, message }) => {
      lines.push(`${logLevel}: ${message}${cause.reasons.length > 0 ? ` (${show(Exit.failCause(cause))})` : ""}`)
    })
    return effect.pipe(Effect.provide(Logger.layer([logger])), Effect.as(lines))
  })
