/** How many priorities there are. Rank 0 is the highest. */
export const PRIORITIES = 3

const MAX_PASSES = 8

/** Chooses among lanes: the lowest-numbered one with work, unless another has been passed over too often. */
export class PriorityPicker {
  private readonly passed: Array<number>

  constructor(lanes: number) {
    this.passed = new Array<number>(lanes).fill(0)
  }

  /** `occupied` has one bit for each lane with work, and is not 0. */
  pick(occupied: number): number {
    const passed = this.passed
    let chosen = 31 - Math.clz32(occupied & -occupied)
    if (occupied !== 1 << chosen) {
      let overdue = -1
      for (let lane = chosen + 1; lane < passed.length; lane++) {
        if ((occupied & (1 << lane)) !== 0 && passed[lane]++ >= MAX_PASSES) overdue = lane
      }
      if (overdue >= 0) chosen = overdue
    }
    passed[chosen] = 0
    return chosen
  }
}
