/** When a closing pool asks a worker whether its cancelled jobs can still end. `worker/stranded.ts` answers. */
import type { Host } from "../base/platform.ts"
import type { Worker } from "./worker.ts"

/** Most tasks have stopped by then, and are spared a garbage collection. */
const FIRST_MILLIS = 20
/** A task may first wait for something real. The pause doubles, because each answer costs a collection. */
const PAUSE_MILLIS = 100

export class StrandedSearch {
  private readonly host: Host
  /** `at` is infinite while an answer is awaited. A worker that cannot collect its garbage never gives one. */
  private readonly questions: WeakMap<Worker, { at: number; pause: number }> = new WeakMap()

  constructor(host: Host) {
    this.host = host
  }

  /** Asks, if it is time to. The worker's jobs have `millisLeft` before the pool ends them anyway. */
  ask(worker: Worker, millisLeft: number): void {
    const now = this.host.now()
    const next = this.questions.get(worker) ?? { at: now + FIRST_MILLIS, pause: PAUSE_MILLIS }
    this.questions.set(worker, next)
    if (now < next.at) return
    next.at = Infinity
    worker.send({ type: "FindStranded", deadline: now + millisLeft })
  }

  onAnswer(worker: Worker): void {
    const { pause } = this.questions.get(worker)!
    this.questions.set(worker, { at: this.host.now() + pause, pause: 2 * pause })
  }
}
