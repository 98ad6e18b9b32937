import type { Runtime } from "@heddle/core/Platform"

/** What the host and a worker both need. Workers are sent it as source text, under the rules of `bootstrap.ts`. */
export function makeRuntime(): Runtime {
  const { performance } = process.getBuiltinModule("node:perf_hooks")
  const { inspect, isDeepStrictEqual } = process.getBuiltinModule("node:util")
  const { isMarkedAsUntransferable } = process.getBuiltinModule("node:worker_threads")
  // The fake timers of Vitest, Jest and Sinon keep the real function on their clock.
  const hrtime = (process.hrtime as { clock?: Record<string, NodeJS.HRTime> }).clock?.["_hrtime"] ?? process.hrtime
  const origin = Number(hrtime.bigint()) / 1e6 - performance.now()
  return {
    now() {
      return origin + performance.now()
    },
    bytes(buffer) {
      return Buffer.from(buffer)
    },
    // Of Node's ways to copy, only `fill` is a plain memcpy in every version.
    copyBytes(from, to, offset) {
      ;(to as Buffer).fill(from, offset, offset + from.length)
    },
    // `transfer` is many times faster, but pays no heed to Node's mark on its own pool and on an addon's memory.
    detach(originals) {
      const [first] = originals
      if (originals.length === 1 && first instanceof ArrayBuffer && !isMarkedAsUntransferable(first))
        return [first.transfer()]
      return structuredClone(originals, { transfer: originals })
    },
    // Nothing else in Node lists an array's names without its indexes. With the items left out, only they have a colon.
    hasNamedValues(array) {
      if (ArrayBuffer.isView(array) && array.byteLength < 1 << 15)
        return !isDeepStrictEqual(array, (array as Uint8Array).subarray())
      return inspect(array, { maxArrayLength: 0, depth: 0, customInspect: false, showHidden: false }).includes(":")
    },
    defer(task) {
      setImmediate(task)
    }
  }
}
