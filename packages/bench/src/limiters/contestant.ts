/** A limiter with 16 slots and 256 callers. */
import { Executor } from "@heddle/core"
import { bulkhead } from "cockatiel"
import { Effect, Scope, Semaphore } from "effect"
import fastq from "fastq"
import pLimit from "p-limit"
import PQueue from "p-queue"
import { type Cases, type Sample, serve } from "../harness.ts"
import { driveEffects, drivePromises, numbers } from "../load.ts"

const SLOTS = 16
const load = numbers(256)

type Task = (n: number) => Promise<number>
const atOnce: Task = async (n) => n + 1
const afterTurn: Task = (n) => new Promise((resolve) => setImmediate(resolve, n + 1))

const ofPromises = (limit: (task: Task) => Task): Cases => ({
  "a task that has its value at once": () => drivePromises(load, limit(atOnce)),
  "a task that awaits a promise": () =>
    drivePromises(
      load,
      limit(async (n) => await atOnce(n))
    ),
  "a task that awaits the event loop": () => drivePromises(load, limit(afterTurn))
})

const ofEffects = (limit: (task: Effect.Effect<number>) => Effect.Effect<number, unknown>): Cases => {
  const drive = (task: (n: number) => Effect.Effect<number>) => (): Promise<Sample> =>
    driveEffects(load, (n) => limit(task(n)))
  return {
    "a task that has its value at once": drive((n) => Effect.sync(() => n + 1)),
    "a task that awaits a promise": drive((n) => Effect.promise(() => atOnce(n))),
    "a task that awaits the event loop": drive((n) => Effect.promise(() => afterTurn(n)))
  }
}

const around = (limit: (run: () => Promise<number>) => Promise<number>): Cases =>
  ofPromises((task) => (n) => limit(() => task(n)))

/** The least that a fair limiter can do on Effect's fibers: no Scope, stats, deadlines or cancellation. */
const bareLimiter = (): ((task: Effect.Effect<number>) => Effect.Effect<number>) => {
  const waiting: Array<(turn: Effect.Effect<void>) => void> = []
  let free = SLOTS
  const enter = Effect.callback<void>((resume) => void (free-- > 0 ? resume(Effect.void) : waiting.push(resume)))
  const leave = (value: number): number => {
    if (free++ < 0) waiting.shift()!(Effect.void)
    return value
  }
  return (task) => Effect.map(Effect.andThen(enter, task), leave)
}

const contestants: Record<string, () => Cases> = {
  Heddle: () =>
    ofEffects(Effect.runSync(Scope.provide(Executor.make("Bench", { size: SLOTS }), Scope.makeUnsafe())).executor.run),
  Semaphore: () => ofEffects(Semaphore.makeUnsafe(SLOTS).withPermits(1)),
  "fibers, bare limiter": () => ofEffects(bareLimiter()),
  "fibers, no limiter": () => ofEffects((task) => task),
  "p-limit": () => around(pLimit(SLOTS)),
  "p-queue": () => {
    const queue = new PQueue({ concurrency: SLOTS })
    return around((run) => queue.add(run))
  },
  cockatiel: () => {
    const policy = bulkhead(SLOTS, 1024)
    return around((run) => policy.execute(run))
  },
  fastq: () =>
    ofPromises((task) => {
      const queue = fastq.promise(task, SLOTS)
      return (n) => queue.push(n)
    })
}

await serve(contestants[process.argv[2]]())
