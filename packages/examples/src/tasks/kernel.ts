/** A linear congruential generator, run for some rounds: work that costs the same for every input. */
export const kernel = (seed: number, rounds = 200): number => {
  let x = seed
  for (let round = 0; round < rounds; round++) x = (Math.imul(x, 1103515245) + 12345) & 0x7fffffff
  return x
}
