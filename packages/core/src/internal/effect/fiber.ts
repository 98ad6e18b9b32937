/** The fields of Effect's fibers that Heddle uses and Effect does not export. `check.ts` tries each. */
import * as Context from "effect/Context"
import type * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import type * as LogLevel from "effect/LogLevel"
import type * as Tracer from "effect/Tracer"

export { combine as combineSupervisors, Supervisor } from "effect/Supervisor"

export type AnyFiber = Fiber.Fiber<unknown, unknown>

type Observer = (exit: Exit.Exit<unknown, unknown>) => void

interface Internals {
  readonly _observers: Array<Observer> | undefined
  readonly interruptible: boolean
  readonly supervisor: unknown
  readonly _asyncContext: { runInAsyncScope(run: () => void, self: unknown): void } | undefined
}

export const isInterruptible = (fiber: AnyFiber): boolean => (fiber as unknown as Internals).interruptible

/** Observes a live fiber ahead of its other observers, because Effect skips those that follow one that throws. */
export const observeFirst = (fiber: AnyFiber, observer: Observer): void => {
  const others = (fiber as unknown as Internals)._observers
  if (others === undefined) fiber.addObserver(observer)
  else others.unshift(observer)
}

/** Calls `run` with the `AsyncLocalStorage` values of a suspended fiber, in place of those of whoever is running. */
export const inAsyncContextOf = <Self>(fiber: AnyFiber, self: Self, run: (this: Self) => void): void => {
  const context = (fiber as unknown as Internals)._asyncContext
  if (context === undefined) run.call(self)
  else context.runInAsyncScope(run, self)
}

/**
 * Reports each time a fiber made from now on enters or leaves an uninterruptible region. A Scheduler cannot: the code
 * that follows a region runs before the Scheduler is asked again. This changes every fiber of the thread, so it is
 * only for threads that Heddle owns.
 */
export const observeInterruptibility = (sample: AnyFiber, changed: (fiber: AnyFiber) => void): void => {
  Object.defineProperty(Object.getPrototypeOf(sample), "interruptible", {
    configurable: true,
    get(this: { observedInterruptible: boolean }): boolean {
      return this.observedInterruptible
    },
    set(this: AnyFiber & { observedInterruptible?: boolean }, value: boolean): void {
      const before = this.observedInterruptible ?? true
      this.observedInterruptible = value
      if (before !== value) changed(this)
    }
  })
}

/** Whether the running code may be interrupted. Code outside any fiber may. */
export const isInterruptibleNow = (): boolean => {
  const fiber = Fiber.getCurrent()
  return fiber === undefined || isInterruptible(fiber)
}

export const supervisorOf = (fiber: AnyFiber): unknown => (fiber as unknown as Internals).supervisor

export const spanOf = (fiber: AnyFiber): Tracer.AnySpan | undefined => fiber.cache.span

export const logLevelOf = (fiber: AnyFiber): LogLevel.LogLevel => fiber.cache.minimumLogLevel

/** Whether a new fiber gets its `interruptible` by assignment, as `observeInterruptibility` needs. */
export const canObserveInterruptibility = (sample: AnyFiber): boolean => {
  const Real = sample.constructor as new (context: Context.Context<never>) => AnyFiber
  let assigned = false
  class Probe extends Real {}
  Object.defineProperty(Probe.prototype, "interruptible", {
    set: () => {
      assigned = true
    }
  })
  void new Probe(Context.empty())
  return assigned
}
