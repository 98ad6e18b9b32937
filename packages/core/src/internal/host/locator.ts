/** Finds where a worker is shortly before it is ended, so that the warning can say so and the kill need not wait. */
import type { JobId } from "../base/ids.ts"
import type { Host, Stack } from "../base/platform.ts"
import { showFrame } from "../lifecycle/dump.ts"
import { NO_ANSWER, readStack } from "./probing.ts"
import type { Worker } from "./worker.ts"

/** A worker is asked this long before it is due to be ended. */
export const LEAD_MILLIS = 100
/** With less notice than this, its end waits for the answer until this long after the question. */
const WAIT_MILLIS = 20
/** An older answer may no longer be true. */
const FRESH_MILLIS = 2 * LEAD_MILLIS
const FRAMES = 3

interface Question {
  readonly job: JobId
  readonly askedAt: number
  readonly isSecond: boolean
  /** The answer to the first, which stands until this one has its own. */
  readonly earlier: Stack | string | undefined
  answer?: Stack | string
}

/** What is known of where a worker was. */
export interface Whereabouts {
  /** A `"silent"` worker did not answer, and a `"stranded"` one waited for what could never come. */
  readonly kind: "computing" | "waiting" | "stranded" | "silent" | "unknown"
  /** For the warning, with a space before it. It may be empty. */
  readonly sentence: string
}

export const UNKNOWN: Whereabouts = { kind: "unknown", sentence: "" }

export const STRANDED: Whereabouts = {
  kind: "stranded",
  sentence:
    " It was waiting for a promise or a callback that nothing can settle, so the closing pool did not wait for it."
}

export class Locator {
  private readonly host: Host
  private readonly questions: WeakMap<Worker, Question> = new WeakMap()

  constructor(host: Host) {
    this.host = host
  }

  /** Asks, unless it just has. Returns whether the worker may be ended now. */
  ask(worker: Worker): boolean {
    if (worker.openProbe === undefined) return true
    const { job } = worker
    const now = this.host.now()
    const last = this.questions.get(worker)
    const isRecent = last?.job === job && now - last.askedAt < FRESH_MILLIS
    if (isRecent) return last.answer !== undefined || last.isSecond || now - last.askedAt >= WAIT_MILLIS
    // However slow the host's ticks are, a worker's end is put off only once.
    const isSecond = last?.job === job
    const question: Question = { job, askedAt: now, isSecond, earlier: isSecond ? last.answer : undefined }
    this.questions.set(worker, question)
    void readStack(this.host, worker, FRESH_MILLIS).then((answer) => (question.answer = answer))
    return isSecond
  }

  /** It has turned out not to be stuck. */
  forget(worker: Worker): void {
    this.questions.delete(worker)
  }

  describe(worker: Worker): Whereabouts {
    const question = this.questions.get(worker)
    if (question === undefined) return UNKNOWN
    const answer = question.answer ?? question.earlier ?? NO_ANSWER
    if (typeof answer === "string")
      return { kind: answer === NO_ANSWER ? "silent" : "unknown", sentence: ` Where it was is not known: ${answer}.` }
    if (answer.frames.length === 0) return { kind: "waiting", sentence: " It was waiting, not computing." }
    const frames = answer.frames.slice(0, FRAMES).map(showFrame)
    return { kind: "computing", sentence: ` It was in ${frames.join(", called from ")}.` }
  }
}
