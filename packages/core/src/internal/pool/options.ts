import type * as Duration from "effect/Duration"
import * as Admission from "../admission/settings.ts"
import { pack, standardRuntime } from "../codec/copy.ts"
import type { Packet } from "../codec/format.ts"
import { BadOption, millis, oneOf, onlyKeys, whole } from "../options.ts"
import { MOST_WORKERS } from "../transport/layout.ts"

/** The options of a worker pool on any runtime. */
export interface Options extends Omit<Admission.Options, "size" | "whenFull"> {
  /** At most 256. Default: the number of processors. */
  readonly size?: Admission.Size | undefined
  /** Default `"reject"`. */
  readonly whenFull?: Exclude<Admission.WhenFull, "callerRuns"> | undefined
  /** Where the task module is, if not where its task set says: the bundle that it was built into. */
  readonly url?: string | URL | undefined
  /** Copied for each worker. Tasks read it as `cx.initialData`, and their Layer as `TaskSet.InitialData`. */
  readonly initialData?: unknown
  /** Replaces a worker, between tasks, once it has run this many, lived this long, or grown its heap this large. */
  readonly recycle?:
    | {
        readonly tasks?: number | undefined
        readonly age?: Duration.Input | undefined
        readonly heapMb?: number | undefined
      }
    | undefined
  /** How long a worker may take to load its module and build its Layer. Default 20 seconds for each worker a processor has. */
  readonly startTimeout?: Duration.Input | undefined
  /** For tests: gives away every fork that an idle thread could take, however small. */
  readonly forceHandoffs?: boolean | undefined
}

export interface WorkerSettings {
  readonly url: string
  readonly data: Packet
  readonly mostTasks: number
  readonly mostAge: number
  readonly mostHeap: number
  readonly startTimeout: number
  readonly forceHandoffs: boolean
}

const ownNames: ReadonlyArray<string> = ["url", "initialData", "recycle", "startTimeout", "forceHandoffs"]

export const checkSize = (settings: Admission.Settings): Admission.Settings => {
  if (settings.max <= MOST_WORKERS) return settings
  throw new BadOption("size", `is ${settings.max}; a worker pool has at most ${MOST_WORKERS} workers`)
}

/** The options that a runtime reads. An inline pool ignores them, so that a test can pass those of the real pool. */
const runtimeOptions: ReadonlyArray<string> = ["isolation", "env", "execArgv", "maxHeapMb"]

export const resolveAdmission = (options: Options, processors: number): Admission.Settings => {
  const size = options.size ?? Math.min(processors, MOST_WORKERS)
  const settings = checkSize(Admission.resolve({ ...options, size }, [...ownNames, ...runtimeOptions]))
  if (settings.whenFull !== "callerRuns") return settings
  throw new BadOption("whenFull", `is "callerRuns", which would block the event loop; use "wait"`)
}

export const resolveWorkers = (
  options: Options,
  url: string,
  workersPerProcessor: number,
  isolated: boolean
): WorkerSettings => {
  const { recycle = {} } = options
  onlyKeys("recycle", recycle, ["tasks", "age", "heapMb"])
  const mostAge = millis("recycle.age", recycle.age ?? Infinity)
  if (mostAge === 0)
    throw new BadOption("recycle.age", "is 0, so no worker would live to run a task; use a longer time")
  const startTimeout = millis("startTimeout", options.startTimeout ?? 20_000 * Math.ceil(workersPerProcessor))
  if (startTimeout === 0) throw new BadOption("startTimeout", "is 0, so no worker could start; use a longer time")
  return {
    url,
    data: captured(options.initialData, isolated),
    mostTasks: recycle.tasks === undefined ? Infinity : whole("recycle.tasks", recycle.tasks, 1),
    mostAge,
    mostHeap: recycle.heapMb === undefined ? Infinity : whole("recycle.heapMb", recycle.heapMb, 1) * 2 ** 20,
    startTimeout,
    forceHandoffs: oneOf("forceHandoffs", options.forceHandoffs ?? false, [true, false])
  }
}

const captured = (data: unknown, isolated: boolean): Packet => {
  try {
    return pack(standardRuntime(isolated), data)
  } catch (problem) {
    throw new BadOption("initialData", `cannot be sent to a worker: ${(problem as Error).message}`)
  }
}
