/** Taking one measurement. It imports nothing, so that a process whose start is timed can use it. */

/** One round of one case. `value` is what the case measures; `cpu` is microseconds of the whole process for each call. */
export interface Sample {
  readonly value: number
  readonly cpu?: number
}

export const median = (values: ReadonlyArray<number>): number => percentile(values, 0.5)

export const percentile = (values: ReadonlyArray<number>, share: number): number =>
  values.toSorted((a, b) => a - b)[Math.max(0, Math.ceil(values.length * share) - 1)]

export const check = (right: boolean, what: string): void => {
  if (!right) throw new Error(`Wrong result: ${what}`)
}

/** Milliseconds that `run` takes. Its result is checked afterwards. */
export const timed = async <A>(run: () => A | Promise<A>, isRight: (result: A) => boolean): Promise<Sample> => {
  const began = performance.now()
  const result = await run()
  const value = performance.now() - began
  check(isRight(result), String(result).slice(0, 100))
  return { value }
}

/** Calls a second. `run` gives how many it made. */
export const rated = async (run: () => Promise<number>): Promise<Sample> => {
  const cpuBefore = process.cpuUsage()
  const began = performance.now()
  const calls = await run()
  const seconds = (performance.now() - began) / 1000
  const { system, user } = process.cpuUsage(cpuBefore)
  return { value: calls / seconds, cpu: (user + system) / calls }
}
