/**
 * Runs a pipeline as a fork/join task over ranges of chunks. The chunks, and the tree in which their results are
 * combined, depend on the source's length alone, so the result is the same whichever threads take part.
 */
import * as Exit from "effect/Exit"
import type { Frames } from "../forkjoin/deque.ts"
import { freezeDeeply, lostWrite, watchArrays } from "../forkjoin/guard.ts"
import { dequeOf } from "../forkjoin/syncTask.ts"
import type { Definition } from "../task.ts"
import { WANTS_PROGRESS } from "../transport/layout.ts"
import { type Activity, halt } from "../worker/activity.ts"
import { type Kernel, makeKernels } from "./kernel.ts"
import { chunksOf, type Plan, PlanId } from "./plan.ts"
import { at, copyCostOf, type Place, placeOf, replaced, shareTypedArrays, StandIn } from "./travel.ts"

/** The time between checkpoints that a loop aims for. */
const STRIDE_MILLIS = 0.25
/** A plain array this long is handed out only once its elements prove to take longer to process than to copy. */
const LONG_ARRAY = 4096
const PROOF_MILLIS = 2

/** A pipeline as one thread has built it. */
interface Built {
  readonly payload: unknown
  readonly plan: Plan
  readonly kernel: Kernel
  readonly chunks: number
  readonly standIn: StandIn | undefined
  readonly changed: (() => boolean) | undefined
  /** Where the source is in the payload, if helpers can do with slices of it. */
  place: Place | undefined
  shared: ReturnType<typeof shareTypedArrays> | undefined
  stride: number
}

/** What one activity works on: `data[i - offset]` is element `i`. */
interface Work {
  readonly built: Built
  readonly activity: Activity
  readonly isHelper: boolean
  readonly data: ArrayLike<unknown> | undefined
  readonly offset: number
  readonly began: number
  elements: number
  /** Set when a helper leaves the rest of its range to the job's own thread. */
  quit: false | "busy" | "needsWhole"
}

interface Range {
  readonly work: Work
  readonly low: number
  readonly high: number
}

/** A range's result; a range that a helper left; or two halves of which one is incomplete. */
type Outcome =
  | { readonly value: unknown }
  | { readonly low: number; readonly high: number; readonly needsWhole: boolean }
  | { readonly left: Outcome; readonly right: Outcome }

type Part = readonly [low: number, high: number, payload: unknown, place: Place | undefined, length: number]

const boundOf = (length: number, chunks: number, chunk: number): number => Math.floor((length / chunks) * chunk + 0.5)

const runChunk = (work: Work, chunk: number, cx: Frames): unknown => {
  const { activity, built, data } = work
  const { end, source } = built.plan
  const { fold, loop } = built.kernel
  const { now } = activity.station.peers
  const shift = source.start - work.offset
  const first = boundOf(source.length, built.chunks, chunk)
  const last = boundOf(source.length, built.chunks, chunk + 1)
  const reports = (activity.job.flags & WANTS_PROGRESS) !== 0
  let acc = end.initial(last - first)
  for (let from = first; from < last && !(end.stopsEarly && acc !== undefined);) {
    const to = Math.min(last, from + built.stride)
    const timed = to - from > 1 || to < last
    const began = timed ? now() : 0
    acc = loop(data, from + shift, to + shift, acc, fold)
    if (timed) built.stride = Math.ceil((to - from) * Math.min(8, STRIDE_MILLIS / (now() - began)))
    if (reports) cx.progress(to - from, source.length)
    from = to
    cx.checkpoint()
  }
  if (activity.holdsForks) {
    const elapsed = now() - work.began
    work.elements += last - first
    activity.holdsForks = elapsed < PROOF_MILLIS || elapsed < work.elements * copyCostOf(data![0])
  }
  return end.seal === undefined ? acc : end.seal(acc)
}

const helpWithChunk = (range: Range, cx: Frames): Outcome => {
  const { built } = range.work
  try {
    const value = runChunk(range.work, range.low, cx)
    if (!built.standIn?.touched) return { value }
  } catch (thrown) {
    // A search may never reach this chunk, so only the job's own thread may fail on it.
    if (thrown === halt || !(built.standIn?.touched || built.plan.end.stopsEarly)) throw thrown
  }
  range.work.quit = built.standIn?.touched ? "needsWhole" : "busy"
  return left(range)
}

const left = ({ high, low, work }: Range): Outcome => ({ low, high, needsWhole: work.quit === "needsWhole" })

const compute = (range: Range, cx: Frames): Outcome => {
  const { high, low, work } = range
  if (work.isHelper && work.activity.station.peers.jobIsWaiting()) work.quit ||= "busy"
  if (work.quit) return left(range)
  if (high - low === 1) return work.isHelper ? helpWithChunk(range, cx) : { value: runChunk(work, low, cx) }
  const middle = (low + high) >>> 1
  const second = cx.fork({ work, low: middle, high })
  const first = cx.compute({ work, low, high: middle }) as Outcome
  return combine(work, first, () => cx.join(second) as Outcome, cx)
}

