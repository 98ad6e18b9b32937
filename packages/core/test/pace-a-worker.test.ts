import { describe, expect, it } from "@effect/vitest"
import { Pacer } from "../src/internal/worker/pacer.ts"

const [render, poll]: Array<any> = [{}, {}]

/** A worker on a virtual clock. */
const makeWorker = () => {
  let [time, lastId] = [0, 0]
  const pacer = new Pacer(() => time)
  const begin = (route: any): number => (pacer.onBegin(++lastId, route, time), lastId)
  /** The job computes for each of `bursts`, after a wait of `gap`. */
  const finish = (id: number, bursts: Array<number>, gap = 20): void => {
    for (const millis of bursts) {
      time += gap
      pacer.onSwitch(id)
      time += millis
      pacer.onSwitch(0)
    }
    pacer.onEnd(id)
  }
  /** How many jobs it takes in `millis`, if none of them goes on. */
  const takenIn = (millis: number, route: any): number => {
    const end = time + millis
    let taken = 0
    while (taken < 1024 && time <= end) {
      const delay = taken === 0 ? 0 : pacer.delayAt(time)
      time += delay
      if (delay > 0) continue
      begin(route)
      taken++
    }
    return taken
  }
  return { begin, finish, takenIn, wait: (millis: number) => (time += millis), delay: () => pacer.delayAt(time) }
}

describe("a worker", () => {
  it.each([
    { bursts: [50], waiting: 1, taken: 1 },
    { bursts: [50], waiting: 20, taken: 2 },
    { bursts: [50], waiting: 500, taken: 12 },
    { bursts: [5], waiting: 150, taken: 33 },
    { bursts: [0], waiting: 0, taken: 1024 },
    { bursts: [10, 50, 10], waiting: 500, taken: 12 },
    { bursts: [25, 25], gap: 0.1, waiting: 500, taken: 12 },
    { bursts: [60_000], waiting: 3000, taken: 5 }
  ])("takes $taken jobs in a wait of $waiting ms, if they compute for $bursts", ({ bursts, gap, taken, waiting }) => {
    const worker = makeWorker()
    const id = worker.begin(render)
    worker.wait(waiting)
    worker.finish(id, bursts, gap)
    expect(worker.takenIn(waiting, render)).toBe(taken)
  })

  it("forgets what a task computed once its jobs have left the thread idle for much longer than they used to", () => {
    const worker = makeWorker()
    worker.finish(worker.begin(render), [300])
    expect(worker.takenIn(40, render)).toBe(2)
    expect(worker.takenIn(150, render)).toBeGreaterThan(32)
  })

  it("takes few jobs of an unknown task during a short wait, and all during a long one", () => {
    expect(makeWorker().takenIn(20, render)).toBe(2)
    expect(makeWorker().takenIn(250, render)).toBe(1024)
  })

  it("takes no more of a task that proves to compute, until it has caught up with those that it took on a guess", () => {
    const worker = makeWorker()
    const [first] = Array.from({ length: 32 }, () => worker.begin(render))
    worker.finish(first, [50], 300)
    worker.finish(first + 1, [50], 0)
    // 30 jobs are left, and one that is taken 300 ms before they end is ready in time.
    for (let id = first + 2; id < first + 24; id++) {
      expect(worker.delay()).toBeGreaterThan(0)
      worker.finish(id, [50], 0)
    }
    for (let id = first + 24; id < first + 26; id++) worker.finish(id, [50], 0)
    expect(worker.delay()).toBe(0)
  })

  it("does not hold back a task that only waits for what another one computes", () => {
    const worker = makeWorker()
    worker.finish(worker.begin(render), [50])
    worker.finish(worker.begin(poll), [0])
    expect(worker.takenIn(0, poll)).toBe(1024)
  })

  it("has back the time of a job that ends without computing", () => {
    const worker = makeWorker()
    worker.finish(worker.begin(render), [500], 1000)
    const [cancelled] = [worker.begin(render), worker.begin(render)]
    expect(worker.delay()).toBe(495)
    worker.finish(cancelled, [0])
    expect(worker.delay()).toBe(0)
  })
})
