import * as NodeSocketServer from "@effect/platform-node/NodeSocketServer"
import {
  Deadline,
  type InvalidConfig,
  Rejected,
  type StartFailed,
  type TaskSet,
  WorkerLost,
  type WorkerPool
} from "@heddle/core"
import {
  BadOption,
  cannotCross,
  checked,
  fromPortable,
  packCause,
  type Route,
  routesOf,
  whole
} from "@heddle/core/Platform"
import * as Cause from "effect/Cause"
import * as RunnerAddress from "effect/cluster/RunnerAddress"
import * as RunnerHealth from "effect/cluster/RunnerHealth"
import * as Runners from "effect/cluster/Runners"
import * as SocketRunner from "effect/cluster/SocketRunner"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import type * as Scope from "effect/Scope"
import * as SocketServer from "effect/socket/SocketServer"
import { BlockList, isIP } from "node:net"
import * as NodeWorkerPool from "../../NodeWorkerPool.ts"
import { deserialize, serialize } from "../serialize.ts"
import { checkTasks, fingerprintOf } from "./contract.ts"
import { forgetDeadRunners, joining, membershipLayer } from "./membership.ts"
import { resolveShared, type SharedOptions } from "./options.ts"
import * as Protocol from "./protocol.ts"

/** A runner's address, and the options of its local pool. `queue` defaults to 0, so that a busy runner holds nothing up. */
export interface RunnerOptions extends SharedOptions, Omit<NodeWorkerPool.Options, "size" | "queue" | "whenFull"> {
  /** The number of workers. Default: the number of processors. */
  readonly size?: number | undefined
  readonly queue?: number | undefined
  /** The address at which other machines reach this runner. Default `127.0.0.1`. */
  readonly host?: string | undefined
  /** The address to listen on, if it is not `host`: `0.0.0.0` in a container, say. */
  readonly listenHost?: string | undefined
  /** Default: any free port. */
  readonly port?: number | undefined
}

const loopback = new BlockList()
loopback.addSubnet("127.0.0.0", 8)
loopback.addAddress("::1", "ipv6")

const isLoopback = (host: string): boolean =>
  host === "localhost" || (isIP(host) !== 0 && loopback.check(host, isIP(host) === 6 ? "ipv6" : "ipv4"))

const checkAddress = (host: string, listenHost: string, port: number, secret: Protocol.Secret): void => {
  if (whole("port", port, 0) > 65_535) throw new BadOption("port", `is ${port}; use 0 to 65535`)
  if (["", "0.0.0.0", "::"].includes(host)) {
    throw new BadOption(
      "host",
      `is "${host}", which no client can connect to; give this machine's address, and that one as listenHost`
    )
  }
  if (secret !== undefined || (isLoopback(host) && isLoopback(listenHost))) return
  throw new BadOption(
    "secret",
    "is not set, so anyone who can reach this runner's address could run its tasks; give runners and clients one"
  )
}

const answerOf = (route: Route, cause: Cause.Cause<unknown>): Protocol.Answer => {
  const error = Cause.squash(cause)
  if (Cause.hasInterruptsOnly(cause) || error instanceof Rejected) return { type: "elsewhere" }
  if (!(error instanceof WorkerLost)) return { type: "failure", cause: packCause(cause, route) }
  return { type: "lost", reason: error.reason, code: error.code, detail: error.detail }
}

