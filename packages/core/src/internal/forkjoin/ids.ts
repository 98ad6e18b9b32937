const NEAR = 4096

/** The ids of a deque's forks, by position. The first thousands are in a typed array, which makes a fork cheaper. */
export class Ids {
  /** Position 0 holds no fork. Its id is odd, so it matches none. */
  readonly near: Int32Array = new Int32Array(NEAR).fill(1, 0, 1)
  private far: Array<number> = []

  get(at: number): number {
    return at < NEAR ? this.near[at] : this.far[at - NEAR]
  }

  set(at: number, id: number): void {
    if (at < NEAR) this.near[at] = id
    else this.far[at - NEAR] = id
  }

  shrink(): void {
    if (this.far.length > 0) this.far = []
  }

  /** The position from `from` up to `to` that has `id`, odd or even, or -1. Ids rise, and may wrap. */
  find(id: number, from: number, to: number): number {
    let low = from
    let high = to - 1
    while (low <= high && typeof id === "number") {
      const middle = (low + high) >> 1
      const order = ((this.get(middle) & ~1) - id) | 0
      if (order === 0) return middle
      if (order < 0) low = middle + 1
      else high = middle - 1
    }
    return -1
  }
}
