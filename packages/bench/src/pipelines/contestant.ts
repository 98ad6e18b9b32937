import { NodeWorkerPool } from "@heddle/node"
import { Effect, Record, Scope } from "effect"
import { isDeepStrictEqual } from "node:util"
import { Piscina } from "piscina"
import { check, type Sample, serve } from "../harness.ts"
import { type Case, cases } from "./cases.ts"
import tasks from "./tasks.ts"

/** A short case is repeated for this long. In much less, the rounds would end before V8 has compiled what they run. */
const ROUND_MILLIS = 150

type Contestant = (which: Case) => ((payload: unknown) => unknown) | undefined

const onPool = async (name: "pipeline" | "task"): Promise<Contestant> => {
  const { pool } = await Effect.runPromise(
    Scope.provide(NodeWorkerPool.make("Bench", tasks, { size: 2 }), Scope.makeUnsafe())
  )
  const run = pool.run as unknown as Record<string, (payload: unknown) => Effect.Effect<unknown>>
  return (which) => (payload) => Effect.runPromise(run[which[name]](payload))
}

const piscina = (): Contestant => {
  const pool = new Piscina({ filename: new URL("jobs.ts", import.meta.url).href, minThreads: 2, maxThreads: 2 })
  return ({ byHand, task }) =>
    byHand &&
    (async (payload) =>
      (await Promise.all(byHand.split(payload).map((piece) => pool.run(piece, { name: task })))).reduce(byHand.merge))
}

const contestant = await {
  Heddle: () => onPool("pipeline"),
  task: () => onPool("task"),
  loop: (): Contestant => (which) => which.loop,
  piscina
}[process.argv[2]]!()

const measure = (which: Case, name: string): (() => Promise<Sample>) | undefined => {
  const run = contestant(which)
  if (run === undefined) return undefined
  let payload: unknown
  return async () => {
    const isFirst = payload === undefined
    payload ??= which.payload()
    const began = performance.now()
    let result: unknown
    let calls = 0
    do {
      result = run(payload)
      if (result instanceof Promise) result = await result
      calls++
    } while (performance.now() - began < ROUND_MILLIS)
    const value = (performance.now() - began) / calls
    if (isFirst && run !== which.loop) check(isDeepStrictEqual(result, which.loop(payload)), name)
    return { value }
  }
}

await serve(Record.map(cases, measure) as Record<string, () => Promise<Sample>>)