const makeHandler = (pool: WorkerPool.WorkerPool<any>, routes: ReadonlyArray<Route>, secret: Protocol.Secret) => {
  const served = new Map(routes.map((route) => [route.name, { route, fingerprint: fingerprintOf(route) }]))
  const run = pool.run as Record<
    string,
    (payload: unknown, options: WorkerPool.CallOptions) => Effect.Effect<unknown, unknown>
  >
  const refuse = (problem: string): Effect.Effect<Protocol.Answer> => Effect.succeed({ type: "refused", problem })
  let reported: Protocol.Counters = { steals: 0, kills: 0, restarts: 0, recycled: 0 }

  const answer = (request: Protocol.Request): Effect.Effect<Protocol.Answer> => {
    const { fingerprint, route } = served.get(request.task) ?? {}
    if (request.version !== Protocol.VERSION) return refuse("the runner has another version of Heddle")
    if (route === undefined) return refuse(`the runner has no such task, only ${[...served.keys()].join(", ")}`)
    if (fingerprint !== request.fingerprint)
      return refuse("the runner's schemas for it differ from the client's. Deploy the same task module to both")
    const call = Effect.suspend(() =>
      run[route.name](route.payload.decode(deserialize(request.payload)), request.options)
    ).pipe(
      Effect.map((value): Protocol.Answer => ({ type: "value", value: route.success.encode(value) })),
      Effect.catchCause((cause) => Effect.succeed(answerOf(route, cause))),
      Effect.annotateLogs(fromPortable(request.annotations) as Record<string, unknown>)
    )
    if (request.millisLeft === Infinity) return call
    return Effect.orElseSucceed(Deadline.within(call, request.millisLeft), (): Protocol.Answer => ({ type: "expired" }))
  }

  const pack = (task: string, reply: Protocol.Reply): Uint8Array => {
    try {
      return Protocol.withinLimit(serialize(reply))
    } catch (problem) {
      const cause = packCause(Cause.die(cannotCross(served.get(task)!.route, "result", problem)))
      return serialize({ type: "failure", cause, counters: reply.counters! } satisfies Protocol.Reply)
    }
  }

  return Effect.fnUntraced(function* (bytes: Uint8Array, signature: Uint8Array) {
    if (!Protocol.isSigned(secret, bytes, signature))
      return serialize(yield* refuse("the client's secret is not the runner's"))
    const request = deserialize(bytes) as Protocol.Request
    const answered = yield* answer(request)
    const before = reported
    const { kills, recycled, restarts, steals } = (reported = yield* pool.stats)
    const counters = {
      steals: steals - before.steals,
      kills: kills - before.kills,
      restarts: restarts - before.restarts,
      recycled: recycled - before.recycled
    }
    return pack(request.task, { ...answered, counters })
  })
}

export const makeRunner = (
  name: string,
  taskSet: TaskSet.TaskSet,
  options: RunnerOptions
): Effect.Effect<void, InvalidConfig | StartFailed, Scope.Scope> =>
  Effect.gen(function* () {
    const {
      host = "127.0.0.1",
      listenHost = host,
      port = 0,
      queue = 0,
      secret: _,
      storage: __,
      ...poolOptions
    } = options
    const routes = routesOf(name, taskSet.tasks)
    const { secret, storage } = yield* checked(name, () => {
      const shared = resolveShared(options)
      checkTasks(routes)
      checkAddress(host, listenHost, port, shared.secret)
      whole("queue", queue, 0)
      if (options.size !== undefined) whole("size", options.size, 1)
      return shared
    })
    const { pool } = yield* NodeWorkerPool.make(name, taskSet, { ...poolOptions, queue, whenFull: "reject" })
    const handle = makeHandler(pool, routes, secret)
    const entity = Protocol.PoolEntity.toLayer(
      { Run: ({ payload }) => handle(payload.request, payload.signature) },
      { concurrency: "unbounded", disableFatalDefects: true }
    )

    const join = Effect.gen(function* () {
      const server = yield* NodeSocketServer.make({ host: listenHost, port })
      const address = RunnerAddress.make(host, (server.address as { port: number }).port)
      // The weight gives a runner its share of the shards, and tells clients how many calls it has room for.
      const config = { runnerAddress: Option.some(address), runnerShardWeight: (yield* pool.stats).workers + queue }
      yield* entity.pipe(
        Layer.provide(SocketRunner.layer),
        Layer.provide(Layer.provide(RunnerHealth.layerPing, Runners.layerRpc)),
        Layer.provide([Layer.succeed(SocketServer.SocketServer, server), Layer.effectDiscard(forgetDeadRunners(name))]),
        Layer.provide(membershipLayer(name, storage, config)),
        Layer.fresh,
        Layer.build
      )
    })
    yield* joining(name, storage, join)
  })
