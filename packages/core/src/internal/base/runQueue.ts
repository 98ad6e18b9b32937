import { throwUncaught } from "./uncaught.ts"

export interface Runnable {
  advance(): void
}

interface Dispatcher {
  scheduleTask(task: () => void, priority: number): void
}

const STEPS_PER_TURN = 2048

/**
 * Steps that start tasks and resume callers, run in order once admission has finished its transition. A step that leads
 * to more steps does not deepen the stack, and an endless chain of them still lets the event loop turn.
 */
export class RunQueue {
  private steps: Array<Runnable | undefined> = []
  private done: number = 0
  private added: number = 0
  private held: boolean = false
  private readonly dispatcher: Dispatcher

  constructor(dispatcher: Dispatcher) {
    this.dispatcher = dispatcher
  }

  add(step: Runnable): void {
    this.steps[this.added++] = step
  }

  /** Never throws. */
  run(): void {
    if (this.held) return
    this.held = true
    for (let left = STEPS_PER_TURN; left > 0 && this.done < this.added; left--) {
      const step = this.steps[this.done]!
      this.steps[this.done++] = undefined
      try {
        step.advance()
      } catch (error) {
        // A step runs its caller's exit callbacks, and whoever runs the run queue has nothing to do with those.
        throwUncaught(error)
      }
    }
    this.endTurn()
  }

  /** Runs nothing until the code that is running now has finished. */
  hold(): void {
    if (this.held) return
    this.held = true
    // Some fake timers replace `queueMicrotask` too.
    void Promise.resolve().then(this.resume)
  }

  private endTurn(): void {
    if (this.done === this.added) {
      this.done = this.added = 0
      this.held = false
      return
    }
    if (this.done > this.added / 2) {
      this.steps = this.steps.slice(this.done, this.added)
      this.added -= this.done
      this.done = 0
    }
    this.dispatcher.scheduleTask(this.resume, 0)
  }

  private readonly resume = (): void => {
    this.held = false
    this.run()
  }
}
