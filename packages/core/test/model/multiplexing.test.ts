import { afterEach, describe, expect, it, vi } from "vitest"
import { publish } from "../../src/internal/shm/lanes.ts"
import * as L from "../../src/internal/shm/layout.ts"
import * as Multiplexing from "../../src/internal/shm/multiplexing.ts"
import { startDeciding } from "../../src/internal/shm/offers.ts"
import * as Parking from "../../src/internal/shm/parking.ts"
import { MultiplexLoop } from "../../src/internal/worker/multiplexLoop.ts"
import { check, type Model } from "./checker.ts"
import { choose, count, forever, forget, ghost, listening, until, words } from "./thread.ts"
import { boardFor, jobIdOf, loosen, ready } from "./worker.ts"

vi.mock("../../src/internal/shm/atomics.ts", () => import("./thread.ts"))

interface Scenario {
  readonly workers: number
  readonly jobs: number
  /** What the first worker's first job may do, at any moment after it has begun to wait. Otherwise it waits for good. */
  readonly resumes?: "blocks" | "ends" | "computes"
  /** The first worker's pacer holds it back once it has a job. */
  readonly paced?: "briefly" | "for good"
  readonly preemptions?: number
}

const LANE = 1
const LIMIT = 2
const [started, taken] = [0, 1].map(() => [ghost(), ghost(), ghost()])
const [blocked, ended, replied] = [ghost(), ghost(), ghost()]
const ignore = (): void => {}

/** The shipped `MultiplexLoop` over an event loop. Every job suspends at once. */
const worker =
  (workerSlot: number, { paced, resumes }: Partial<Scenario>) =>
  (): void => {
    const deferred: Array<() => void> = []
    let mayResume = resumes !== undefined
    const defer = (task: () => void): number => deferred.push(task)
    let isPaced = paced !== undefined
    const pacer = { delayAt: () => (isPaced ? 1 : 0), onBegin: ignore }
    const hooks = { onResume: ignore, onComputed: ignore, onWake: ignore, holdReplies: ignore }
    const multiplexer = { waiting: new Map(), limit: LIMIT, pacer, ...hooks }
    if (isPaced)
      vi.spyOn(Parking, "setAlarm").mockImplementation((_words, _workerSlot, _millis, ring) => {
        if (paced === "briefly") defer(() => ((isPaced = false), ring()))
      })
    const context: any = {
      words,
      workerSlot,
      lane: L.SHARED_LANES + workerSlot,
      multiplexer,
      now: () => 0,
      guest: { defer, deferUnowned: defer, onMessage: () => {} },
      stealSlots: { dropStale: () => {} },
      reporter: { send: () => count(ready[workerSlot]) },
      effects: { hasFinalizers: () => false },
      routeOf: () => ({ isTiny: false })
    }
    const runner = {
      time: 0,
      begin: (jobId: number) => {
        count(started[L.jobSlotOf(jobId)])
        count(taken[workerSlot])
        multiplexer.waiting.set(jobId, undefined)
      }
    }
    const init = { shared: true, workerSlot, lane: context.lane, replay: [] }
    const loop: any = new MultiplexLoop(context, init as any, runner as any, { isBehind: false } as any, () => {})
    loosen(loop.idler, {})
    const resume = (): void => {
      mayResume = false
      multiplexer.onResume()
      if (resumes === "blocks") return (count(blocked), forget(() => "blocked"), forever())
      multiplexer.waiting.delete(multiplexer.waiting.keys().next().value)
      if (multiplexer.waiting.size === 0) startDeciding(words, workerSlot)
      else if (resumes === "computes") multiplexer.onComputed()
      count(ended)
      context.onFree()
    }

    loop.start()
    for (;;) {
      const { at, expected, resume: onUnpark } = listening
      const { alarmAt, hasVacancy, state, unreported, wasActive } = loop
      const pace = [alarmAt, hasVacancy, isPaced]
      forget(() => [
        state,
        wasActive,
        unreported,
        deferred.length,
        multiplexer.waiting.size,
        mayResume,
        expected,
        ...pace
      ])
      const canResume = mayResume && multiplexer.waiting.size > 0
      if (deferred.length === 0) until((read) => read(at) !== expected || (canResume && read(replied) > 0))
      if (canResume && choose(2) === 1) resume()
      else if (deferred.length > 0) deferred.shift()!()
      else {
        until((read) => read(at) !== expected)
        onUnpark()
      }
    }
  }