/** The job's own thread completes what helpers have left. A helper passes that on. */
const combine = (work: Work, first: Outcome, getSecond: () => Outcome, cx: Frames): Outcome => {
  const { end } = work.built.plan
  const a = work.isHelper ? first : complete(work, first, cx)
  if (end.stopsEarly && "value" in a && a.value !== undefined) return a
  const b = work.isHelper ? getSecond() : complete(work, getSecond(), cx)
  return "value" in a && "value" in b ? { value: end.combine(a.value, b.value) } : { left: a, right: b }
}

const complete = (work: Work, outcome: Outcome, cx: Frames): Outcome => {
  if ("value" in outcome) return outcome
  if ("left" in outcome) return combine(work, outcome.left, () => outcome.right, cx)
  if (outcome.needsWhole) work.built.place = undefined
  return cx.compute({ work, low: outcome.low, high: outcome.high }) as Outcome
}

const pack = ({ high, low, work }: Range, { route }: Activity): Part => {
  const { built } = work
  const { length } = built.plan.source
  const { payload } = (built.shared ??= shareTypedArrays(built.payload))
  if (built.place !== undefined) {
    const [from, to] = [low, high].map((chunk) => boundOf(length, built.chunks, chunk) - work.offset)
    const sliced = replaced(payload, built.place, (work.data as Array<unknown>).slice(from, to))
    try {
      return [low, high, route.payload.encodeFork(sliced), built.place, length]
    } catch (problem) {
      // The schema does not accept a part of the array.
      if (built.standIn !== undefined) throw problem
      built.place = undefined
    }
  }
  return [low, high, route.payload.encodeFork(payload), undefined, length]
}

export const pipelineBody = (
  pipeline: (payload: any) => unknown
): Pick<Definition<Activity>, "start" | "startPart"> => {
  const kernelOf = makeKernels()
  const dequeFor = dequeOf(compute, { isPart: true, pack })

  const build = (activity: Activity, payload: unknown, sliced?: { standIn: StandIn; place: Place }): Built => {
    const plan = pipeline(payload) as Plan
    if (plan?.[PlanId] === undefined)
      throw activity.route.defect("its pipeline must end in a step such as sum or toArray")
    if (plan.end.writes) freezeDeeply(payload)
    return {
      payload,
      plan,
      kernel: kernelOf(plan),
      chunks: chunksOf(plan),
      standIn: sliced?.standIn,
      changed: watchArrays(sliced ? replaced(payload, sliced.place, null) : payload),
      place: sliced ? sliced.place : plan.end.writes ? undefined : placeOf(payload, plan.source.data),
      shared: undefined,
      stride: 1
    }
  }

  const run = (work: Work, low: number, high: number): Outcome | Exit.Exit<never, unknown> => {
    const { activity, built } = work
    const outcome = dequeFor(activity).run(activity, (cx) => cx.compute({ work, low, high })) as Outcome
    if (Exit.isExit(outcome) || !(built.changed?.() || built.shared?.changed())) return outcome
    return Exit.die(lostWrite(activity.route))
  }

  const workOn = (
    built: Built,
    activity: Activity,
    isHelper: boolean,
    data = built.plan.source.data,
    offset = 0
  ): Work => ({
    built,
    activity,
    isHelper,
    data,
    offset,
    began: activity.holdsForks ? activity.station.peers.now() : 0,
    elements: 0,
    quit: false
  })

  return {
    start: (payload, activity) => {
      const built = build(activity, payload)
      if (isWholeJob(activity)) activity.job.memo = built
      activity.holdsForks =
        Array.isArray(built.plan.source.data) &&
        built.plan.source.length >= LONG_ARRAY &&
        placeOf(payload, built.plan.source.data) !== undefined
      const outcome = run(workOn(built, activity, false), 0, built.chunks)
      if (Exit.isExit(outcome)) return outcome
      const { value } = outcome as { value: unknown }
      return built.plan.end.finish === undefined ? value : built.plan.end.finish(value)
    },
    startPart: (part, activity) => {
      const [low, high, encoded, place, length] = part as Part
      const payload = activity.route.payload.decodeFork(encoded)
      let built = activity.job.memo as Built | undefined
      if (built === undefined || (built.standIn !== undefined && place === undefined)) {
        const sliced = place === undefined ? undefined : { place, standIn: new StandIn(length) }
        try {
          built = build(activity, sliced ? replaced(payload, sliced.place, sliced.standIn.array) : payload, sliced)
        } catch (thrown) {
          if (!sliced?.standIn.touched) throw thrown
        }
        if (built === undefined || sliced?.standIn.touched) return { low, high, needsWhole: true }
        if (isWholeJob(activity)) activity.job.memo = built
      }
      if (built.plan.source.length !== length) {
        throw activity.route.defect("its pipeline is not pure: another thread built one with a different length")
      }
      if (built.standIn === undefined) return run(workOn(built, activity, true), low, high)
      const slice = at(payload, place!) as Array<unknown>
      return run(workOn(built, activity, true, slice, boundOf(length, built.chunks, low)), low, high)
    }
  }
}

/** A job that runs several pipelines as subtasks cannot keep one of them for all its forks. */
const isWholeJob = (activity: Activity): boolean => activity.job.route === activity.route
