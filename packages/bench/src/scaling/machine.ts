/** A discrete-event scheduler for simulated threads, each on a processor of its own. */

/** A thread yields milliseconds to spend, or a routine to call, or `SLEEP` to wait until it is resumed. */
export type Routine = Generator<number | Routine, void, void>
export const SLEEP = Infinity

export interface Thread {
  readonly stack: Array<Routine>
  due: number
}

export class Machine {
  now: number = 0
  /** A binary heap by `due`. */
  private readonly ready: Array<Thread> = []

  resume(thread: Thread, after: number): void {
    const { ready } = this
    thread.due = this.now + after
    let at = ready.length
    for (; at > 0 && ready[(at - 1) >> 1].due > thread.due; at = (at - 1) >> 1) ready[at] = ready[(at - 1) >> 1]
    ready[at] = thread
  }

  /** Runs until `main` has ended. */
  run(main: Thread): void {
    while (main.stack.length > 0) {
      if (this.ready.length === 0) throw new Error("Every simulated thread is asleep")
      const thread = this.earliest()
      this.now = thread.due
      this.advance(thread)
    }
  }

  private advance(thread: Thread): void {
    const { stack } = thread
    while (stack.length > 0) {
      const { done, value } = stack[stack.length - 1].next()
      if (done) stack.pop()
      else if (typeof value !== "number") stack.push(value)
      else return value === SLEEP ? undefined : this.resume(thread, value)
    }
  }

  private earliest(): Thread {
    const { ready } = this
    const first = ready[0]
    const last = ready.pop()!
    let at = 0
    for (let child = 1; child < ready.length; at = child, child = 2 * at + 1) {
      if (child + 1 < ready.length && ready[child + 1].due < ready[child].due) child++
      if (ready[child].due >= last.due) break
      ready[at] = ready[child]
    }
    if (ready.length > 0) ready[at] = last
    return first
  }
}
