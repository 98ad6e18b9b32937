/** Each contestant is a process that runs a case when asked. They take turns, so that drift hits them all alike. */
import * as Record from "effect/Record"
import { spawn } from "node:child_process"
import { once } from "node:events"
import { createInterface } from "node:readline"
import { fileURLToPath } from "node:url"

/** One round of one case. `value` is what the case measures; `cpu` is microseconds of the whole process for each call. */
export interface Sample {
  readonly value: number
  readonly cpu?: number
}

export type Cases = Record<string, () => Promise<Sample>>

const ROUNDS = Number(process.env.ROUNDS ?? 5)

export const median = (values: ReadonlyArray<number>): number => percentile(values, 0.5)

export const percentile = (values: ReadonlyArray<number>, share: number): number =>
  values.toSorted((a, b) => a - b)[Math.max(0, Math.ceil(values.length * share) - 1)]

export const check = (right: boolean, what: string): void => {
  if (!right) throw new Error(`Wrong result: ${what}`)
}

/** The contestant's side: a case's name comes in on a line, and its sample goes out on one. */
export const serve = async (cases: Cases): Promise<void> => {
  // A collection of what start-up left, if it fell in a first round, would make V8 treat short-lived objects as old.
  globalThis.gc?.()
  for await (const name of createInterface({ input: process.stdin }))
    console.log(`= ${JSON.stringify((await cases[name]?.()) ?? null)}`)
  process.exit()
}

/** Milliseconds that `run` takes. Its result is checked afterwards. */
export const timed = async <A>(run: () => A | Promise<A>, isRight: (result: A) => boolean): Promise<Sample> => {
  const began = performance.now()
  const result = await run()
  const value = performance.now() - began
  check(isRight(result), String(result).slice(0, 100))
  return { value }
}

/** Calls a second. `run` gives how many it made. */
export const rated = async (run: () => Promise<number>): Promise<Sample> => {
  const cpuBefore = process.cpuUsage()
  const began = performance.now()
  const calls = await run()
  const seconds = (performance.now() - began) / 1000
  const { system, user } = process.cpuUsage(cpuBefore)
  return { value: calls / seconds, cpu: (user + system) / calls }
}

export const node = (script: URL, ...args: Array<string>): Array<string> => [
  process.execPath,
  "--expose-gc",
  fileURLToPath(script),
  ...args
]

/** Medians, by case and then by contestant. A contestant that lacks a case is left out of it. */
export type Results = Record<string, Record<string, Sample>>

export const contest = async (
  commands: Record<string, ReadonlyArray<string>>,
  cases: ReadonlyArray<string>,
  warmUps = 3
): Promise<Results> => {
  const contestants = Object.entries(commands).map(([name, [command, ...args]]) => {
    const child = spawn(command, args, { stdio: ["pipe", "pipe", "inherit"] })
    const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]()
    const ask = async (which: string): Promise<Sample | null> => {
      child.stdin.write(`${which}\n`)
      for (let line = await lines.next(); !line.done; line = await lines.next()) {
        if (line.value.startsWith("= ")) return JSON.parse(line.value.slice(2))
      }
      throw new Error(`${name} ended during "${which}"`)
    }
    return { name, ask, child, ended: once(child, "exit") }
  })
  const results: Results = {}
  try {
    for (const { ask } of contestants) await ask("")
    for (const which of cases.filter((name) => new RegExp(process.env.CASE ?? "").test(name))) {
      const samples: Record<string, Array<Sample>> = {}
      for (let round = -warmUps; round < ROUNDS; round++) {
        for (const { ask, name } of contestants) {
          const sample = await ask(which)
          if (sample !== null && round >= 0) (samples[name] ??= []).push(sample)
        }
      }
      results[which] = Record.map(samples, (all) => ({
        value: median(all.map((one) => one.value)),
        cpu: median(all.map((one) => one.cpu ?? NaN))
      }))
    }
  } finally {
    for (const { child } of contestants) child.stdin.end()
    await Promise.all(contestants.map(({ ended }) => ended))
  }
  return results
}
