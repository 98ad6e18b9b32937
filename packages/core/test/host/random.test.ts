import { describe, expect, it, vi } from "vitest"
import { range } from "../harness.ts"
import { Trial } from "./trial.ts"
import { World } from "./world.ts"

vi.mock("../../src/internal/shm/atomics.ts", () => import("./atomics.ts"))

/** `HEDDLE_SEEDS=5000` searches longer, and `HEDDLE_SEED=17` replays one. */
const { HEDDLE_SEED, HEDDLE_SEEDS = 100 } = process.env
const seeds = HEDDLE_SEED === undefined ? range(Number(HEDDLE_SEEDS)) : [Number(HEDDLE_SEED)]

/** The invariants say nothing of an event that never occurred. */
const expected = [
  ...["succeeds", "fails", "is cancelled early", "is cancelled late"].map((what) => `a call ${what}`),
  ...["closed", "evicted", "expired", "full"].map((reason) => `Rejected: ${reason}`),
  ...["exit", "unavailable"].map((reason) => `WorkerLost: ${reason}`),
  ...["timedOut", "expired", "restarts", "reruns", "recycled"].map((counter) => `stats.${counter}`),
  ...["runs", "is cut short"].map((what) => `a batch ${what}`),
  ...["succeeds", "fails", "is replayed"].map((what) => `a broadcast ${what}`),
  ...["cannot be made", "fails", "hangs"].map((what) => `a new worker ${what}`),
  ...["in a job", "outside a job", "in the middle of a step"].map((where) => `a worker dies ${where}`),
  ...["heeds", "ignores"].map((what) => `a stop reaches a job that ${what} it`),
  ...["is resized", "recovers", "closes while in use"].map((what) => `the pool ${what}`),
  "a payload runs again",
  "a bulk call settles",
  ...["key", "priority", "tenant", "weight"].map((what) => `a call has a ${what}`),
  "the pool is paused",
  "a claimed job is stopped before it starts",
  "a job has expired when it is claimed",
  "a worker is killed in a job",
  "a caller is released from an overdue task",
  "a spare runs a job",
  "an evicted worker retires",
  "a worker is stuck",
  "the close leaves a worker behind"
]

describe.each([
  ["threads", false, ["a payload is fetched"]],
  ["processes", true, ["jobs are sent ahead"]]
])("a pool of fake %s", (_, isolated, more) => {
  it("keeps its invariants under random use", { timeout: 60_000 + 500 * seeds.length }, async () => {
    const events = new Set<string>()
    for (const seed of seeds) {
      await new Trial(new World(seed, (event) => events.add(event)), isolated).run().catch((cause) => {
        throw new Error(`HEDDLE_SEED=${seed}: ${cause.message}`, { cause })
      })
    }
    if (HEDDLE_SEED === undefined) expect([...expected, ...more].filter((event) => !events.has(event))).toEqual([])
  })
})
