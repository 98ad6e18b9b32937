/** A tour of Heddle: one application Layer with an executor for I/O and a worker pool for CPU work. */
import { Executor, Future, WorkerPool } from "@heddle/core"
import { NodeWorkerPool } from "@heddle/node"
import { Cause, Console, Duration, Effect, Exit, Layer } from "effect"
import tasks from "./tasks/demo.ts"
import { kernel } from "./tasks/kernel.ts"

class Io extends Executor.Service<Io>()("Io") {}
class Cpu extends WorkerPool.Service<Cpu>()("Cpu", tasks) {}
const AppLive = Layer.merge(Executor.layer(Io, { size: 3, queue: 2 }), NodeWorkerPool.layer(Cpu))

const ms = (duration: Duration.Duration): string => `${Math.round(Duration.toMillis(duration))} ms`
const show = (exit: Exit.Exit<string, unknown>): string =>
  Exit.isSuccess(exit) ? exit.value : `failed: ${Cause.squash(exit.cause)}`

const fanOut = Effect.gen(function* () {
  const io = yield* Io
  const call = (reply: Effect.Effect<string, string>, millis: number) =>
    Future.handle(io.run(Effect.delay(reply, millis)), show)
  const replies = yield* Future.allOf({
    shipping: call(Effect.succeed("notified"), 150),
    accounting: call(Effect.fail("ledger closed"), 50),
    inventory: call(Effect.succeed("reserved"), 100)
  })
  yield* Console.log("1. Fan-out: one service fails, and the other results survive")
  for (const [service, reply] of Object.entries(replies)) yield* Console.log(`   ${service.padEnd(12)}${reply}`)
})

const pipeline = Effect.gen(function* () {
  const cpu = yield* Cpu
  const loop = (n: number): number => {
    let sum = 0
    for (let i = 0; i < n; i++) sum += kernel(i)
    return sum
  }
  // Both sides are warmed up first, so that the comparison is of the work and not of the compiler.
  loop(200_000)
  yield* cpu.run.checksum(200_000)
  const [alone, expected] = yield* Effect.timed(Effect.sync(() => loop(1_000_000)))
  const [together, sum] = yield* Effect.timed(cpu.run.checksum(1_000_000))
  const speedUp = (Duration.toMillis(alone) / Duration.toMillis(together)).toFixed(2)
  yield* Console.log("2. Parallel pipeline: a 200-round kernel summed over 0..999,999")
  yield* Console.log(`   sequential  ${expected} in ${ms(alone)}`)
  yield* Console.log(`   parallel    ${sum} in ${ms(together)} on ${(yield* cpu.stats).workers} threads: ${speedUp}x`)
})

const forkJoin = Effect.gen(function* () {
  const cpu = yield* Cpu
  const before = yield* cpu.stats
  const [time, value] = yield* Effect.timed(cpu.run.fib(35))
  yield* Console.log("3. Fork/join: a fork at every level")
  yield* Console.log(`   fib(35) = ${value} in ${ms(time)}, with ${(yield* cpu.stats).steals - before.steals} steals`)
})

const timeout = Effect.gen(function* () {
  const cpu = yield* Cpu
  const [time, error] = yield* Effect.timed(Effect.flip(Future.orTimeout(cpu.run.spin(), "100 millis")))
  yield* Console.log("4. A timeout stops an endless loop on another thread")
  yield* Console.log(`   ${error._tag} after ${ms(time)}; the next call gives ${yield* cpu.run.score([1, 2, 3, 4, 5])}`)
})

const overload = Effect.gen(function* () {
  const io = yield* Io
  for (let i = 0; i < 5; i++) yield* io.submit(Effect.sleep("1 minute"))
  const { _tag, reason, stats } = yield* Effect.flip(io.submit(Effect.sleep("1 minute")))
  yield* Console.log("5. Overload: a sixth task meets 3 workers and a queue of 2")
  yield* Console.log(`   ${_tag} "${reason}", with ${stats.running} running and ${stats.queued} queued`)
}).pipe(Effect.scoped)

await Effect.all([fanOut, pipeline, forkJoin, timeout, overload]).pipe(Effect.provide(AppLive), Effect.runPromise)
console.log("6. Both pools have closed, and nothing keeps the process alive")
