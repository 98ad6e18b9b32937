/**
 * How many processors this process can keep busy. libuv 1.51 rounds a CPU quota down, and takes the 0 that it gets for
 * a fraction of one processor to mean that there is no quota.
 */
import { availableParallelism } from "node:os"
import { join } from "node:path"
import { fs } from "./files.ts"

const read = (...path: ReadonlyArray<string>): string => {
  try {
    return fs.readFileSync(join(...path), "utf8")
  } catch {
    return ""
  }
}

/** No limit is written "max" or -1, and a missing file says the same. */
const share = (quota: string, period: string): number => (+quota > 0 && +period > 0 ? +quota / +period : Infinity)

const quotaV1 = (folder: string): number => share(read(folder, "cpu.cfs_quota_us"), read(folder, "cpu.cfs_period_us"))

const quotaV2 = (folder: string): number => share(...(read(folder, "cpu.max").split(" ") as [string, string]))

/**
 * A parent's quota binds too. In a container the path may be the machine's, and the mount itself the process's group.
 */
const withAncestors = (mount: string, path: string): Array<string> => {
  const names = path.split("/").filter((name) => name !== "")
  return [mount, ...names.map((_, i) => join(mount, ...names.slice(0, i + 1)))]
}

/** The least quota of the process's control groups, in processors. */
const cpuQuota = (root: string): number => {
  const mount = join(root, "sys/fs/cgroup")
  const quotas = [...read(root, "proc/self/cgroup").matchAll(/^\d+:([^:\n]*):(.*)$/gm)].flatMap(
    ([, controllers, path]) => {
      if (controllers === "") return withAncestors(mount, path).map(quotaV2)
      if (!controllers.split(",").includes("cpu")) return []
      return [controllers, "cpu"].flatMap((name) => withAncestors(join(mount, name), path)).map(quotaV1)
    }
  )
  return Math.min(...quotas)
}

export const countProcessors = (root: string = "/", available: number = availableParallelism()): number =>
  Math.max(1, Math.min(available, Math.floor(cpuQuota(root))))
