/** The fields of Effect's fibers that Heddle uses and Effect does not export. `check.ts` tries each. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import type * as LogLevel from "effect/LogLevel"
import type * as Tracer from "effect/Tracer"

export { combine as combineSupervisors, Supervisor } from "effect/Supervisor"

export type AnyFiber = Fiber.Fiber<unknown, unknown>

/** What a pool reads of the fiber that calls it. */
export type Caller = Pick<AnyFiber, "context" | "cache" | "getRef">

interface AsyncContext {
  runInAsyncScope(run: () => void, self: unknown): void
  emitDestroy(): void
}

type Observer = (exit: Exit.Exit<unknown, unknown>) => void

interface Internals {
  _observers: Array<Observer> | undefined
  readonly interruptible: boolean
  readonly supervisor: unknown
  readonly _asyncContext: AsyncContext | undefined
}

export const isInterruptible = (fiber: AnyFiber): boolean => (fiber as unknown as Internals).interruptible

/** Observes a live fiber ahead of its other observers, because Effect skips those that follow one that throws. */
export const observeFirst = (fiber: AnyFiber, observer: Observer): void => {
  const internals = fiber as unknown as Internals
  // `addObserver` would push on an empty array, which V8 then gives room for 17.
  if (internals._observers === undefined) internals._observers = [observer]
  else internals._observers.unshift(observer)
}

/** Calls `run` with the `AsyncLocalStorage` values of a suspended fiber, in place of those of whoever is running. */
export const inAsyncContextOf = <Self>(fiber: Caller, self: Self, run: (this: Self) => void): void => {
  const context = (fiber as unknown as Internals)._asyncContext
  if (context === undefined) run.call(self)
  else context.runInAsyncScope(run, self)
}

type AsyncContextClass = new (type: string) => AsyncContext

/** The class with which Effect keeps a suspended fiber's async context. `null` on a runtime that has none. */
let asyncContextClass: AsyncContextClass | null | undefined

const findAsyncContextClass = (): AsyncContextClass | null => {
  const fiber = Effect.runFork(Effect.never)
  const found = (fiber as unknown as Internals)._asyncContext?.constructor as AsyncContextClass | undefined
  fiber.interruptUnsafe()
  return found ?? null
}

/** Stands for a fiber as it was when it made a call, though the fiber carries on. */
export class FiberSnapshot implements Caller {
  readonly context: Caller["context"]
  readonly cache: Caller["cache"]
  private _asyncContext: AsyncContext | undefined = undefined

  constructor(fiber: Caller, context: Caller["context"]) {
    this.context = context
    this.cache = fiber.cache
  }

  getRef<A>(reference: Context.Reference<A>): A {
    return Context.get(this.context, reference)
  }

  /** Keeps the `AsyncLocalStorage` values of the running code, until `release`. */
  captureAsyncContext(): void {
    if (asyncContextClass === undefined) asyncContextClass = findAsyncContextClass()
    if (asyncContextClass !== null) this._asyncContext = new asyncContextClass("heddle/Future")
  }

  release(): void {
    this._asyncContext?.emitDestroy()
    this._asyncContext = undefined
  }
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

export const spanOf = (fiber: Caller): Tracer.AnySpan | undefined => fiber.cache.span

export const logLevelOf = (fiber: Caller): LogLevel.LogLevel => fiber.cache.minimumLogLevel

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
