/** The host's services as a worker's Effects see them. */
import * as Cause from "effect/Cause"
import * as Context from "effect/Context"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Effectable from "effect/Effectable"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as Scope from "effect/Scope"
import { STREAM_KEY } from "../../effect/brands.ts"
import { type AnyFiber, spanOf } from "../../effect/fiber.ts"
import { channelOf } from "../../effect/light.ts"
import { toCause } from "../../task/effect/exit.ts"
import type { Invocation } from "../../task/invocation.ts"
import type { Failure } from "../../task/outcome.ts"
import type { HostClient } from "../client.ts"
import type { Member } from "../member.ts"
import { CALL, OPEN, type Opening } from "../messages.ts"
import type { Reply, Request } from "../request.ts"

type AnyEffect = Effect.Effect<unknown, unknown>
type MakeRequest = (fiber: AnyFiber, opening: Opening, args: unknown) => Request

/** A tagged error that has come without its class can still be yielded, as its type says. */
const failWith = (failure: Failure): AnyEffect => {
  for (const reason of failure.reasons) {
    const error = reason._tag === "Fail" ? reason.error : undefined
    if (error instanceof Error && "_tag" in error && Object.getPrototypeOf(error) === Error.prototype)
      Object.setPrototypeOf(error, Data.Error.prototype)
  }
  return Exit.failCause(toCause(failure))
}

const resultOf = (reply: Reply): AnyEffect =>
  reply._tag === "Failure" ? failWith(reply.cause) : Exit.succeed(reply._tag === "Chunk" ? reply.items : reply.value)

/** Ends when the host's finalizers have, and with their defects. */
const cancel = (request: Request): Effect.Effect<void> =>
  Effect.callback((resume) => {
    request.listener = undefined
    if (request.hasEnded) return resume(Effect.void)
    request.cancel()
    request.ask((last) => {
      const hasDefects = last._tag === "Failure" && last.cause.reasons.some(({ _tag }) => _tag === "Die")
      resume(hasDefects ? (resultOf(last) as Effect.Effect<void>) : Effect.void)
    })
  })

/** An interrupted pull leaves its chunk for the next. */
const pull = (request: Request): AnyEffect =>
  Effect.callback((resume) => {
    request.ask((reply) => resume(reply._tag === "Success" ? Cause.done() : resultOf(reply)))
    return Effect.sync(() => void (request.listener = undefined))
  })

/** Only the host knows whether a function gives an Effect or a Stream, so this is both. */
class Stub extends Effectable.Class<unknown, unknown> {
  private readonly makeRequest: MakeRequest
  private readonly args: unknown

  constructor(makeRequest: MakeRequest, args: unknown) {
    super()
    this.makeRequest = makeRequest
    this.args = args
  }

  get [STREAM_KEY](): string {
    return STREAM_KEY
  }

  get channel(): unknown {
    return channelOf((_, scope) =>
      Effect.withFiber((fiber) => {
        const request = this.makeRequest(fiber, OPEN, this.args)
        return Effect.as(Scope.addFinalizer(scope, cancel(request)), pull(request))
      })
    )
  }

  asEffect(): AnyEffect {
    return Effect.callback((resume) => {
      const request = this.makeRequest(Fiber.getCurrent()!, CALL, this.args)
      request.ask((reply) => resume(resultOf(reply)))
      return Effect.suspend(() => cancel(request))
    })
  }
}

export const stubsOf = (
  client: HostClient,
  invocationOf: (fiber: AnyFiber) => Invocation | undefined
): Context.Context<never> => {
  const stubOf = (member: Member): unknown => {
    const makeRequest: MakeRequest = (fiber, opening, args) => {
      const span = spanOf(fiber)
      return client.request(invocationOf(fiber), member, opening, args, span?._tag === "Span" ? span : undefined)
    }
    return member.isFunction ? (...args: Array<unknown>) => new Stub(makeRequest, args) : new Stub(makeRequest, [])
  }
  const services = new Map<string, unknown>()
  for (const [key, members] of client.services)
    services.set(key, Object.fromEntries(members.map((member) => [member.name, stubOf(member)])))
  return Context.makeUnsafe(services)
}
