/** Tries the internals whose change would otherwise go unseen, and cut finalizers short or mix up contexts. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as References from "effect/References"
import * as Scope from "effect/Scope"
import * as Tracer from "effect/Tracer"
import { EFFECT_KEY, EXIT_KEY } from "./brands.ts"
import { addPair, peek } from "./context.ts"
import * as Internals from "./fiber.ts"
import { addFinalizer, keyBefore, removeFinalizer } from "./scope.ts"

const nothing = (): void => {}

/** A fiber that is waiting, for as long as `look` runs. */
const waiting = (context: Context.Context<never>, look: (fiber: Internals.AnyFiber) => boolean): boolean => {
  const fiber = Effect.runForkWith(context)(Effect.never)
  try {
    return look(fiber)
  } finally {
    fiber.interruptUnsafe()
  }
}

const probes: Readonly<Record<string, () => boolean>> = {
  "the keys that mark an Effect and an Exit": () =>
    EFFECT_KEY in Effect.never && !(EXIT_KEY in Effect.never) && EXIT_KEY in Exit.void,
  "a fiber's interruptible": () => {
    const look = Effect.withFiber((fiber) => Effect.succeed(Internals.isInterruptible(fiber)))
    // Workers watch the field by putting an accessor on the prototype, which a field defined by the class would hide.
    return (
      Effect.runSync(look) === true &&
      Effect.runSync(Effect.uninterruptible(look)) === false &&
      Internals.canObserveInterruptibility(Effect.runFork(Effect.void))
    )
  },
  "a fiber's supervisor": () => {
    let started = false
    const supervisor = { onStart: () => void (started = true), onEnd: nothing, onBlock: nothing, onUnblock: nothing }
    return waiting(
      Context.make(Internals.Supervisor, supervisor),
      (fiber) => started && Internals.supervisorOf(fiber) === supervisor
    )
  },
  "a fiber's observers": () => {
    const order: Array<string> = []
    waiting(Context.empty(), (fiber) => {
      fiber.addObserver(() => order.push("other"))
      Internals.observeFirst(fiber, () => order.push("first"))
      return true
    })
    return order[0] === "first"
  },
  "a Scope's state": () => {
    const ran: Array<string> = []
    const scope = Scope.makeUnsafe()
    const note = (name: string): Effect.Effect<void> => Effect.sync(() => void ran.push(name))
    const [first, second, removed] = [{}, {}, {}]
    const finalizers = addFinalizer(scope, first, () => note("first"))
    addFinalizer(scope, removed, () => note("removed"))
    addFinalizer(scope, second, () => Effect.void)
    Effect.runSync(Scope.addFinalizer(scope, note("last")))
    removeFinalizer(scope, removed)
    Effect.runSync(Scope.close(scope, Exit.void))
    return ran.join() === "last,first" && keyBefore(finalizers, second) === first
  },
  "a Context's fields": () => {
    const [a, b, c] = ["a", "b", "c"].map((key) =>
      Context.Reference<number | undefined>(key, { defaultValue: () => 0 })
    )
    const context = Context.add(addPair(Context.make(a, 1), b.key, 2, c.key, 3), b, 4)
    const readers = [peek, Context.get, (_: unknown, { key }: typeof a) => context.mapUnsafe.get(key)] as Array<
      typeof peek
    >
    return readers.every((read) => [a, b, c].map((key) => read(context, key)).join() === "1,4,3")
  },
  "a fiber's async context": () => waiting(Context.empty(), (fiber) => "_asyncContext" in fiber),
  "a fiber's cache": () => {
    const span = Tracer.externalSpan({ traceId: "trace", spanId: "span" })
    const context = Context.add(Context.make(Tracer.ParentSpan, span), References.MinimumLogLevel, "Trace")
    return waiting(context, (fiber) => Internals.spanOf(fiber) === span && Internals.logLevelOf(fiber) === "Trace")
  }
}

const passes = (probe: () => boolean): boolean => {
  try {
    return probe()
  } catch {
    return false
  }
}

/** Names those that are not as Heddle expects. */
export const changedInternals = (): Array<string> => Object.keys(probes).filter((name) => !passes(probes[name]))
