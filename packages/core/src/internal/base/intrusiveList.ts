export interface Linked<T> {
  previous: T | undefined
  next: T | undefined
}

/** A first-in, first-out list that any member can leave in constant time. */
export class IntrusiveList<T extends Linked<T>> {
  first: T | undefined = undefined
  last: T | undefined = undefined
  size: number = 0

  push(member: T): void {
    member.previous = this.last
    if (this.last === undefined) this.first = member
    else this.last.next = member
    this.last = member
    this.size++
  }

  remove(member: T): void {
    const { next, previous } = member
    if (previous === undefined) this.first = next
    else previous.next = next
    if (next === undefined) this.last = previous
    else next.previous = previous
    member.previous = member.next = undefined
    this.size--
  }

  toArray(): Array<T> {
    const members: Array<T> = []
    for (let member = this.first; member !== undefined; member = member.next) members.push(member)
    return members
  }
}
