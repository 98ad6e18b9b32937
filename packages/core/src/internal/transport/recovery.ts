import { compareExchange, exchange, load, store } from "./atomics.ts"
import * as L from "./layout.ts"
import { ABORTED, closeCell, DECLINED, NOTHING, stateOf, stopForking } from "./offers.ts"
import { dismissDozer, leaveRole, ring, wakeUp } from "./sleep.ts"

/**
 * Host only: undoes the traces of a worker that has ended, wherever in the protocol that happened. The caller must also
 * wake its poller, because the worker may have cleared `HOST_ASLEEP` and died before sending its message.
 */
export const vacateSeat = (words: Int32Array, seat: number): void => {
  const seats = words[L.SEATS_USED]
  leaveRole(words, L.SPINNER, seat)
  dismissDozer(words)
  wakeUp(words, seat)
  stopForking(words, seat)
  store(words, L.seatAt(seat) + L.FORKS, 0)
  words[L.seatAt(seat) + L.TENANCY] = (words[L.seatAt(seat) + L.TENANCY] + 1) % (L.SLOTS - 1)

  // After this no offer to it can be made or taken back. An owner that has opened a cell and not yet offered it will fail
  // to, and ignores the cell's state; each other open cell was either on offer or taken.
  const offered = exchange(words, L.seatAt(seat) + L.WANT, NOTHING)
  for (let cell = 0; cell < seats * L.CELLS_PER_SEAT; cell++) {
    const ref = stateOf(words, cell)
    if (ref > 0 && words[L.cellAt(ref) + L.CELL_THIEF] === seat)
      closeCell(words, ref, ref === offered ? DECLINED : ABORTED)
  }

  for (let other = 0; other < seats; other++) {
    if (other === seat) continue
    const want = load(words, L.seatAt(other) + L.WANT)
    if (want > 0 && L.ownerOf(want) === seat) compareExchange(words, L.seatAt(other) + L.WANT, want, NOTHING)
    const reserved = load(words, L.seatAt(other) + L.RESERVED)
    if (L.ownerOf(reserved) === seat) compareExchange(words, L.seatAt(other) + L.RESERVED, reserved, 0)
    // It may have died after choosing a sleeper to wake and before ringing.
    ring(words, other)
  }
}
