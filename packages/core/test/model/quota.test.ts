import { describe, expect, it, vi } from "vitest"
import * as L from "../../src/internal/shm/layout.ts"
import { stopJob } from "../../src/internal/shm/jobSlot.ts"
import { giveReceipt, Quota } from "../../src/internal/shm/quota.ts"
import { check, type Model } from "./checker.ts"
import { count, ghost, store, until, words } from "./thread.ts"
import { boardFor, jobIdOf } from "./worker.ts"

vi.mock("../../src/internal/shm/atomics.ts", () => import("./thread.ts"))

const WINDOW = 2
const REPORTS = 5
const jobId = jobIdOf(0)
const [asked, sent, finished] = [ghost(), ghost(), ghost()]

/** With a window this small, the worker asks for a receipt after every report. */
const writer = (author: number) => (): void => {
  const quota = new Quota(words, 0, () => count(asked), WINDOW)
  for (let report = 0; report < REPORTS; report++) {
    if (!quota.admit(author)) continue
    count(sent)
    quota.spend(0)
  }
  count(finished)
}

const answering = (give: typeof giveReceipt) => (): void => {
  for (let answered = 0; answered < REPORTS; answered++) {
    until((read) => read(asked) > answered)
    give(words, 0, answered + 1)
  }
}

const stopping = (): void => stopJob(words, jobId)

const model = (author: number, host: () => void, expected: number): Model => ({
  memory: [...boardFor(1), [L.workerSlotAt(0) + L.JOB, jobId], [L.jobSlotAt(jobId) + L.LIVE, jobId]],
  threads: [writer(author), host],
  fault: (read) =>
    read(finished) === 0 ? "the writer is blocked" : read(sent) === expected ? undefined : `${read(sent)} were sent`
})

describe("a writer", () => {
  it.each<[string, Model]>([
    ["sends everything to a host that answers", model(jobId, answering(giveReceipt), REPORTS)],
    ["whose job is stopped sends two windows to a host that never answers", model(jobId, stopping, 2 * WINDOW)],
    ["drops nothing of another job's", model(jobIdOf(1), stopping, REPORTS)]
  ])("%s", (_, scenario) => {
    const { fault, trace } = check(scenario)
    expect(fault, trace).toBeUndefined()
  })
})

describe("the checker catches", () => {
  it("a receipt without the bell", () => {
    const silently = answering((controlBlock, workerSlot, weight) =>
      store(controlBlock, L.workerSlotAt(workerSlot) + L.RECEIPTED, weight)
    )
    expect(check(model(jobId, silently, REPORTS)).fault).toBe("the writer is blocked")
  })
})
