/** Measures what the simulation charges for each step. All times are in milliseconds. */
import { WorkerPool } from "@heddle/core"
import { NodeWorkerPool } from "@heddle/node"
import { Effect } from "effect"
import { chooseThief } from "../../../core/src/internal/task/stealPolicy.ts"
import { workerSlotAt, WORKER_SLOTS } from "../../../core/src/internal/shm/layout.ts"
import { wantOf } from "../../../core/src/internal/shm/offers.ts"
import { requestSafepoint } from "../../../core/src/internal/shm/safepoint.ts"
import { median } from "../harness.ts"
import tasks from "./probe.ts"

export interface HandOffCosts {
  /** The owner's time to pack a fork, offer it and ring the thief. */
  readonly offerFork: number
  /** From then until the fork begins. */
  readonly start: number
  /** From the fork's end until its joiner goes on. */
  readonly resume: number
}

export interface Costs {
  /** When the other thread is spinning, and when it is asleep. */
  readonly awake: HandOffCosts
  readonly asleep: HandOffCosts
  /** One call of fib, with its share of unstolen forks. */
  readonly call: number
  /** Reading one workerSlot's want, and raising one workerSlot's safepointFlag. */
  readonly look: number
  readonly raise: number
}

/** On a busy machine most rounds do not count, so they are repeated for this long, until a third as many have. */
const PATIENCE_MILLIS = 4000

class Probe extends WorkerPool.Service<Probe>()("Probe", tasks) {}

const handOffCosts = Effect.fnUntraced(function* (rounds: number, pause: number) {
  const probe = yield* Probe
  const figures: Array<number> = []
  for (const end = performance.now() + PATIENCE_MILLIS; figures.length < rounds && performance.now() < end;) {
    figures.push(...(yield* probe.run.handOff({ rounds, pause })))
  }
  if (figures.length === 0) return yield* Effect.die("No fork ran beside its owner. Run this with two idle processors")
  const [offerFork, start, resume] = [0, 1, 2].map((step) =>
    Math.max(0, median(figures.filter((_, at) => at % 3 === step)))
  )
  return { offerFork, start, resume }
})

export const callsOfFib = (n: number): number => 2 * Math.round(((1 + Math.sqrt(5)) / 2) ** (n + 1) / Math.sqrt(5)) - 1

const callCost = Effect.gen(function* () {
  const probe = yield* Probe
  let best = Infinity
  for (let run = 0; run < 5; run++) {
    const began = performance.now()
    yield* probe.run.fib(30)
    best = Math.min(best, performance.now() - began)
  }
  return best / callsOfFib(30)
})

const perSeat = (pass: (words: Int32Array, workerSlots: number) => void): number => {
  const words = new Int32Array(new SharedArrayBuffer(4 * workerSlotAt(WORKER_SLOTS)))
  const [passes, workerSlots] = [2000, 64]
  const timings = Array.from({ length: 9 }, () => {
    const began = performance.now()
    for (let i = 0; i < passes; i++) pass(words, workerSlots)
    return (performance.now() - began) / passes / workerSlots
  })
  return median(timings)
}

export const measureCosts = async (): Promise<Costs> => {
  const handOffs = Effect.gen(function* () {
    yield* handOffCosts(2000, 0.02)
    return { awake: yield* handOffCosts(2000, 0.02), asleep: yield* handOffCosts(300, 2) }
  })
  return {
    ...(await Effect.runPromise(
      Effect.provide(handOffs, NodeWorkerPool.layer(Probe, { size: 2, forceHandoffs: true }))
    )),
    call: await Effect.runPromise(Effect.provide(callCost, NodeWorkerPool.layer(Probe, { size: 1 }))),
    look: perSeat((words, workerSlots) =>
      chooseThief(0, workerSlots, (workerSlot) => wantOf(words, workerSlot, 1) !== 0)
    ),
    raise: perSeat((words, workerSlots) => {
      for (let workerSlot = 0; workerSlot < workerSlots; workerSlot++) requestSafepoint(words, workerSlot)
    })
  }
}
