import { HIGH, LANES, LOW, NORMAL, Rota } from "./priority.ts"
import { Line } from "../line.ts"
import type { Ticket } from "./ticket.ts"

/** The accepted tasks that have no worker yet: one line for each priority. */
export class Queue {
  size: number = 0
  readonly lanes: ReadonlyArray<Line<Ticket>> = Array.from({ length: LANES }, () => new Line())
  private readonly rota: Rota = new Rota(LANES)

  push(ticket: Ticket): void {
    this.lanes[ticket.lane].push(ticket)
    this.size++
  }

  remove(ticket: Ticket): void {
    this.lanes[ticket.lane].remove(ticket)
    this.size--
  }

  /** The ticket whose turn it is. The queue is not empty. */
  pick(): Ticket {
    const lanes = this.lanes
    const occupied =
      (lanes[HIGH].size > 0 ? 1 << HIGH : 0) |
      (lanes[NORMAL].size > 0 ? 1 << NORMAL : 0) |
      (lanes[LOW].size > 0 ? 1 << LOW : 0)
    return lanes[this.rota.pick(occupied)].first!
  }

  /** Withdraws the oldest task of the lowest priority that has not started. It stays in the queue. */
  withdrawOldest(): Ticket | undefined {
    for (let lane = LOW; lane >= HIGH; lane--) {
      for (let ticket = this.lanes[lane].first; ticket !== undefined; ticket = ticket.next) {
        if (ticket.withdraw()) return ticket
      }
    }
    return undefined
  }

  toArray(): Array<Ticket> {
    return this.lanes.flatMap((lane) => lane.toArray())
  }
}
