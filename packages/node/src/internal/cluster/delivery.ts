/**
 * Effect Cluster resends a call for ever when its runner cannot be reached, so a task that kills runners would kill
 * them all. This hands such a failure back to the caller, with whether the call can have run, so that it can count its
 * tries.
 */
import * as Runners from "effect/cluster/Runners"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"

/** One try at delivering a call. Thrown as a defect, it also ends that try. */
export class Delivery {
  /** Sharding has found a runner for it. */
  routed: boolean = false
  /** The runner was alive when the call was sent, and went away before it answered. */
  lostRunner: boolean = false
}

export const CurrentDelivery: Context.Reference<Delivery | undefined> = Context.Reference<Delivery | undefined>(
  "@heddle/node/cluster/Delivery",
  { defaultValue: () => undefined }
)

const MAX_REMEMBERED = 1024

export const reportingRunners = Layer.effect(
  Runners.Runners,
  Effect.map(Runners.Runners, (runners): Runners.Runners["Service"] => {
    /** A dead runner keeps its shards for some seconds. Calls that meet it then have not killed it. */
    const answering = new Set<string>()
    return {
      ...runners,
      send: (options) => {
        const delivery =
          options.message._tag === "OutgoingRequest" ? Context.get(options.message.context, CurrentDelivery) : undefined
        if (delivery === undefined) return runners.send(options)
        const address = String(options.address)
        if (answering.size > MAX_REMEMBERED) answering.clear()
        delivery.routed = true
        const greet = answering.has(address)
          ? Effect.void
          : Effect.map(runners.ping(options.address), () => void answering.add(address))
        const send = Effect.tapError(runners.send(options), (error) =>
          Effect.sync(() => {
            delivery.lostRunner = error._tag === "RunnerUnavailable"
            if (delivery.lostRunner) answering.delete(address)
          })
        )
        return Effect.catch(Effect.andThen(greet, send), () => Effect.die(delivery))
      }
    }
  })
).pipe(Layer.provide(Runners.layerRpc))
