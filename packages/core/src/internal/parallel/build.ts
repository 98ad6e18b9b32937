import { freezeDeeply, type Watch, watchContainers, watchWrites } from "../forkjoin/guard.ts"
import type { Route } from "../task.ts"
import type { Kernel } from "./kernel.ts"
import { chunksOf, type Plan, PlanId } from "./plan.ts"
import { type Place, placeOf, replaced, shareTypedArrays, type StandIn } from "./travel.ts"

/** What one task keeps for all its jobs. */
export interface Recipe {
  readonly pipeline: (payload: any) => unknown
  readonly kernelOf: (plan: Plan) => Kernel
}

/** A pipeline as one thread has built it. */
export class Built {
  readonly plan: Plan
  readonly kernel: Kernel
  readonly chunks: number
  /** Takes the place of the source, on a thread that has only a slice of it. */
  readonly standIn: StandIn | undefined
  /** Where the source is in the payload, for as long as helpers can do with slices of it. */
  place: Place | undefined
  /** How many elements the loop takes between checkpoints. */
  stride: number = 1
  private readonly payload: unknown
  private readonly watches: Array<Watch | undefined>
  private shared: { readonly payload: unknown } | undefined = undefined

  constructor({ kernelOf, pipeline }: Recipe, route: Route, payload: unknown, standIn?: StandIn) {
    // A write made by `pipeline` itself counts too: helpers would repeat it on what it had already changed.
    this.watches = [watchWrites(standIn === undefined ? payload : replaced(payload, standIn.place, null))]
    this.payload = standIn === undefined ? payload : replaced(payload, standIn.place, standIn.array)
    const plan = pipeline(this.payload) as Plan | undefined
    if (plan?.[PlanId] === undefined) throw route.defect("its pipeline must end in a step such as sum or toArray")
    this.plan = plan
    this.kernel = kernelOf(plan)
    this.chunks = chunksOf(plan)
    this.standIn = standIn
    if (plan.end.writes) this.watches.push(watchContainers(freezeDeeply(payload)))
    else this.place = placeOf(this.payload, plan.source.data)
  }

  /** The payload for helpers. */
  get sendable(): unknown {
    if (this.shared === undefined) {
      const shared = (this.shared = shareTypedArrays(this.payload))
      this.watches.push(shared.changed)
    }
    return this.shared.payload
  }

  /** Whether something was written to a part of the payload that is this job's own copy. */
  get lostWrite(): boolean {
    return this.watches.some((changed) => changed?.())
  }

  /** The index of a chunk's first element. */
  boundOf(chunk: number): number {
    return Math.floor((this.plan.source.length / this.chunks) * chunk + 0.5)
  }
}
