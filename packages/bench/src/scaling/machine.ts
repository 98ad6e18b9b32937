/**
 * Virtual time for code that blocks. Each simulated processor is a real thread, but only the one that holds the baton
 * runs, and it passes that to whichever is due first. So a run is deterministic. All times are in milliseconds.
 */

/** How a thread waits for a word: a write ends a spin, and only a `notify` ends a sleep. */
export const SPINNING = 1
export const ASLEEP = 2
type Wait = typeof SPINNING | typeof ASLEEP

/** What the threads share. The host has the last place, and gets the baton when no other thread is due. */
export interface Machine {
  readonly batons: Int32Array
  readonly due: Float64Array
  /** For each thread: its `Wait` or 0, the word that it waits for, and how long it then takes to go on. */
  readonly waits: Int32Array
  readonly watched: Int32Array
  readonly latencies: Float64Array
  /** The useful work that each thread has done. */
  readonly worked: Float64Array
}

const GO = 1
const HALT = 2

export const makeMachine = (size: number): Machine => {
  const ints = (length: number): Int32Array => new Int32Array(new SharedArrayBuffer(4 * length))
  const floats = (): Float64Array => new Float64Array(new SharedArrayBuffer(8 * size))
  const [waits, watched] = [ints(size), ints(size)]
  return { batons: ints(size + 1), due: floats(), waits, watched, latencies: floats(), worked: floats() }
}

const earliest = ({ due }: Machine): number => {
  let first = due.length
  for (let thread = 0, time = Infinity; thread < due.length; thread++)
    if (due[thread] < time) time = due[(first = thread)]
  return first
}

const signal = ({ batons }: Machine, thread: number, value: number): void => {
  Atomics.store(batons, thread, value)
  Atomics.notify(batons, thread)
}

/** Ends each such wait for the word `at`, as of `time`. Returns when the first of them goes on, or `Infinity`. */
export const wake = ({ due, latencies, waits, watched }: Machine, wait: Wait, at: number, time: number): number => {
  let first = Infinity
  for (let thread = 0; thread < due.length; thread++) {
    if (watched[thread] !== at || waits[thread] !== wait) continue
    waits[thread] = 0
    due[thread] = time + latencies[thread]
    first = Math.min(first, due[thread])
  }
  return first
}

/** Host only. Runs until every thread waits with no timeout. */
export const runUntilQuiet = async (machine: Machine): Promise<void> => {
  const host = machine.due.length
  signal(machine, earliest(machine), GO)
  while (Atomics.exchange(machine.batons, host, 0) === 0) await Atomics.waitAsync(machine.batons, host, 0).value
}

/** Host only, while the machine is quiet. */
export const halt = (machine: Machine): void => machine.due.forEach((_, thread) => signal(machine, thread, HALT))

/** One thread's clock, and its turns with the baton. */
export class Processor {
  time: number = 0
  halted: boolean = false
  /** When the next other thread is due. */
  private horizon: number = 0
  private readonly machine: Machine
  private readonly thread: number

  /** Blocks until the thread's first turn. */
  constructor(machine: Machine, thread: number) {
    this.machine = machine
    this.thread = thread
    this.awaitBaton()
  }

  work(millis: number): void {
    this.time += millis
    this.machine.worked[this.thread] += millis
  }

  /** Lets the others catch up, if this thread is more than `lead` ahead of one. */
  keepWithin(lead: number): void {
    if (this.time > this.horizon + lead) this.passBaton(this.time)
  }

  /** Returns false if the time ran out. */
  wait(wait: Wait, at: number, millis: number, latency: number): boolean {
    const { machine, thread } = this
    machine.waits[thread] = wait
    machine.watched[thread] = at
    machine.latencies[thread] = latency
    this.passBaton(this.time + millis)
    const woken = machine.waits[thread] === 0
    machine.waits[thread] = 0
    return woken
  }

  /** Returns whether any thread was waiting. */
  wake(wait: Wait, at: number, delay: number): boolean {
    const due = wake(this.machine, wait, at, this.time + delay)
    this.horizon = Math.min(this.horizon, due)
    return due !== Infinity
  }

  private passBaton(due: number): void {
    this.machine.due[this.thread] = due
    signal(this.machine, earliest(this.machine), GO)
    this.awaitBaton()
  }

  private awaitBaton(): void {
    const { machine, thread } = this
    const { batons, due } = machine
    while (Atomics.load(batons, thread) === 0) Atomics.wait(batons, thread, 0)
    this.halted = Atomics.exchange(batons, thread, 0) === HALT
    if (this.halted) return
    this.time = Math.max(this.time, due[thread])
    due[thread] = Infinity
    this.horizon = due[earliest(machine)] ?? Infinity
  }
}
