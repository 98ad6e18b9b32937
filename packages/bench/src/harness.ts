/** Each contestant is a process that runs a case when asked. They take turns, so that drift hits them all alike. */
import * as Record from "effect/Record"
import { spawn } from "node:child_process"
import { once } from "node:events"
import { createInterface } from "node:readline"
import { fileURLToPath } from "node:url"
import { median, type Sample } from "./sample.ts"

export * from "./sample.ts"

export type Cases = Record<string, () => Promise<Sample>>

export const rounds = (byDefault = 5): number => Number(process.env.ROUNDS ?? byDefault)

export const isChosen = (name: string): boolean => new RegExp(process.env.CASE ?? "").test(name)

/** The contestant's side: a case's name comes in on a line, and its sample goes out on one. */
export const serve = async (cases: Cases): Promise<void> => {
  // A collection of what start-up left, if it fell in a first round, would make V8 treat short-lived objects as old.
  globalThis.gc?.()
  for await (const name of createInterface({ input: process.stdin }))
    console.log(`= ${JSON.stringify((await cases[name]?.()) ?? null)}`)
  process.exit()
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
    for (const which of cases.filter(isChosen)) {
      const samples: Record<string, Array<Sample>> = {}
      for (let round = -warmUps; round < rounds(); round++) {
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
