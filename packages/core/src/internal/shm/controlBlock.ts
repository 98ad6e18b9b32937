import { Memory, type WireRuntime } from "../wire/format.ts"
import { store } from "./atomics.ts"
import * as L from "./layout.ts"

export { MAX_WORKERS, SHARED_LANES, WORKER_SLOTS } from "./layout.ts"

/** The buffer that a pool's host and workers share. */
export type ControlBlock = Memory

export const makeControlBlock = (runtime: WireRuntime): ControlBlock => {
  const block = new Memory(runtime, new SharedArrayBuffer(L.CONTROL_BLOCK_BYTES))
  block.words[L.HOST_PARKED] = L.ALWAYS_WAKE
  for (let lane = 0; lane < L.SHARED_LANES; lane++) {
    block.words[L.laneHead(lane)] = block.words[L.laneTail(lane)] = L.COUNTER_ORIGIN
  }
  return block
}

/** A worker process has one of its own, with no arena, which it shares only with its helper thread. */
export const makeLocalBuffer = (): SharedArrayBuffer => {
  const buffer = new SharedArrayBuffer(L.ARENA_OFFSET)
  new Int32Array(buffer)[L.NEXT_TURN] = L.COUNTER_ORIGIN
  return buffer
}

export const ALWAYS_WAKE: number = L.ALWAYS_WAKE

/** From now on a result must wake the host if fewer jobs than `wakeBelow` are queued. It must then look once more. */
export const parkHost = (words: Int32Array, wakeBelow: number): void =>
  // Pairs with the load in `Outbox.send`: either that sees this, or the host's next look sees its mail.
  void store(words, L.HOST_PARKED, wakeBelow)

export const unparkHost = (words: Int32Array): void => void store(words, L.HOST_PARKED, 0)
