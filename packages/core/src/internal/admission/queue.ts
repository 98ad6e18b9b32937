import { IntrusiveList } from "../base/intrusiveList.ts"
import { PRIORITIES, PriorityPicker } from "../base/priorityPicker.ts"
import { HIGH, LOW, NORMAL } from "./priority.ts"
import type { Ticket } from "./ticket.ts"

/** The accepted tasks that have no permit yet: one list for each priority. */
export class Queue {
  size: number = 0
  readonly lists: ReadonlyArray<IntrusiveList<Ticket>> = Array.from({ length: PRIORITIES }, () => new IntrusiveList())
  private readonly picker: PriorityPicker = new PriorityPicker(PRIORITIES)

  push(ticket: Ticket): void {
    this.lists[ticket.priority].push(ticket)
    this.size++
  }

  remove(ticket: Ticket): void {
    this.lists[ticket.priority].remove(ticket)
    this.size--
  }

  /** The ticket whose turn it is. The queue is not empty. */
  pick(): Ticket {
    const lists = this.lists
    const occupied =
      (lists[HIGH].size > 0 ? 1 << HIGH : 0) |
      (lists[NORMAL].size > 0 ? 1 << NORMAL : 0) |
      (lists[LOW].size > 0 ? 1 << LOW : 0)
    return lists[this.picker.pick(occupied)].first!
  }

  /** Withdraws the oldest task of the lowest priority that has not started. It stays in the queue. */
  withdrawOldest(): Ticket | undefined {
    for (let rank = LOW; rank >= HIGH; rank--) {
      for (let ticket = this.lists[rank].first; ticket !== undefined; ticket = ticket.next) {
        if (ticket.withdraw()) return ticket
      }
    }
    return undefined
  }

  toArray(): Array<Ticket> {
    return this.lists.flatMap((list) => list.toArray())
  }
}
