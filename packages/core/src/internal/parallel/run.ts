/** How a thread begins a pipeline, what it sends to a thread that helps, and how that one begins its part. */
import * as Exit from "effect/Exit"
import { dequeOf } from "../forkjoin/syncTask.ts"
import type { Definition } from "../task.ts"
import type { Activity } from "../worker/activity.ts"
import { Built, type Recipe } from "./build.ts"
import { makeKernels } from "./kernel.ts"
import { Share } from "./share.ts"
import { at, type Place, replaced, StandIn } from "./travel.ts"
import { compute, type Done, encoded, type Outcome, type Range, type Undone } from "./tree.ts"

/** A range as it crosses. With a `place`, the payload has only the range's own slice of the source there. */
type Part = readonly [low: number, high: number, length: number, payload: unknown, place: Place | undefined]

const pack = ({ high, low, share }: Range, { route }: Activity): Part => {
  const { built, data, offset } = share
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
const remember = ({ job, route }: Activity, built: Built): void => {
  if (job.route === route) job.memo = built
}

const shareOfWhole = (recipe: Recipe, activity: Activity, sent: unknown): Share => {
  const built = new Built(recipe, activity.route, activity.route.payload.decodeFork(sent))
  // Slices have been tried, or it would not have been sent whole.
  built.place = undefined
  remember(activity, built)
  return new Share(built, activity, "helper")
}

/**
 * Gives nothing if a slice will not do. It is built afresh for each slice, because the rest of the payload may refer to
 * the slice's elements, and only the copy that came with them does.
 */
const shareOfSlice = (recipe: Recipe, activity: Activity, [low, , length, sent, place]: Part): Share | undefined => {
  const standIn = new StandIn(place as Place, length)
  try {
    const payload = activity.route.payload.decodeFork(sent)
    const built = new Built(recipe, activity.route, payload, standIn)
    if (standIn.touched || built.plan.source.data !== standIn.array) return undefined
    const data = at(payload, standIn.place) as Array<unknown>
    return new Share(built, activity, "helper", { data, offset: built.boundOf(low) })
  } catch {
    // A failure that the slice is not to blame for recurs with the whole.
    return undefined
  }
}

const shareOf = (recipe: Recipe, activity: Activity, part: Part): Share | undefined => {
  const [, , , sent, place] = part
  if (activity.job.memo !== undefined) return new Share(activity.job.memo as Built, activity, "helper")
  return place === undefined ? shareOfWhole(recipe, activity, sent) : shareOfSlice(recipe, activity, part)
}

export const pipelineBody = (pipeline: Recipe["pipeline"]): Pick<Definition<Activity>, "start" | "startPart"> => {
  const recipe: Recipe = { pipeline, kernelOf: makeKernels() }
  const dequeFor = dequeOf(compute, { isPart: true, pack })

  /** `finish` makes the value of the outcome. */
  const run = (
    share: Share,
    low: number,
    high: number,
    finish: (outcome: Outcome) => unknown
  ): Exit.Exit<unknown, unknown> => {
    const { activity, built } = share
    const exit = built.guard(activity.route, () =>
      dequeFor(activity).run(activity, (cx) => cx.compute({ share, low, high }))
    )
    return Exit.isFailure(exit) ? exit : Exit.succeed(finish(exit.value as Outcome))
  }

  return {
    start: (payload, activity) => {
      const built = new Built(recipe, activity.route, payload)
      remember(activity, built)
      const { finish = (total) => total } = built.plan.end
      return run(new Share(built, activity, "owner"), 0, built.chunks, (outcome) => finish((outcome as Done).value))
    },
    startPart: (part, activity) => {
      const [low, high, length] = part as Part
      const share = shareOf(recipe, activity, part as Part)
      if (share === undefined) return Exit.succeed({ low, high, needsWhole: true } satisfies Undone)
      if (share.built.plan.source.length !== length) {
        throw activity.route.defect("its pipeline is not pure: another thread built one with a different length")
      }
      return run(share, low, high, (outcome) => encoded(share, outcome))
    }
  }
}
