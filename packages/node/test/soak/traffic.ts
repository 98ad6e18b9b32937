/** What the soak's clients do, and what each of those things must give. */
import { Deadline, Future } from "@heddle/core"
import { Cause, Effect, Exit, Fiber, Option, Stream } from "effect"
import { isDeepStrictEqual } from "node:util"
import { Refused } from "./tasks.ts"

const gives = (wanted) => (exit) => Exit.isSuccess(exit) && isDeepStrictEqual(exit.value, wanted)
const failsWith = (test) => (exit) => Exit.isFailure(exit) && test(Cause.squash(exit.cause))
const isRefusalOf = (id) => failsWith((error) => error instanceof Refused && error.id === id)
const isExit = failsWith((error) => error._tag === "WorkerLost" && error.code === 9)
const never = () => false
const triangle = (count, id) => (count * (count - 1)) / 2 + count * id
const upTo = (count, id) => Array.from({ length: count }, (_, i) => i + id)

const echo = (pool, value, options) => ({ call: pool.run.echo(value, options), isRight: gives(value) })
const sum = (pool, id, to, fault, at) => pool.run.sum({ id, from: 0, to, fault, at })

/** By name: a weight, and a maker of a call with the test of its outcome. An `endless` call has to be stopped. */
const kinds = {
  number: [4000, (pool, id) => echo(pool, id)],
  keyed: [400, (pool, id, random) => echo(pool, id, { key: random(8) })],
  prioritised: [400, (pool, id, random) => echo(pool, id, { priority: random(2) === 0 ? "high" : "low" })],
  record: [1500, (pool, id, random) => echo(pool, { id, text: "x".repeat(random(2000)), tags: new Set([id]) })],
  cloned: [100, (pool, id) => echo(pool, [id, /by message/])],
  large: [5, (pool, id, random) => echo(pool, new Int32Array(random(200_000)).fill(id))],
  schema: [
    1000,
    (pool, id) => {
      const order = { id, note: `order ${id}`, discount: Option.some(id / 2) }
      return { call: pool.run.order(order), isRight: gives(order) }
    }
  ],
  promise: [800, (pool, id) => ({ call: pool.run.promise(id), isRight: gives(id) })],
  nap: [10, (pool, id) => ({ call: pool.run.nap(id), isRight: gives(id) })],
  batch: [20, (pool, id) => ({ call: pool.forEach.echo(upTo(50, id)), isRight: gives(upTo(50, id)) })],
  stream: [
    10,
    (pool, id) => ({
      call: Stream.runCollect(pool.stream.relay(id, { input: Stream.range(0, 99) })),
      isRight: gives(upTo(100, id))
    })
  ],
  refuse: [150, (pool, id) => ({ call: pool.run.refuse(id), isRight: isRefusalOf(id) })],
  throws: [150, (pool, id) => ({ call: pool.run.throws(id), isRight: failsWith((error) => error.id === id) })],
  forkJoin: [
    500,
    (pool, id, random) => {
      const count = 1 + random(random(50) === 0 ? 20_000 : 100)
      return { call: sum(pool, id, count), isRight: gives(triangle(count, id)) }
    }
  ],
  failingForkJoin: [
    50,
    (pool, id, random) => ({ call: sum(pool, id, 500, "fail", random(500)), isRight: isRefusalOf(id) })
  ],
  effectForkJoin: [100, (pool, id) => ({ call: pool.run.leaves([id, 3]), isRight: gives(id * 8) })],
  pipeline: [
    100,
    (pool, id, random) => {
      const count = random(20_000)
      return { call: pool.run.pipeline([id, count]), isRight: gives(triangle(count, id)) }
    }
  ],
  spin: [5, (pool) => ({ call: pool.run.spin(), isRight: never, endless: true })]
}

/** Each of these costs a worker, so they come at a fixed rate. */
const disasters = [
  (pool) => ({ call: pool.run.exit(), isRight: isExit }),
  (pool, id, random) => ({ call: sum(pool, id, 50_000, "exit", random(50_000)), isRight: isExit }),
  (pool) => ({ call: whenRunning(pool, "deaf"), isRight: Exit.isSuccess })
]

const whenRunning = (pool, task) =>
  Effect.flatMap(Effect.forkChild(pool.run[task]()), (fiber) =>
    Effect.andThen(Effect.sleep(1), pool.stats).pipe(
      Effect.repeat({ until: ({ threads }) => threads.some((thread) => thread.task === task) }),
      Effect.andThen(Fiber.interrupt(fiber))
    )
  )

const isTimeout = failsWith(Cause.isTimeoutError)
const pause = (random) => (random(2) === 0 ? Effect.yieldNow : Effect.sleep(random(3)))

/** Ways to stop a call, each with the test of an outcome that it may cause. */
const interruptions = [
  (call, random) => [Effect.timeout(call, 1 + random(3)), isTimeout],
  (call, random) => [Deadline.within(call, 1 + random(3)), isTimeout],
  (call, random) => [
    Effect.flatMap(Effect.forkChild(call, { startImmediately: true }), (fiber) =>
      pause(random).pipe(Effect.andThen(Fiber.interrupt(fiber)), Effect.andThen(Fiber.join(fiber)))
    ),
    Exit.hasInterrupts
  ]
]

kinds.future = [
  300,
  (pool, id, random) => {
    const cancels = random(4) === 0
    const read = (future) => (cancels ? Effect.andThen(Future.cancel(future), future) : future)
    const isCancelled = failsWith((error) => cancels && error._tag === "Cancelled")
    return {
      call: Effect.scoped(Effect.flatMap(pool.submit.echo(id), read)),
      isRight: (exit) => gives(id)(exit) || isCancelled(exit)
    }
  }
]

const lottery = Object.entries(kinds).flatMap(([name, [weight]]) => new Array(weight / 5).fill(name))

/** Call number `id`. It gives the kind of call, whether it was stopped, and its Exit if that is wrong. */
export const makeCall = (pool, id, random, disasterEvery) => {
  const isDisaster = id % disasterEvery === disasterEvery >> 1
  const kind = isDisaster ? "disaster" : lottery[random(lottery.length)]
  const make = isDisaster ? disasters[Math.floor(id / disasterEvery) % disasters.length] : kinds[kind][1]
  const { call, endless, isRight } = make(pool, id, random)
  const interrupts = endless || (!isDisaster && random(20) === 0)
  const [effect, isStop] = interrupts ? interruptions[random(interruptions.length)](call, random) : [call, never]
  return Effect.map(Effect.exit(effect), (exit) => {
    const stopped = isStop(exit)
    return { kind, stopped, wrong: stopped || isRight(exit) ? undefined : exit }
  })
}
