import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import type { Rejected } from "../../Errors.ts"
import { laneOf, type Priority } from "../admission/priority.ts"
import type { Settings, Size } from "../admission/settings.ts"
import { Pace } from "../admission/ticket.ts"
import { millisOn } from "../deadline.ts"
import { Engine, type PoolKind } from "../engine.ts"
import { BadOption } from "../options.ts"
import { CurrentRegistry, type Registry } from "../registry.ts"
import { type AnyEffect, FiberTicket, type TicketEngine } from "./ticket.ts"

/** Options of one call to an executor. */
export interface CallOptions {
  readonly priority?: Priority | undefined
  /** What stall reports and shutdown warnings call the task. Default: the name of the caller's span. */
  readonly name?: string | undefined
}

/** How a call other than a plain `run` differs from it. */
export interface Manner {
  readonly admitted?: () => void
  readonly patient?: boolean
  readonly detached?: boolean
  /** Called on acceptance, to give the task. What it throws is a defect of the call. */
  readonly prepare?: () => AnyEffect
}

export const checkOrder = (settings: Settings, strictOrder: boolean): Settings => {
  if (!strictOrder || (settings.max === 1 && settings.whenFull !== "callerRuns")) return settings
  throw new BadOption("strictOrder", `needs a size of 1, and a whenFull other than "callerRuns"`)
}

/** Runs accepted tasks on fibers. Its workers are only a count. */
export class FiberEngine extends Engine implements TicketEngine {
  readonly kind: PoolKind = "executor"
  readonly pace: Pace = new Pace()
  readonly registry: Registry
  private readonly strictOrder: boolean

  constructor(name: string, settings: Settings, strictOrder: boolean, context: Context.Context<never>) {
    const clock = Context.get(context, Clock.Clock)
    super(name, settings, context, () => millisOn(clock))
    this.registry = Context.get(context, CurrentRegistry)
    this.strictOrder = strictOrder
  }

  call<A, E, R>(
    task: Effect.Effect<A, E, R>,
    options?: CallOptions,
    manner?: Manner
  ): Effect.Effect<A, E | Rejected, any> {
    return Effect.callback<A, E | Rejected, any>((resume) => {
      const ticket = new FiberTicket(this, task, Fiber.getCurrent()!, resume as (outcome: AnyEffect) => void)
      if (options !== undefined) {
        ticket.label = options.name
        if (!this.strictOrder) ticket.lane = laneOf(options.priority)
      }
      if (manner !== undefined) {
        ticket.onAdmitted = manner.admitted
        ticket.prepare = manner.prepare
        ticket.patient = manner.patient === true
        ticket.detached = manner.detached === true
      }
      this.admission.submit(ticket)
      this.proceed()
      return Effect.suspend(() => ticket.cancel() as Effect.Effect<void>)
    })
  }

  proceed(): void {
    this.agenda.run()
    if (this.admission.drained) this.terminated.open()
  }

  interruptRunning(): void {
    for (const ticket of this.admission.running.toArray()) (ticket as FiberTicket).interrupt()
  }

  unfinished(): Array<string> {
    return this.admission.running.toArray().map((ticket) => `task "${(ticket as FiberTicket).name ?? "unnamed"}"`)
  }

  override resized(size: Size): Settings {
    return checkOrder(super.resized(size), this.strictOrder)
  }
}
