/** How fork/join would scale on more cores than this machine has: the shipped scheduler, run with measured costs. */
import { loadavg } from "node:os"
import { type Costs, type HandOffCosts, measureCosts } from "./costs.ts"
import { type Result, SimulatedPool } from "./pool.ts"
import { shapes } from "./shapes.ts"
import { table } from "../table.ts"

const SIZES = [8, 16, 64]

const micros = ({ offerFork, resume, start }: HandOffCosts): Array<string> =>
  [offerFork, start, resume].map((millis) => `${(millis * 1e3).toFixed(1)} µs`)

const nanos = (millis: number): string => `${(millis * 1e6).toFixed(1)} ns`

const row = async (pool: SimulatedPool, name: string, shape: string, costs: Costs): Promise<Array<string>> => {
  const runs: Array<Result> = []
  for (const size of SIZES) runs.push(await pool.simulate(shape, size, costs))
  const efficiencies = runs.map(({ elapsed, work }, run) => `${Math.round((100 * work) / SIZES[run] / elapsed)}%`)
  const { steals, work } = runs.at(-1)!
  return [name, `${Math.round(work)} ms`, ...efficiencies, String(steals)]
}

/** The same machine, with forks whose payloads take 50 µs longer to pack. */
const withLargeForks = (costs: Costs): Costs => ({
  ...costs,
  awake: { ...costs.awake, offerFork: costs.awake.offerFork + 0.05 },
  asleep: { ...costs.asleep, offerFork: costs.asleep.offerFork + 0.05 }
})

const simulateAll = async (costs: Costs): Promise<Array<Array<string>>> => {
  const pool = new SimulatedPool()
  const names = Object.keys(shapes(costs.call))
  const rows: Array<Array<string>> = []
  try {
    for (const name of names) rows.push(await row(pool, name, name, costs))
    rows.push(await row(pool, "the same, supposing 50 µs more to pack a fork", names.at(-1)!, withLargeForks(costs)))
    return rows
  } finally {
    await pool.close()
  }
}

export const report = async (): Promise<string> => {
  const costs = await measureCosts()
  const [load] = loadavg()
  const rows = await simulateAll(costs)
  return [
    `Measured on a pool of 2 threads (medians), at a load average of ${load.toFixed(1)}:`,
    table(
      ["The other thread is", "Offering a fork", "Until it starts", "Until its joiner resumes"],
      [
        ["spinning", ...micros(costs.awake)],
        ["asleep", ...micros(costs.asleep)]
      ]
    ),
    `A call of fib takes ${nanos(costs.call)}, an atomic operation ${nanos(costs.atomic)}, a reading of the clock ` +
      `${nanos(costs.clock)}, and a message between workers ${(costs.message * 1e3).toFixed(1)} µs.`,
    "**Simulated** efficiency, which is work ÷ (workers × elapsed time). Every worker has a core of its own, and " +
      "contention for cache lines and memory is left out.",
    table(["Job", "Work", ...SIZES.map((size) => `${size} workers`), `Steals on ${SIZES.at(-1)}`], rows)
  ].join("\n\n")
}
