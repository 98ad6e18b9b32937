/** Keeps a number of calls in flight for a time, from async functions or from fibers, and checks every result. */
import * as Effect from "effect/Effect"
import { check, rated, type Sample } from "./sample.ts"

export interface Load {
  readonly inFlight: number
  readonly payload: (i: number) => any
  readonly isRight: (result: any, payload: any) => boolean
}

/** `next` gives the number of each call, and -1 once there are to be no more. */
export interface Tickets {
  readonly next: () => number
  readonly issued: () => number
}

const ROUND_MILLIS = 250

export const ticketsUpTo = (calls: number): Tickets => {
  let issued = 0
  return { next: () => (issued < calls ? issued++ : -1), issued: () => issued }
}

/** It reads the clock less often as calls get faster. */
const ticketsFor = (millis: number): Tickets => {
  const end = performance.now() + millis
  let issued = 0
  let nextLook = 0
  return {
    next: () => {
      if (issued >= nextLook) {
        if (performance.now() >= end) return -1
        nextLook = issued + (issued >> 6)
      }
      return issued++
    },
    issued: () => issued
  }
}

export const drivePromises = (
  { inFlight, isRight, payload }: Load,
  call: (payload: any) => Promise<unknown>
): Promise<Sample> =>
  rated(async () => {
    const tickets = ticketsFor(ROUND_MILLIS)
    const caller = async (): Promise<void> => {
      for (let i = tickets.next(); i >= 0; i = tickets.next()) {
        const sent = payload(i)
        check(isRight(await call(sent), sent), "a call")
      }
    }
    await Promise.all(Array.from({ length: inFlight }, caller))
    return tickets.issued()
  })

export const driveEffects = (
  { inFlight, isRight, payload }: Load,
  call: (payload: any) => Effect.Effect<unknown, unknown>,
  tickets: Tickets = ticketsFor(ROUND_MILLIS)
): Promise<Sample> =>
  rated(async () => {
    const caller = Effect.gen(function* () {
      for (let i = tickets.next(); i >= 0; i = tickets.next()) {
        const sent = payload(i)
        check(isRight(yield* call(sent), sent), "a call")
      }
    })
    await Effect.runPromise(Effect.all(new Array<typeof caller>(inFlight).fill(caller), { concurrency: "unbounded" }))
    return tickets.issued()
  })

export const numbers = (inFlight: number): Load => ({
  inFlight,
  payload: (i) => i,
  isRight: (result, sent) => result === sent + 1
})
