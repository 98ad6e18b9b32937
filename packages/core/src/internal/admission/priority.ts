import { oneOf } from "../options.ts"

/** Which waiting task starts first. A task is passed over at most 9 times in a row once it heads its own priority. */
export type Priority = "high" | "normal" | "low"

export const priorities: ReadonlyArray<Priority> = ["high", "normal", "low"]
const PATIENCE = 8

export const HIGH = 0
export const NORMAL = 1
export const LOW = 2
export const LANES = 3

export const laneOf = (priority: Priority | undefined): number =>
  priority === undefined ? NORMAL : priorities.indexOf(oneOf("priority", priority, priorities))

/** Chooses among lanes: the lowest-numbered one with work, unless another has been passed over too often. */
export class Rota {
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
        if ((occupied & (1 << lane)) !== 0 && passed[lane]++ >= PATIENCE) overdue = lane
      }
      if (overdue >= 0) chosen = overdue
    }
    passed[chosen] = 0
    return chosen
  }
}
