import { describe, expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { mkdirSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { startNode, temporaryFolder } from "../../../../test/programs.ts"
import { countProcessors } from "../../src/internal/processors.ts"

describe("maxHeapMb", () => {
  const limitUnder = Effect.fnUntraced(function* (isolation, words, NODE_OPTIONS = "") {
    const script = join(import.meta.dirname, "fixtures/limitsHeap.ts")
    const program = yield* startNode(["--no-warnings", ...words, script, isolation], { env: { NODE_OPTIONS } })
    yield* program.exit
    return program.output
  })
  const percentage = process.allowedNodeEnvironmentFlags.has("--max-old-space-size-percentage")
    ? "--max-old-space-size-percentage=90"
    : "--max-old-space-size=2000"

  it.live.each([
    [["--max-old-space-size=2000"], ""],
    [[], "--max_old_space_size=2000"],
    [["--max-heap-size=2000"], ""],
    [[], percentage]
  ])("is refused on threads when Node's options outrank it: %j", ([words, environment]) =>
    Effect.gen(function* () {
      expect(yield* limitUnder("thread", words, environment)).toMatch(/^Pool "Pool": maxHeapMb is 96, .*"process"/)
    })
  )

  it.live.each([
    ["thread", ["--max-old-space-size=96"], ""],
    ["thread", ["--max-semi-space-size=32"], ""],
    ["process", ["--max-heap-size=2000"], percentage]
  ])("holds otherwise: %j", ([isolation, words, environment]) =>
    Effect.gen(function* () {
      // The young generation comes on top, and its size depends on the version of Node.
      expect(Number(yield* limitUnder(isolation, words, environment))).toSatisfy((mb) => mb >= 96 && mb <= 96 + 192)
    })
  )
})

describe("the number of processors, on a machine with 64", () => {
  const v1 = (folder, quota) => ({ [`${folder}/cpu.cfs_quota_us`]: quota, [`${folder}/cpu.cfs_period_us`]: 100_000 })

  it.effect.each([
    ["0::/", { "cpu.max": "25000 100000" }, 1],
    ["0::/", { "cpu.max": "250000 100000" }, 2],
    ["0::/", { "cpu.max": "max 100000" }, 64],
    ["0::/", { "cpu.max": "12800000 100000" }, 64],
    ["0::/", { "cpu.max": "nonsense" }, 64],
    ["0::/pod/app", { "pod/cpu.max": "25000 100000", "pod/app/cpu.max": "400000 100000" }, 1],
    ["0::/pod/app", { "pod/app/cpu.max": "300000 100000", "other/cpu.max": "25000 100000" }, 3],
    ["3:cpuset:/\n2:cpu,cpuacct:/docker/abc\n0::/", v1("cpu,cpuacct", 25_000), 1],
    ["2:cpuacct,cpu:/app", v1("cpu/app", 200_000), 2],
    ["2:cpu:/", v1("cpu", -1), 64],
    [undefined, {}, 64]
  ])("follows the control group's quota: %j", ([groups, files, expected]) =>
    Effect.gen(function* () {
      const root = yield* temporaryFolder
      const write = (path, text) => {
        mkdirSync(dirname(join(root, path)), { recursive: true })
        writeFileSync(join(root, path), `${text}\n`)
      }
      if (groups !== undefined) write("proc/self/cgroup", groups)
      for (const [path, text] of Object.entries(files)) write(`sys/fs/cgroup/${path}`, text)
      expect(countProcessors(root, 64)).toBe(expected)
    })
  )
})
