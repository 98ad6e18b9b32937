/** Time, chance and the host's event loop, all of which follow from a seed. */

/** Something beside the host's event loop that takes steps: a worker, or a channel to or from one. */
export interface Actor {
  /** It has a thread of its own, and so can move in the middle of the host's code. */
  readonly isParallel: boolean
  canStep(): boolean
  step(): void
}

/** Reading the clock moves it, so that a loop that polls comes to an end. */
const READING_MILLIS = 0.004

export class World {
  time: number = 1000
  readonly actors: Set<Actor> = new Set()
  /** The parallel actor that is taking a step, if any. */
  current: Actor | undefined = undefined
  /** Set while actors are asked whether they can step, for which they may read shared words. */
  isChoosing: boolean = false
  readonly faults: Array<string> = []
  readonly note: (event: string) => void
  private state: number
  private readonly timers: Array<{ readonly at: number; readonly task: () => void }> = []
  private readonly turns: Array<() => void> = []

  constructor(seed: number, note: (event: string) => void) {
    this.state = Math.imul(seed + 1, 0x9e3779b1)
    this.note = note
    this.actors.add({ isParallel: false, canStep: () => this.turns.length > 0, step: () => this.turns.shift()!() })
    this.actors.add({
      isParallel: false,
      canStep: () => this.timers.length > 0 && this.timers[0].at <= this.time,
      step: () => this.timers.shift()!.task()
    })
  }

  readonly below = (limit: number): number => {
    let bits = (this.state = (this.state + 0x6d2b79f5) | 0)
    bits = Math.imul(bits ^ (bits >>> 15), bits | 1)
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61)
    return ((bits ^ (bits >>> 14)) >>> 0) % limit
  }

  readonly oneIn = (odds: number): boolean => this.below(odds) === 0

  readonly pick = <A>(...choices: ReadonlyArray<A>): A => choices[this.below(choices.length)]

  /** Notes a fault rather than throw, because the host catches what its callbacks throw. */
  readonly check = (holds: boolean, fault: string): void => void (holds || this.faults.push(fault))

  readonly now = (): number => (this.time += READING_MILLIS)

  readonly defer = (task: () => void): void => void this.turns.push(task)

  readonly timer = (millis: number, task: () => void): (() => void) => {
    const { timers } = this
    const timer = { at: this.time + millis, task }
    timers.splice(timers.findLastIndex(({ at }) => at <= timer.at) + 1, 0, timer)
    return () => void (timers.includes(timer) && timers.splice(timers.indexOf(timer), 1))
  }

  /** Lets workers move, in the middle of whatever the host is doing. */
  preempt(): void {
    do this.stepOneOf([...this.actors].filter((actor) => actor.isParallel))
    while (!this.oneIn(3))
  }

  /** Returns false if `done` does not hold within `millis`. Time leaps only when nothing can move. Throws a fault. */
  async run(millis: number, done: () => boolean = () => false): Promise<boolean> {
    const end = this.time + millis
    while (!done() && this.time < end) {
      if (this.stepOneOf([...this.actors])) this.time += this.oneIn(50) ? 3 : 0.001
      else this.time = Math.max(this.time, Math.min(end, this.timers[0]?.at ?? end))
      // The run queue resumes in a microtask.
      await undefined
      if (this.faults.length > 0) throw new Error(this.faults[0])
    }
    return done()
  }

  private stepOneOf(actors: ReadonlyArray<Actor>): boolean {
    this.isChoosing = true
    const ready = actors.filter((actor) => actor.canStep())
    this.isChoosing = false
    if (ready.length === 0) return false
    const actor = this.pick(...ready)
    if (actor.isParallel) this.current = actor
    actor.step()
    this.current = undefined
    return true
  }
}
