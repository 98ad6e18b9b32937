import type { Broadcast } from "../protocol/commands.ts"
import type { BroadcastEnded } from "../protocol/events.ts"
import { beginBroadcast, BROADCAST_JOB } from "../shm/jobSlot.ts"
import { lastAnnounced, publishVersion } from "../shm/version.ts"
import { packFailure } from "../task/failure.ts"
import { Invocation, type Start } from "../task/invocation.ts"
import { Job } from "../task/job.ts"
import type { OnOutcome, Outcome } from "../task/outcome.ts"
import { cannotCross, type Route } from "../task/route.ts"
import { Packer, unpack } from "../wire/copy.ts"
import type { Packet } from "../wire/format.ts"
import { CLONED } from "../wire/writer.ts"
import type { WorkerContext } from "./context.ts"

/** The result is always copied, because it may be a part of what the broadcast has set up. */
const endOfBroadcast = (packer: Packer, isolated: boolean, route: Route, outcome: Outcome): BroadcastEnded => {
  const type = "BroadcastEnded"
  if (outcome._tag === "Failure") return { type, failure: packFailure(outcome.cause, route, isolated) }
  try {
    return { type, result: packer.pack((writer) => writer.add(route.success.encode(outcome.value), CLONED)) }
  } catch (problem) {
    return { type, problem: cannotCross(route, "result", problem).message }
  }
}

/** MurmurHash3's finalizer. No two ids give the same, and the sums of two sets of ids all but never do. */
const scramble = (id: number): number => {
  const once = Math.imul(id ^ (id >>> 16), 0x85ebca6b)
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35)
  return twice ^ (twice >>> 16)
}

/** Runs broadcasts on this thread alone, and keeps its version. */
export class Broadcaster {
  /** A broadcast has failed here. Only the host knows whether the worker now lacks state that jobs count on. */
  awaitsVerdict: boolean = false
  private lastId: number = 0
  private version: number = 0
  /** Each task's part of the version. A replacement resets it, so that a worker that replays the log gets the same. */
  private readonly parts: Map<number, number> = new Map()
  private readonly context: WorkerContext
  private readonly level: number
  private readonly packer: Packer

  constructor(context: WorkerContext, level: number) {
    this.context = context
    this.level = level
    this.packer = new Packer(context.guest)
    publishVersion(context.words, context.workerSlot, 0)
  }

  /** A broadcast is on its way, whose sender may have been answered already. */
  get isBehind(): boolean {
    return lastAnnounced(this.context.words, this.context.workerSlot) > this.lastId
  }

  /** Runs one, and tells the host how it ended. */
  obey(broadcast: Broadcast, done: () => void): void {
    const { context } = this
    this.lastId = broadcast.id
    context.reporter.note({ type: "BroadcastStarted", id: broadcast.id })
    this.run(broadcast, (outcome) => {
      const ended = endOfBroadcast(this.packer, context.guest.isolated, context.routes[broadcast.task], outcome)
      this.awaitsVerdict = outcome._tag === "Failure"
      context.scheduler.prepareToIdle()
      context.flush(undefined)
      context.reporter.send(0, ended)
      done()
    })
  }

  /** The context is free again when `done` is called. */
  run(broadcast: Broadcast, done: OnOutcome): void {
    const { context } = this
    const job = new Job(BROADCAST_JOB, context.routes[broadcast.task])
    const { definition, payload } = job.route
    job.level = this.level
    job.solo = true
    beginBroadcast(context.words)
    context.enter(job)
    const read = (sent: Packet): unknown => {
      try {
        return payload.decode(unpack(context.guest, sent))
      } catch (problem) {
        throw cannotCross(job.route, "payload", problem)
      }
    }
    const start: Start<Packet> = (sent, cx) => definition.start(read(sent), cx)
    const end: OnOutcome = (outcome) => {
      if (outcome._tag === "Success") this.advance(broadcast)
      context.leave()
      done(outcome)
    }
    const outcome = context.run(new Invocation(context, job, job.route, 0), start, broadcast.packet, end)
    if (outcome !== undefined) end(outcome)
  }

  private advance({ id, replacesFrom, task }: Broadcast): void {
    const before = this.parts.get(task) ?? 0
    const after = ((replacesFrom === undefined ? before : 0) + scramble(id)) | 0
    this.parts.set(task, after)
    this.version = (this.version - before + after) | 0
    publishVersion(this.context.words, this.context.workerSlot, this.version)
  }
}
