let copies = 0

/**
 * A copy of `factory` with its own optimisation feedback. V8 inlines a call only where it has seen one callee, so code
 * shared by many tasks runs several times slower than a copy for each. `factory` must use nothing from outside itself.
 */
export const specialize = <Args extends ReadonlyArray<unknown>, Made>(
  factory: (...args: Args) => Made
): ((...args: Args) => Made) => {
  const source = factory.toString()
  // Coverage tools and bundlers may add calls to helpers of their own, which a copy could not reach.
  if (/\b(cov_|__[a-z])/.test(source)) return factory
  try {
    // The comment keeps V8 from sharing one compilation between the copies.
    return new Function(`"use strict"; return (${source}) // ${copies++}`)() as typeof factory
  } catch {
    // Code generation is disallowed.
    return factory
  }
}
