/** Overload with no deadline, and a noisy tenant, on two threads with default settings. */
import { Deadline, type WorkerPool } from "@heddle/core"
import { NodeWorkerPool } from "@heddle/node"
import { Effect, Exit, References, type Scope } from "effect"
import { isChosen } from "../harness.ts"
import { figure, table, times } from "../table.ts"
import hostTasks, { Store } from "./hostTasks.ts"
import tasks from "./tasks.ts"

const SECONDS = 8
const TASK_MILLIS = 20
const CAPACITY = (2 * 1000) / TASK_MILLIS
const TIMEOUT_MILLIS = 300
const HOST_MILLIS = 20

type Pool = WorkerPool.WorkerPool<typeof tasks.tasks>
type Call = Effect.Effect<unknown, unknown>

const runQuietly = <A>(program: Effect.Effect<A, unknown, Scope.Scope>): Promise<A> =>
  program.pipe(Effect.scoped, Effect.provideService(References.MinimumLogLevel, "Fatal"), Effect.runPromise)

const withPool = <A>(use: (pool: Pool) => Effect.Effect<A>): Promise<A> =>
  runQuietly(Effect.flatMap(NodeWorkerPool.make("Cpu", tasks, { size: 2 }), ({ pool }) => use(pool)))

/** Open-loop. Gives how long each call took that succeeded within the run, and how many there were in all. */
const offer = Effect.fnUntraced(function* (perSecond: number, call: Call) {
  const began = performance.now()
  const request = Effect.fnUntraced(function* (index: number) {
    yield* Effect.sleep(began + (index * 1000) / perSecond - performance.now())
    const from = performance.now()
    const exit = yield* Effect.exit(call)
    const now = performance.now()
    return Exit.isSuccess(exit) ? [{ millis: now - from, isWithin: now - began < SECONDS * 1000 }] : []
  })
  const offered = Math.round(perSecond * SECONDS)
  const served = (yield* Effect.forEach(Array(offered).keys(), request, { concurrency: "unbounded" })).flat()
  return { offered, served, perSecond: served.filter(({ isWithin }) => isWithin).length / SECONDS }
})

const timeouts: Record<string, (call: Call) => Call> = {
  "`Effect.timeout`": Effect.timeout(TIMEOUT_MILLIS),
  "`Deadline.within`": Deadline.within(TIMEOUT_MILLIS),
  "A client that disconnects": (call) =>
    Effect.tryPromise(() => Effect.runPromise(call, { signal: AbortSignal.timeout(TIMEOUT_MILLIS) }))
}

const overload = async (peak: number): Promise<string> => {
  const rows: Array<Array<string>> = []
  for (const [name, limit] of Object.entries(timeouts).filter(([name]) => isChosen(name))) {
    const rates: Array<number> = []
    for (const load of [1.2, 2, 4])
      rates.push((await withPool((pool) => offer(load * CAPACITY, limit(pool.run.compute(TASK_MILLIS))))).perSecond)
    rows.push([name, ...rates.map(figure), times(Math.min(...rates) / peak)])
  }
  return table(["In time, a second", "1.2×", "2×", "4×", `Least, over a peak of ${figure(peak)}`], rows)
}

type Run = (millis: number, options?: { readonly tenant: string }) => Call

interface Sharing {
  readonly name: string
  readonly withRun: <A>(use: (run: Run) => Effect.Effect<A>) => Promise<A>
  /** How long tasks compute for, and wait before that. */
  readonly noisyMillis: number
  readonly quietMillis: number
  readonly waitMillis: number
  readonly quietRates: ReadonlyArray<number>
}

const computing = (quietMillis: number): Sharing => ({
  name: `${quietMillis} ms`,
  withRun: (use) => withPool((pool) => use(pool.run.compute)),
  noisyMillis: TASK_MILLIS,
  quietMillis,
  waitMillis: 0,
  quietRates: [5, 6, 7]
})

const callingTheHost: Sharing = {
  name: `50 ms, after a host call of ${HOST_MILLIS} ms`,
  withRun: (use) =>
    NodeWorkerPool.make("Cpu", hostTasks, { size: 2 }).pipe(
      Effect.flatMap(({ pool }) => use(pool.run.render)),
      Effect.provideService(Store, { find: Effect.sleep(HOST_MILLIS) }),
      runQuietly
    ),
  noisyMillis: 50,
  quietMillis: 50,
  waitMillis: HOST_MILLIS,
  quietRates: [1.1, 1.3, 1.7]
}

const share = async (sharing: Sharing, peak: number): Promise<Array<string>> => {
  const { name, noisyMillis, quietMillis, quietRates, waitMillis, withRun } = sharing
  const [noisy, ...quiet] = await withRun((run) => {
    const load = (tenant: string, perSecond: number, millis: number): ReturnType<typeof offer> =>
      offer(perSecond, Effect.timeout(run(millis, { tenant }), 1000))
    const sources = [
      load("noisy", (3 * CAPACITY * TASK_MILLIS) / noisyMillis, noisyMillis),
      ...quietRates.map((rate) => load(`quiet ${rate}`, rate, quietMillis))
    ]
    return Effect.all(sources, { concurrency: "unbounded" })
  })
  const served = quiet.flatMap((tenant) => tenant.served)
  const offered = quiet.reduce((sum, tenant) => sum + tenant.offered, 0)
  const longestWait = Math.max(...served.map(({ millis }) => millis)) - quietMillis - waitMillis
  const work = quiet.reduce((sum, { perSecond }) => sum + perSecond * quietMillis, noisy.perSecond * noisyMillis)
  return [name, `${served.length} of ${offered}`, figure(longestWait), times(work / (peak * TASK_MILLIS))]
}

const tenants = async (peak: number): Promise<string> => {
  const rows: Array<Array<string>> = []
  for (const sharing of [computing(TASK_MILLIS), computing(TASK_MILLIS / 10), callingTheHost])
    if (isChosen(sharing.name)) rows.push(await share(sharing, peak))
  return table(["Quiet tenants' tasks", "Served", "Longest wait, ms", "All work, over the peak"], rows)
}

export const report = async (): Promise<string> => {
  const { perSecond: peak } = await withPool((pool) => offer(1.05 * CAPACITY, pool.run.compute(TASK_MILLIS)))
  return `${await overload(peak)}\n\n${await tenants(peak)}`
}
