/** How a thread begins a pipeline, what it sends to a thread that helps, and how that one begins its part. */
import { dequeOf } from "../forkjoin/syncTask.ts"
import type { TaskBody } from "../task/definition.ts"
import type { Invocation } from "../task/invocation.ts"
import { type Outcome, succeeded } from "../task/outcome.ts"
import { Built, type Recipe } from "./build.ts"
import { makeKernels } from "./kernel.ts"
import { Partition } from "./partition.ts"
import { at, type Place, replaced, StandIn } from "./payloadSlicing.ts"
import { compute, type Done, encoded, type PartialResult, type Range, type Undone } from "./tree.ts"

/** A range as it crosses. With a `place`, the payload has only the range's own slice of the source there. */
type Part = readonly [low: number, high: number, length: number, payload: unknown, place: Place | undefined]

const pack = ({ high, low, partition }: Range, { route }: Invocation): Part => {
  const { built, data, offset } = partition
  const { length } = built.plan.source
  if (built.place !== undefined) {
    const slice = (data as Array<unknown>).slice(built.boundOf(low) - offset, built.boundOf(high) - offset)
    try {
      return [low, high, length, route.payload.encodeFork(replaced(built.sendable, built.place, slice)), built.place]
    } catch (problem) {
      // The schema does not accept a part of the array, so whoever has the whole of it sends that.
      if (built.standIn !== undefined) throw problem
      built.place = undefined
    }
  }
  return [low, high, length, route.payload.encodeFork(built.sendable), undefined]
}

/** A job that runs several pipelines as subtasks cannot keep one of them for all its parts. */
const remember = ({ job, route }: Invocation, built: Built): void => {
  if (job.route === route) job.memo = built
}

const partitionOfWhole = (recipe: Recipe, invocation: Invocation, sent: unknown): Partition => {
  const built = new Built(recipe, invocation.route, invocation.route.payload.decodeFork(sent))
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
  [low, , length, sent, place]: Part
): Partition | undefined => {
  const standIn = new StandIn(place as Place, length)
  try {
    const payload = invocation.route.payload.decodeFork(sent)
    const built = new Built(recipe, invocation.route, payload, standIn)
    if (standIn.touched || built.plan.source.data !== standIn.array) return undefined
    const data = at(payload, standIn.place) as Array<unknown>
    return new Partition(built, invocation, "helper", { data, offset: built.boundOf(low) })
  } catch {
    // A failure that the slice is not to blame for recurs with the whole.
    return undefined
  }
}

const partitionOf = (recipe: Recipe, invocation: Invocation, part: Part): Partition | undefined => {
  const [, , , sent, place] = part
  if (invocation.job.memo !== undefined) return new Partition(invocation.job.memo as Built, invocation, "helper")
  return place === undefined ? partitionOfWhole(recipe, invocation, sent) : partitionOfSlice(recipe, invocation, part)
}

export const pipelineBody = (pipeline: Recipe["pipeline"]): TaskBody => {
  const recipe: Recipe = { pipeline, kernelOf: makeKernels() }
  const dequeFor = dequeOf(compute, { isPart: true, pack })

  /** `finish` makes the value of the outcome. */
  const run = (
    partition: Partition,
    low: number,
    high: number,
    finish: (outcome: PartialResult) => unknown
  ): Outcome => {
    const { invocation, built } = partition
    const ended = built.guard(invocation.route, () =>
      dequeFor(invocation).run(invocation, (cx) => cx.compute({ partition, low, high }))
    )
    return ended._tag === "Failure" ? ended : succeeded(finish(ended.value as PartialResult))
  }

  return {
    start: (payload, invocation) => {
      const built = new Built(recipe, invocation.route, payload)
      remember(invocation, built)
      const { finish = (total) => total } = built.plan.end
      return run(new Partition(built, invocation, "owner"), 0, built.chunks, (outcome) =>
        finish((outcome as Done).value)
      )
    },
    startPart: (part, invocation) => {
      const [low, high, length] = part as Part
      const partition = partitionOf(recipe, invocation, part as Part)
      if (partition === undefined) return succeeded({ low, high, needsWhole: true } satisfies Undone)
      if (partition.built.plan.source.length !== length) {
        throw invocation.route.defect("its pipeline is not pure: another thread built one with a different length")
      }
      return run(partition, low, high, (outcome) => encoded(partition, outcome))
    }
  }
}
