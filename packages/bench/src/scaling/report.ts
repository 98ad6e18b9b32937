/** How fork/join would scale on more cores than this machine has: the shipped policy, simulated with measured costs. */
import { loadavg } from "node:os"
import { type Costs, type HandOffCosts, measureCosts } from "./costs.ts"
import { shapes, type Subtask } from "./shapes.ts"
import { simulate } from "./worker.ts"
import { table } from "../table.ts"

const SIZES = [8, 16, 64]

const micros = ({ offerFork, resume, start }: HandOffCosts): Array<string> =>
  [offerFork, start, resume].map((millis) => `${(millis * 1e3).toFixed(1)} µs`)

const nanos = (millis: number): string => `${(millis * 1e6).toFixed(1)} ns`

const row = (name: string, job: Subtask, costs: Costs): Array<string> => {
  const runs = SIZES.map((size) => simulate(job, size, costs))
  const efficiencies = runs.map(({ millis }, run) => `${Math.round((100 * job.work) / SIZES[run] / millis)}%`)
  return [name, `${Math.round(job.work)} ms`, ...efficiencies, String(runs.at(-1)!.steals)]
}

/** The same machine, with forks whose payloads take 50 µs longer to pack. */
const withLargeForks = (costs: Costs): Costs => ({
  ...costs,
  awake: { ...costs.awake, offerFork: costs.awake.offerFork + 0.05 },
  asleep: { ...costs.asleep, offerFork: costs.asleep.offerFork + 0.05 }
})

export const report = async (): Promise<string> => {
  const costs = await measureCosts()
  const jobs = Object.entries(shapes(costs.call))
  const [lastName, lastJob] = jobs.at(-1)!
  const rows = [
    ...jobs.map(([name, job]) => row(name, job, costs)),
    row(`${lastName}, supposing 50 µs more to pack a fork`, lastJob, withLargeForks(costs))
  ]
  return [
    `Measured on a pool of 2 threads (medians), at a load average of ${loadavg()[0].toFixed(1)}:`,
    table(
      ["The other thread is", "Lending a fork", "Until it starts", "Until its joiner resumes"],
      [
        ["spinning", ...micros(costs.awake)],
        ["asleep", ...micros(costs.asleep)]
      ]
    ),
    `A call of fib takes ${nanos(costs.call)}, a look at one workerSlot ${nanos(costs.look)}, and raising one workerSlot's ` +
      `safepointFlag ${nanos(costs.raise)}.`,
    "**Simulated** efficiency, which is work ÷ (workers × elapsed time). Every worker has a core of its own, and " +
      "contention for cache lines and memory is left out.",
    table(["Job", "Work", ...SIZES.map((size) => `${size} workers`), `Steals on ${SIZES.at(-1)}`], rows)
  ].join("\n\n")
}
