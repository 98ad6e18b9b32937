/** Each combinator beside the Effect code that a user would otherwise write. */
import { Deadline, Future } from "@heddle/core"
import { Effect, Exit } from "effect"

type AnyEffect = Effect.Effect<unknown, unknown>
type Form = (work: Effect.Effect<number>) => AnyEffect

const many = (work: Effect.Effect<number>, count: number): Array<Effect.Effect<number>> => new Array(count).fill(work)
const same = <A>(value: A): A => value
const second = (_: number, b: number): number => b
const unwrap = (exit: Exit.Exit<number, unknown>): unknown => (Exit.isSuccess(exit) ? exit.value : exit.cause)
const last = (values: ReadonlyArray<number>): number | undefined => values.at(-1)
const lastExit = (exits: ReadonlyArray<Exit.Exit<number, unknown>>): unknown => unwrap(exits.at(-1)!)
const all = { concurrency: "unbounded" } as const
const failing = (work: Effect.Effect<number>): Effect.Effect<never, number> => Effect.flatMap(work, Effect.fail)

const overCollections = (count: number): Record<string, readonly [Form, Form]> => ({
  [`allOf, ${count}`]: [
    (w) => Effect.map(Future.allOf(many(w, count)), last),
    (w) => Effect.map(Effect.all(many(w, count), all), last)
  ],
  [`allSettled, ${count}`]: [
    (w) => Effect.map(Future.allSettled(many(w, count)), lastExit),
    (w) =>
      Effect.map(
        Effect.forEach(many(w, count), (one) => Effect.exit(one), all),
        lastExit
      )
  ],
  [`anyOf, ${count}`]: [(w) => Future.anyOf(many(w, count)), (w) => Effect.raceAllFirst(many(w, count))],
  [`anySuccessful, ${count}`]: [(w) => Future.anySuccessful(many(w, count)), (w) => Effect.raceAll(many(w, count))]
})

/** Both forms of each give the value of `work`. */
export const combinators: Record<string, readonly [heddle: Form, byHand: Form]> = {
  thenApply: [(w) => Future.thenApply(w, same), (w) => Effect.map(w, same)],
  thenAccept: [
    (w) => Effect.andThen(Future.thenAccept(w, same), w),
    (w) =>
      Effect.andThen(
        Effect.map(w, (a) => void same(a)),
        w
      )
  ],
  thenCompose: [(w) => Future.thenCompose(w, Effect.succeed), (w) => Effect.flatMap(w, Effect.succeed)],
  thenCombine: [(w) => Future.thenCombine(w, w, second), (w) => Effect.zipWith(w, w, second, { concurrent: true })],
  exceptionally: [(w) => Future.exceptionally(failing(w), same), (w) => Effect.catch(failing(w), Effect.succeed)],
  handle: [(w) => Future.handle(w, unwrap), (w) => Effect.map(Effect.exit(w), unwrap)],
  whenComplete: [
    (w) => Future.whenComplete(w, unwrap),
    (w) => Effect.onExit(w, (exit) => Effect.sync(() => void unwrap(exit)))
  ],
  ...overCollections(10),
  ...overCollections(100),
  orTimeout: [(w) => Future.orTimeout(w, 1000), (w) => Effect.timeout(w, 1000)],
  completeOnTimeout: [
    (w) => Future.completeOnTimeout(w, 0, 1000),
    (w) => Effect.timeoutOrElse(w, { duration: 1000, orElse: () => Effect.succeed(0) })
  ],
  hedge: [(w) => Future.hedge(w, { delay: 1000 }), (w) => Effect.race(w, Effect.delay(w, 1000))],
  "Deadline.within": [(w) => Deadline.within(w, 1000), (w) => Effect.timeout(w, 1000)]
}