const model = (scenario: Scenario): Model => {
  const { jobs, paced, preemptions, workers } = scenario
  const workerSlots = Array.from({ length: workers }, (_, workerSlot) => workerSlot)
  const host = (): void => {
    until((read) => workerSlots.every((workerSlot) => read(ready[workerSlot]) > 0))
    count(replied)
    for (let job = 0; job < jobs; job++) {
      publish(words, LANE, jobIdOf(job))
      Parking.wakeOne(words, false)
      forget(() => job)
    }
  }
  return {
    memory: boardFor(workers),
    threads: [...workerSlots.map((workerSlot) => worker(workerSlot, workerSlot === 0 ? scenario : {})), host],
    preemptions,
    fault: (read) => {
      const held = workerSlots.map((slot) => read(taken[slot]) - (slot === 0 ? read(ended) : 0))
      const isFirstShut = read(blocked) > 0 || (paced === "for good" && held[0] > 0)
      const hasRoom = held.some((count, slot) => count < LIMIT && !(slot === 0 && isFirstShut))
      const starts = started.slice(0, jobs).map(read)
      if (starts.some((count) => count > 1) || held.some((count) => count > LIMIT)) return "too much was taken"
      if (starts.includes(0) && hasRoom) return "a job is queued while a worker has room"
      const hasNoneTaken = workerSlots.some((slot) => read(taken[slot]) === 0)
      return hasNoneTaken && held.includes(LIMIT) ? "an idle worker was passed over" : undefined
    }
  }
}

afterEach(() => void vi.restoreAllMocks())

describe("a job goes to an idle worker first, and waits only while no worker has room", () => {
  it.each<[string, Scenario]>([
    ["one worker, and a job too many", { workers: 1, jobs: 3 }],
    ["one worker, whose job ends", { workers: 1, jobs: 3, resumes: "ends" }],
    ["2 workers and 2 jobs", { workers: 2, jobs: 2 }],
    ["2 workers and 3 jobs", { workers: 2, jobs: 3, preemptions: 2 }],
    ["a job that goes on, and blocks its worker", { workers: 2, jobs: 3, resumes: "blocks", preemptions: 2 }],
    ["a job that ends", { workers: 2, jobs: 3, resumes: "ends", preemptions: 2 }],
    ["a job that computes and ends beside another", { workers: 2, jobs: 3, resumes: "computes", preemptions: 2 }],
    ["one worker, whose job computes and ends", { workers: 1, jobs: 3, resumes: "computes" }],
    ["one worker, which is paced", { workers: 1, jobs: 3, paced: "briefly" }],
    ["a worker that is paced for good", { workers: 2, jobs: 3, paced: "for good", preemptions: 2 }],
    ["3 workers", { workers: 3, jobs: 3, preemptions: 1 }]
  ])("%s", (_, scenario) => {
    const { fault, trace } = check(model(scenario))
    expect(fault, trace).toBeUndefined()
  })
})

describe("the checker catches", () => {
  it("a worker that does not look for an idle one", () => {
    vi.spyOn(Multiplexing, "findIdleWorker").mockReturnValue(-1)
    expect(check(model({ workers: 2, jobs: 2 })).fault).toBe("an idle worker was passed over")
  })

  it("a worker that stays parked while its job blocks it", () => {
    vi.spyOn(Parking, "cancelPark").mockImplementation(() => {})
    const { fault } = check(model({ workers: 2, jobs: 3, resumes: "blocks", preemptions: 2 }))
    expect(fault).toBe("a job is queued while a worker has room")
  })
})
