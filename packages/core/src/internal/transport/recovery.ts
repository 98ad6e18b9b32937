import { compareExchange, exchange, load, store } from "./atomics.ts"
import * as L from "./layout.ts"
import { ABORTED, closeCell, NOTHING, RETURNED, stateOf, stopForking } from "./offers.ts"
import { dismissDozer, leaveRole, ring, wakeUp } from "./sleep.ts"

/** Host only: undoes the traces of a worker that has ended, wherever in the protocol that happened. */
export const vacateSeat = (words: Int32Array, seat: number): void => {
  const seats = words[L.SEATS_USED]
  leaveRole(words, L.SPINNER, seat)
  dismissDozer(words)
  wakeUp(words, seat)
  stopForking(words, seat)
  store(words, L.seatAt(seat) + L.FORKS, 0)

  // After this no offer to it can be made or taken back, so each of its open cells was either on offer or taken.
  const offered = exchange(words, L.seatAt(seat) + L.WANT, NOTHING)
  for (let cell = 0; cell < seats * L.CELLS_PER_SEAT; cell++) {
    const ref = stateOf(words, cell)
    if (ref > 0 && words[L.cellAt(ref) + L.CELL_THIEF] === seat)
      closeCell(words, ref, ref === offered ? RETURNED : ABORTED)
  }

  for (let other = 0; other < seats; other++) {
    if (other === seat) continue
    const want = load(words, L.seatAt(other) + L.WANT)
    if (want > 0 && L.ownerOf(want) === seat) compareExchange(words, L.seatAt(other) + L.WANT, want, NOTHING)
    // It may have died after choosing a sleeper to wake and before ringing.
    ring(words, other)
  }
}
