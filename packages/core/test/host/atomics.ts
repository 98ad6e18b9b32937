/** Stands in for `shm/atomics.ts`, so that something else can happen before any access to a shared word. */
export const hooks = { beforeAccess: (): void => {} }

const hooked =
  (name: string) =>
  (words: Int32Array, at: number, first?: number, second?: number): number => {
    hooks.beforeAccess()
    return Atomics[name](words, at, first, second)
  }

export const peek = hooked("load")
export const load = hooked("load")
export const store = hooked("store")
export const exchange = hooked("exchange")
export const compareExchange = hooked("compareExchange")
export const add = hooked("add")
export const or = hooked("or")
export const and = hooked("and")
export const notify = (): number => 0
