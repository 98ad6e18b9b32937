/** The fast path of synchronous fork/join. An unstolen fork is two array writes, and its join is a plain call. */
import type { Ids } from "./ids.ts"

export type Compute = (payload: any, cx: Frames) => unknown

/** The `cx` of `ForkJoin.task`. */
export interface Frames {
  fork(payload: unknown): number
  join(id: number): unknown
  compute(payload: unknown): unknown
  checkpoint(): void
  fail(error: unknown): never
  progress(amount: number, total?: number): void
}

/** What the fast path needs of a deque. Its methods are the slow path. */
export interface Stack extends Pick<Frames, "checkpoint" | "fail" | "progress"> {
  readonly ids: Ids
  payloads: Array<unknown>
  top: number
  lastId: number
  forkSlowly(): void
  joinSlowly(id: number): unknown
  discardAbove(base: number): void
  crash(thrown: unknown): Error
}

// Copied for each task by `specialize`, and so written with methods only and no outside names. V8 inlines by the size
// of the bytecode, so every expression spared here makes a recursion faster.
export function makeFrames(deque: Stack, compute: Compute, safepointFlag: Int32Array): Frames {
  const ids = deque.ids.near
  // Made here, so that a task with integer payloads keeps an array of integers whatever other tasks have.
  const payloads: Array<unknown> = (deque.payloads = [0])
  const cx: Frames = {
    fork(payload) {
      const self = deque
      const top = self.top
      const id = (ids[top] = self.lastId = (self.lastId + 2) | 0)
      payloads[top] = payload
      self.top = (top + 1) | 0
      // A plain read halves the cost of a fork. The calls between forks keep V8 from hoisting it for long.
      if (safepointFlag[0] || top >= ids.length) self.forkSlowly()
      return id
    },
    join(id) {
      const self = deque
      const top = (self.top - 1) | 0
      if (ids[top] !== id || safepointFlag[0]) return self.joinSlowly(id)
      self.top = top
      let value
      try {
        value = compute(payloads[top], cx)
      } catch (thrown) {
        throw self.crash(thrown)
      }
      if (self.top > top) self.discardAbove(top)
      return value
    },
    compute(payload) {
      const base = deque.top
      const value = compute(payload, cx)
      if (deque.top > base) deque.discardAbove(base)
      return value
    },
    checkpoint() {
      deque.checkpoint()
    },
    fail(error) {
      return deque.fail(error)
    },
    progress(amount, total) {
      deque.progress(amount, total)
    }
  }
  return cx
}
