import { CompletionService, Executor } from "@heddle/core"
import { Effect, Exit, Fiber, FiberSet, Queue, Semaphore, Stream } from "effect"
import { type Operation, type Side, total, triangle, upTo } from "./operation.ts"

type Run = Effect.Success<Side>
type Limit = <A, E>(task: Effect.Effect<A, E>) => Effect.Effect<A, E>

const task = (n: number): Effect.Effect<number> => Effect.promise(async () => n + 1)
const valueOf = (exit: Exit.Exit<number, unknown>): number => (Exit.isSuccess(exit) ? exit.value : NaN)
const all = { concurrency: "unbounded" } as const

const operation = (
  ours: (executor: Executor.Executor) => Run,
  byHand: (limit: Limit) => Run,
  checksum = triangle
): Operation => ({
  size: 100,
  against: "Semaphore and fibers",
  checksum,
  sides: [
    Effect.map(Executor.make("Bench", { size: 16 }), (owner) => ours(owner.executor)),
    Effect.map(Semaphore.make(16), (semaphore) => byHand(semaphore.withPermits(1)))
  ]
})

const offering = (queue: Queue.Queue<number>, n: number): Effect.Effect<unknown> =>
  Effect.flatMap(task(n), (value) => Queue.offer(queue, value))

const collecting =
  (start: (queue: Queue.Queue<number>, n: number) => Effect.Effect<unknown, unknown>): Run =>
  (size) =>
    Effect.gen(function* () {
      const queue = yield* Queue.unbounded<number>()
      yield* Effect.forEach(upTo(size), (n) => start(queue, n))
      return total(yield* Queue.takeN(queue, size))
    })

const failingBut = (size: number): Array<Effect.Effect<number, number>> =>
  upTo(size).map((n) => (n === size - 1 ? task(n) : Effect.flatMap(task(n), Effect.fail)))

export const executorOperations: Record<string, Operation> = {
  "executor.submit": operation(
    (executor) => (size) =>
      Effect.forEach(upTo(size), (n) => executor.submit(task(n))).pipe(
        Effect.flatMap((futures) => Effect.all(futures)),
        Effect.map(total)
      ),
    (limit) => (size) =>
      Effect.forEach(upTo(size), (n) => Effect.forkScoped(limit(task(n)))).pipe(
        Effect.flatMap(Fiber.joinAll),
        Effect.map(total)
      )
  ),
  "executor.execute": operation(
    (executor) => collecting((queue, n) => executor.execute(offering(queue, n))),
    (limit) => (size) =>
      Effect.flatMap(FiberSet.make(), (set) =>
        collecting((queue, n) => FiberSet.run(set, limit(offering(queue, n))))(size)
      )
  ),
  "executor.invokeAll": operation(
    (executor) => (size) => Effect.map(executor.invokeAll(upTo(size).map(task)), (exits) => total(exits.map(valueOf))),
    (limit) => (size) =>
      Effect.map(
        Effect.forEach(upTo(size), (n) => Effect.exit(limit(task(n))), all),
        (exits) => total(exits.map(valueOf))
      )
  ),
  "executor.invokeAny": operation(
    (executor) => (size) => executor.invokeAny(failingBut(size)),
    (limit) => (size) => Effect.raceAll(failingBut(size).map((one) => limit(one))),
    (size) => size
  ),
  CompletionService: operation(
    (executor) => (size) =>
      Effect.gen(function* () {
        const service = yield* CompletionService.make<number>()
        yield* Effect.forEach(upTo(size), (n) => service.add(executor.submit(task(n))))
        yield* service.end
        return yield* Stream.runSum(Stream.map(service.stream, valueOf))
      }),
    (limit) => (size) =>
      Effect.flatMap(FiberSet.make(), (set) =>
        collecting((queue, n) => FiberSet.run(set, limit(offering(queue, n))))(size)
      )
  )
}
