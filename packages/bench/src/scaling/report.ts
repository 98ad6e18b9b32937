/** How fork/join would scale on more cores than this machine has: the shipped scheduler, run with measured costs. */
import { loadavg } from "node:os"
import { type Costs, type HandOffCosts, measureCosts } from "./costs.ts"
import { type Result, SimulatedPool } from "./pool.ts"
import { shapes } from "./shapes.ts"
import { median } from "../harness.ts"
import { table } from "../table.ts"

const SIZES = [8, 16, 64]
const ROUNDS = Number(process.env.ROUNDS ?? 3)

const micros = ({ offerFork, resume, start }: HandOffCosts): Array<string> =>
  [offerFork, start, resume].map((millis) => `${(millis * 1e3).toFixed(1)} µs`)

const nanos = (millis: number): string => `${(millis * 1e6).toFixed(1)} ns`

/** A run is deterministic, but the least change in a cost leads to another schedule. So each round changes one by 1%. */
const rounds = async (pool: SimulatedPool, shape: string, size: number, costs: Costs): Promise<Array<Result>> => {
  const results: Array<Result> = []
  for (let round = 0; round < ROUNDS; round++) {
    results.push(await pool.simulate(shape, size, { ...costs, atomic: costs.atomic * (1 + round / 100) }))
  }
  return results
}

const row = async (pool: SimulatedPool, name: string, shape: string, costs: Costs): Promise<Array<string>> => {
  const cells: Array<string> = []
  let results: Array<Result> = []
  for (const size of SIZES) {
    results = await rounds(pool, shape, size, costs)
    const percents = results.map(({ elapsed, work }) => Math.round((100 * work) / size / elapsed))
    const range = size === SIZES.at(-1) ? ` (${Math.min(...percents)}–${Math.max(...percents)})` : ""
    cells.push(`${median(percents)}%${range}`)
  }
  return [name, `${Math.round(results[0].work)} ms`, ...cells, String(median(results.map(({ steals }) => steals)))]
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
    "**Simulated** efficiency, which is work ÷ (workers × elapsed time): the median of " +
      `${ROUNDS} rounds, with their range in brackets.`,
    table(["Job", "Work", ...SIZES.map((size) => `${size} workers`), `Steals on ${SIZES.at(-1)}`], rows)
  ].join("\n\n")
}
