import * as Hash from "effect/Hash"

/** Moves as few keys as possible when the number of buckets changes (Lamping and Veach's jump hash). */
export const bucketOf = (key: string | number, buckets: number): number => {
  let state = Hash.string(String(key))
  let bucket = 0
  for (let next = 0; next < buckets;) {
    bucket = next
    state = (state + 0x9e3779b9) | 0
    let mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b)
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35)
    next = Math.floor(((bucket + 1) * 2 ** 32) / (((mixed ^ (mixed >>> 16)) >>> 0) + 1))
  }
  return bucket
}
