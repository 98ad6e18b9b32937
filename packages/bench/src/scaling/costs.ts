/** Measures what the simulation charges for each step. All times are in milliseconds. */
import { WorkerPool } from "@heddle/core"
import { NodeWorkerPool } from "@heddle/node"
import { Effect } from "effect"
import { setImmediate } from "node:timers/promises"
import { load, store } from "../../../core/src/internal/shm/atomics.ts"
import { median } from "../harness.ts"
import { drain, openInbox, sendTo } from "./peers.ts"
import tasks from "./probe.ts"
import { callsOfFib } from "./shapes.ts"

export interface HandOffCosts {
  /** The owner's time to pack a fork, offer it and unpark the thief. */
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
  /** One atomic operation on a word that no other thread wants, and one reading of the clock. */
  readonly atomic: number
  readonly clock: number
  /** Sending and receiving a batch of forks, or of their values, that does not fit in a steal slot. */
  readonly message: number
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

/** Its timings are short, so that few of them include a wait for the processor. */
const costOf = async (repeats: number, step: () => unknown): Promise<number> => {
  const timings: Array<number> = []
  while (timings.length < 501) {
    const began = performance.now()
    for (let i = 0; i < repeats; i++) step()
    timings.push((performance.now() - began) / repeats)
    // A closed BroadcastChannel slows every later message until the event loop has had a turn.
    await setImmediate()
  }
  return median(timings)
}

const atomicCost = async (): Promise<number> => {
  const words = new Int32Array(new SharedArrayBuffer(8))
  return (await costOf(2000, () => store(words, 0, load(words, 1)))) / 2
}

const messageCost = async (): Promise<number> => {
  const inbox = openInbox("costs", 0)
  const message = { forkId: 1, packet: { bytes: new Uint8Array(1024), attached: undefined } }
  const cost = await costOf(4, () => {
    sendTo("costs", 0, message)
    drain(inbox, () => {})
  })
  inbox.close()
  return cost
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
    atomic: await atomicCost(),
    clock: await costOf(2000, () => performance.now()),
    message: await messageCost()
  }
}
