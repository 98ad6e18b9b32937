/** Who runs each program, and the rows that its figures fill. */
import type { programs } from "./programs.ts"

export interface Row {
  readonly label: string
  /** One that the program gives, or `exit`. More is better for `rate`, and less for every other. */
  readonly figure: string
  /** For Heddle's figure over the rival's. */
  readonly target?: number | undefined
  /** The rival, in place of the best peer. */
  readonly against?: string
}

export interface Job {
  readonly program: keyof typeof programs
  /** Heddle comes first. */
  readonly contestants: ReadonlyArray<string>
  readonly rows: ReadonlyArray<Row>
  readonly rounds: number
  /** Each run finds an empty compile cache, in place of one that an earlier run has filled. */
  readonly emptyCache?: boolean
}

export const ONE_THREAD = "one thread"

const oneEach = ["Heddle", "piscina", "tinypool", "poolifier"]
const manyEach = ["Heddle", "piscina ×16", "tinypool ×16", "poolifier"]
const queued = ["Heddle", "piscina", "tinypool", "poolifier, queued"]
const effectful = ["Heddle, with schemas", "Effect RPC"]

const starting = (what: string, contestants: Job["contestants"], time?: number, memory?: number): Job => ({
  program: "start",
  contestants,
  rounds: 5,
  rows: [
    { label: `${what}: process start to first answer, ms`, figure: "sinceProcess", target: time },
    { label: `${what}: pool's import to first answer, ms`, figure: "sincePool", target: time },
    { label: `${what}: memory that the pool adds, MB`, figure: "added", target: memory },
    { label: `${what}: memory in all, MB`, figure: "total", target: memory }
  ]
})

const firstEver = (job: Job): Job => ({ ...job, emptyCache: true, rows: job.rows.slice(0, 2) })

const warm = (program: Job["program"], what: string, contestants: Job["contestants"], target: number): Job => ({
  program,
  contestants,
  rounds: 3,
  rows: [{ label: `${what}, calls a second`, figure: "rate", target }]
})

const cli = (program: Job["program"], files: number): Job => ({
  program,
  contestants: [...queued, "piscina ×16", "tinypool ×16", ONE_THREAD],
  rounds: 3,
  rows: [
    { label: `sucrase over ${files} files, start to exit, ms`, figure: "exit", target: 1 },
    { label: "the same, against one thread", figure: "exit", against: ONE_THREAD }
  ]
})

export const jobs: Record<string, Job> = {
  "plain-start": starting("Plain pool", oneEach, 1.25, 1.5),
  "plain-uncached": firstEver(starting("Plain pool, empty compile cache", oneEach, 1.25)),
  "plain-barrel": {
    ...starting('Plain pool, after importing "effect"', oneEach, 1.25, 1.5),
    program: "startAfterBarrel",
    rounds: 3
  },
  "first-calls": {
    program: "firstCalls",
    contestants: manyEach,
    rounds: 3,
    rows: [
      { label: "Pool's start and the first 50,000 records, calls a second", figure: "rate", target: 2.5 },
      { label: "the same from process start, ms", figure: "sinceProcess" }
    ]
  },
  "records-256": warm("manyRecords", "Records, 256 in flight", manyEach, 6),
  "records-1": warm("oneRecord", "Records, one at a time", oneEach, 10),
  bytes: warm("bytes", "100 KB of bytes", manyEach, 1.5),
  keys: warm("keys", "An object with 50,000 keys", oneEach, 1),
  large: warm("large", "10 MB of bytes", oneEach, 1),
  processes: warm(
    "manyRecords",
    "Records on processes",
    ["Heddle processes", "tinypool processes", "poolifier processes"],
    1.5
  ),
  burst: {
    program: "burst",
    contestants: queued,
    rounds: 3,
    rows: [
      { label: "1,024 calls naming one 2 MB buffer, ms", figure: "time" },
      { label: "its longest block of the event loop, ms", figure: "block" },
      { label: "its peak memory, MB", figure: "peak" }
    ]
  },
  "cli-4": cli("fewFiles", 4),
  "cli-916": cli("manyFiles", 916),
  "effect-start": starting("Effect tasks", effectful, 1, 1),
  "effect-uncached": firstEver(starting("Effect tasks, empty compile cache", effectful, 1))
}
