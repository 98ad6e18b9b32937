/** How a thread begins a pipeline, what it sends to a thread that helps, and how that one begins its part. */
import type { Frames } from "../forkjoin/frames.ts"
import { dequeOf } from "../forkjoin/syncTask.ts"
import type { TaskBody } from "../task/definition.ts"
import type { Invocation } from "../task/invocation.ts"
import { type Outcome, succeeded } from "../task/outcome.ts"
import { abandoned } from "../wire/binary.ts"
import { Built, type Recipe } from "./build.ts"
import { Kernels } from "./kernel.ts"
import { Partition } from "./partition.ts"
import { at, type Place, replaced, StandIn } from "./payloadSlicing.ts"
import { compute, type Done, encoded, type PartialResult, type Range, type Undone } from "./tree.ts"
import { sample } from "./weight.ts"

/** A range as it crosses. With a `place`, the payload has only the range's own slice of the source there. */
type Part = readonly [
  low: number,
  high: number,
  length: number,
  chunks: number,
  payload: unknown,
  place: Place | undefined,
  version: string | undefined
]

const pack = ({ high, low, partition }: Range, owner: Invocation): Part => {
  const { route } = owner
  // A pool for tests takes even forks that are held, and should get all of them.
  owner.holdsForks = false
  const { built, data, offset } = partition
  const { length, version } = built.plan.source
  if (built.place !== undefined) {
    const slice = (data as Array<unknown>).slice(built.boundOf(low) - offset, built.boundOf(high) - offset)
    try {
      return [
        low,
        high,
        length,
        built.chunks,
        route.payload.encodeFork(replaced(built.sendable, built.place, slice)),
        built.place,
        version
      ]
    } catch (problem) {
      // The schema does not accept a part of the array, so whoever has the whole of it sends that.
      if (built.standIn !== undefined) throw problem
      built.place = undefined
    }
  }
  return [low, high, length, built.chunks, route.payload.encodeFork(built.sendable), undefined, version]
}

/** A job that runs several pipelines as subtasks cannot keep one of them for all its parts. */
const remember = ({ job, route }: Invocation, built: Built): void => {
  if (job.route === route) job.memo = built
}

/** Whether its result goes to the job's caller without passing through a task or a schema, which might keep it. */
const isSentAsItIs = ({ job, outer, route }: Invocation): boolean =>
  job.route === route && outer === undefined && !route.success.transforms

const partitionOfWhole = (recipe: Recipe, invocation: Invocation, [, , , chunks, sent]: Part): Partition => {
  const built = new Built(recipe, invocation, invocation.route.payload.decodeFork(sent), { chunks })
  // Slices have been tried, or it would not have been sent whole.
  built.place = undefined
  remember(invocation, built)
  return new Partition(built, invocation, "helper")
}

/**
 * Gives nothing if a slice will not do. It is built afresh for each slice, because the rest of the payload may refer to
 * the slice's elements, and only the copy that came with them does.
 */
const partitionOfSlice = (
  recipe: Recipe,
  invocation: Invocation,
  [low, , length, chunks, sent, place]: Part
): Partition | undefined => {
  const standIn = new StandIn(place as Place, length)
  try {
    const payload = invocation.route.payload.decodeFork(sent)
    const built = new Built(recipe, invocation, payload, { chunks, standIn })
    if (standIn.touched || built.plan.source.data !== standIn.array) return undefined
    const data = at(payload, standIn.place) as Array<unknown>
    return new Partition(built, invocation, "helper", { data, offset: built.boundOf(low) })
  } catch {
    // A failure that the slice is not to blame for recurs with the whole.
    return undefined
  }
}

const partitionOf = (recipe: Recipe, invocation: Invocation, part: Part): Partition | undefined => {
  const [, , , , , place] = part
  if (invocation.job.memo !== undefined) return new Partition(invocation.job.memo as Built, invocation, "helper")
  return place === undefined ? partitionOfWhole(recipe, invocation, part) : partitionOfSlice(recipe, invocation, part)
}

export const pipelineBody = (pipeline: Recipe["pipeline"]): TaskBody => {
  const recipe: Recipe = { pipeline, kernels: new Kernels(), wasBrief: false }
  const dequeFor = dequeOf(compute, { isPart: true, pack })

  const run = ({ built, invocation }: Partition, body: (cx: Frames) => unknown): Outcome =>
    built.guard(invocation.route, () => dequeFor(invocation).run(invocation, body))

  return {
    start: (payload, invocation) => {
      const built = new Built(recipe, invocation, payload)
      remember(invocation, built)
      const partition = new Partition(built, invocation, "owner")
      const { finish = (total) => total, finishForWire } = built.end
      return run(partition, (cx) => {
        partition.holdForks(recipe.wasBrief)
        const begun = sample(partition, cx)
        const { value } = cx.compute({ partition, low: 0, high: built.chunks, begun } satisfies Range) as Done
        recipe.wasBrief = partition.isBrief
        const isUnseen = isSentAsItIs(invocation) && invocation.route.definition.success === undefined
        const result = (isUnseen ? finishForWire?.(value) : undefined) ?? finish(value, () => cx.checkpoint())
        if (built.end.isFresh && ArrayBuffer.isView(result) && isSentAsItIs(invocation)) abandoned.add(result.buffer)
        return result
      })
    },
    startPart: (part, invocation) => {
      const [low, high, length, , , , version] = part as Part
      const partition = partitionOf(recipe, invocation, part as Part)
      if (partition === undefined) return succeeded({ low, high, needsWhole: true } satisfies Undone)
      if (partition.built.plan.source.version !== version)
        throw invocation.route.defect(`its source changed while it was being read. It began as ${version}`)
      if (partition.built.plan.source.length !== length) {
        throw invocation.route.defect("its pipeline is not pure: another thread built one with a different length")
      }
      const ended = run(partition, (cx) => cx.compute({ partition, low, high } satisfies Range))
      return ended._tag === "Failure" ? ended : succeeded(encoded(partition, ended.value as PartialResult))
    }
  }
}
