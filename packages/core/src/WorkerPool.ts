/** Pools of workers for CPU work. `NodeWorkerPool.layer` in `@heddle/node` provides one on threads or processes. */
import * as Cause from "effect/Cause"
import * as Context from "effect/Context"
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type * as Exit from "effect/Exit"
import type * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import type * as Scope from "effect/Scope"
import type * as Stream from "effect/Stream"
import type { Cancelled, InvalidConfig, Rejected, StartFailed, WorkerLost } from "./Errors.ts"
import type {
  Controls,
  Limit,
  PoolOptions,
  RunTimeout,
  SchedulingOptions,
  Size,
  TimedOut,
  WhenFull
} from "./Executor.ts"
import type { Future } from "./Future.ts"
import { isHandle } from "./internal/base/handles.ts"
import { inlinePools } from "./internal/inline/lazy.ts"
import { loaded } from "./internal/lifecycle/loading.ts"
import { poolLayer } from "./internal/lifecycle/poolLayer.ts"
import { PayloadIndex } from "./internal/pool/blame.ts"
import { makeHandle } from "./internal/pool/handle.ts"
import type { WithData } from "./internal/task/effect/hostTypes.ts"
import type { OwnerOption } from "./Pools.ts"
import type { WorkerStats } from "./Stats.ts"
import type { StreamTask, Task } from "./Task.ts"
import type { Reference, Tasks, TaskSet } from "./TaskSet.ts"

export { InvalidConfig, Rejected, StartFailed, WorkerLost } from "./internal/errors/classes.ts"
export type { OptionsWith, WithData } from "./internal/task/effect/hostTypes.ts"
export type { WorkerStats } from "./Stats.ts"

/** The options of a worker pool on any runtime. */
export interface Options extends Omit<PoolOptions, "size" | "whenFull"> {
  /** At most 256. Default: the number of processors. */
  readonly size?: Size | undefined
  /** Default `"reject"`. */
  readonly whenFull?: Exclude<WhenFull, "callerRuns"> | undefined
  /** Where the task module is, if not where its task set says: the bundle that it was built into. */
  readonly url?: string | URL | undefined
  /** Copied for each worker. Tasks read it as `cx.initialData`, and their Layer as `TaskSet.InitialData`. */
  readonly initialData?: unknown
  /**
   * How many tasks a worker may hold. It takes another while those wait and no worker is idle, and no faster than it
   * can compute them. Default 1, or 32 for a task set with `host`.
   */
  readonly tasksPerWorker?: number | undefined
  /** Replaces a worker, between tasks, once it has run this many, lived this long, or grown its heap this large. */
  readonly recycle?:
    | {
        readonly tasks?: number | undefined
        readonly age?: Duration.Input | undefined
        readonly heapMb?: number | undefined
      }
    | undefined
  /**
   * How long a worker may take to load its module and build its Layer. Default 20 seconds for each worker a processor
   * has.
   */
  readonly startTimeout?: Duration.Input | undefined
  /** For tests: gives away every fork that an idle thread could take, however small. */
  readonly forceHandoffs?: boolean | undefined
}

/** One run of a task on an inline pool. `attempt` counts from 1. */
export interface Attempt {
  readonly task: string
  readonly payload: unknown
  readonly attempt: number
}

/** The options of an inline pool. */
export interface InlineOptions extends Options {
  /** Asked before each run. If it gives true, the task runs and its worker is then lost, with the result. */
  readonly loseWorker?: ((attempt: Attempt) => boolean) | undefined
}

/**
 * How far a call has come. `total` is known for pipelines, for tasks that give one to `cx.progress`, and for `forEach`
 * and `allSettled`.
 */
export interface Progress {
  readonly done: number
  readonly total: number | undefined
}

/** Options of one call to a worker pool. */
export interface CallOptions extends SchedulingOptions {
  /** Calls with equal keys run on one worker, in order. On a cluster that is the order of one client's calls. */
  readonly key?: string | number | undefined
  /**
   * Called on the caller's thread, at most every 20 ms for each worker. An Effect that it returns is forked. A bulk
   * call counts the payloads that have ended, and not what its tasks give to `cx.progress`.
   */
  readonly onProgress?: ((progress: Progress) => unknown) | undefined
}

type Lost = Rejected | WorkerLost
type Calls<T> = { [K in keyof T as T[K] extends Task<never, any, any, any> ? K : never]: T[K] }
type Streams<T> = Omit<T, keyof Calls<T>>

/**
 * One task's function, which gives `Timed` if it may have a `runTimeout`. It has one signature, because overloads bury
 * the compiler's message for a wrong payload. `L` has no bound, so it is `unknown` to the likes of `ReturnType`.
 */
type Signature<P, Untimed, Timed> = <L = undefined>(
  payload: P,
  options?: unknown extends L ? CallOptions : CallOptions & RunTimeout<L extends Limit ? L : Limit>
) => unknown extends L ? Untimed : [L] extends [undefined] ? Untimed : Timed
/** From a bare generic function, the likes of `Cache.make({ lookup })` would not infer the payload. */
type Call<P, Untimed, Timed> = Signature<P, Untimed, Timed> & { readonly name: string }
/** The compiler points at the wrong item of an array only if it expects an array. */
type Many<P> = ReadonlyArray<P> | Iterable<P>
type Late = Lost | Cause.TimeoutError
type Submitted<A, E> = Effect.Effect<Future<A, E | Cancelled>, Rejected, Scope.Scope>
type Settled<A, E> = Effect.Effect<Array<Exit.Exit<A, E>>>

/** Options of `map` and `mapSettled`. */
export interface MapOptions extends CallOptions {
  /** Emits results as they complete, rather than in the order of their payloads. */
  readonly unordered?: boolean | undefined
  /**
   * How many payloads may be under way, each as a call of its own. By default small tasks are batched, and there are 64
   * calls, or four for each worker if that is more, within the queue's bound.
   */
  readonly concurrency?: number | undefined
}

/** The handle that application code gets, with one function for each task. It can neither close nor resize the pool. */
export interface WorkerPool<T> {
  readonly name: string
  /** Runs a task and waits for it. Interrupting the caller stops the task and waits for that. */
  readonly run: {
    readonly [K in keyof Calls<T>]: T[K] extends Task<infer P, infer A, infer E, any>
      ? Call<P, Effect.Effect<A, E | Lost>, Effect.Effect<A, E | Late>>
      : never
  }
  /** Returns once the task is accepted and its payload captured. The Future belongs to the caller's scope. */
  readonly submit: {
    readonly [K in keyof Calls<T>]: T[K] extends Task<infer P, infer A, infer E, any>
      ? Call<P, Submitted<A, E | Lost>, Submitted<A, E | Late>>
      : never
  }
  /** The results for many payloads, in their order. It waits for room, and the first failure stops the rest. */
  readonly forEach: {
    readonly [K in keyof Calls<T>]: T[K] extends Task<infer P, infer A, infer E, any>
      ? Call<Many<P>, Effect.Effect<Array<A>, E | Lost>, Effect.Effect<Array<A>, E | Late>>
      : never
  }
  /** An Exit for each payload, in their order. It waits for room, and a failure stops nothing. */
  readonly allSettled: {
    readonly [K in keyof Calls<T>]: T[K] extends Task<infer P, infer A, infer E, any>
      ? Call<Many<P>, Settled<A, E | Lost>, Settled<A, E | Late>>
      : never
  }
  /** The results for a Stream of payloads, which is pulled only as fast as they are consumed. */
  readonly map: {
    readonly [K in keyof Calls<T>]: T[K] extends Task<infer P, infer A, infer E, any>
      ? <E2, R, L extends Limit = undefined>(
          payloads: Stream.Stream<P, E2, R>,
          options?: MapOptions & RunTimeout<L>
        ) => Stream.Stream<A, E | E2 | Lost | TimedOut<L>, R>
      : never
  }
  /** As `map`, but it gives each payload with its Exit, and only a failure of the payloads' Stream ends it. */
  readonly mapSettled: {
    readonly [K in keyof Calls<T>]: T[K] extends Task<infer P, infer A, infer E, any>
      ? <Given extends P, E2, R, L extends Limit = undefined>(
          payloads: Stream.Stream<Given, E2, R>,
          options?: MapOptions & RunTimeout<L>
        ) => Stream.Stream<readonly [payload: Given, exit: Exit.Exit<A, E | Lost | TimedOut<L>>], E2, R>
      : never
  }
  /** The output of a stream task. The task keeps its place on a worker until it ends or its consumer leaves. */
  readonly stream: {
    readonly [K in keyof Streams<T>]: T[K] extends StreamTask<infer P, infer I, infer A, infer E, any>
      ? <E2 = never, R = never, L extends Limit = undefined>(
          payload: P,
          options?: CallOptions & RunTimeout<L> & { readonly input?: Stream.Stream<I, E2, R> }
        ) => Stream.Stream<A, E | E2 | Lost | TimedOut<L>, R>
      : never
  }
  /**
   * Runs a task once on every worker, and on every later one before that takes any job. The pool keeps the payload for
   * those, up to 100,000 broadcasts and 1,024 MB. With `replace` it forgets the earlier broadcasts of the same task, which
   * also repairs a pool whose workers cannot replay them. It gives the result of each serving worker that it waited for.
   * One that cannot cross does not fail the broadcast, and throws when it is read.
   */
  readonly broadcast: {
    readonly [K in keyof Calls<T>]: T[K] extends Task<infer P, infer A, infer E, any>
      ? (payload: P, options?: { readonly replace?: boolean }) => Effect.Effect<Array<A>, E | Lost>
      : never
  }
  readonly stats: Effect.Effect<WorkerStats>
}

/** The handle, and the controls that the handle lacks. */
export interface Owner<T> extends Controls {
  readonly pool: WorkerPool<T>
}

/** Whether a value is a worker pool's handle, on any back end. It does not look at the tasks. */
export const isWorkerPool = <T = {}>(value: unknown): value is WorkerPool<T> => isHandle(value, "WorkerPool")

/** A worker pool's service, which knows its tasks. */
export interface Key<Self, T extends Tasks, H = never, D = unknown> extends Context.Key<Self, WorkerPool<T>> {
  readonly taskSet: Reference<T, H, D>
}

type Class<Self, Name extends string, T, Set> = Context.ServiceClass<Self, Name, WorkerPool<T>> & {
  readonly taskSet: Set
}

/**
 * Declares a worker pool as a service.
 *
 * @example
 * ```ts
 * import { Task, TaskSet, WorkerPool } from "@heddle/core"
 * import { Effect } from "effect"
 *
 * const tasks = TaskSet.make(import.meta.url, { square: Task.make({ run: (n: number) => n * n }) })
 * class Cpu extends WorkerPool.Service<Cpu>()("Cpu", tasks) {}
 *
 * // NodeWorkerPool.layer(Cpu) would run them on threads.
 * const squares = Cpu.use((cpu) => cpu.forEach.square([1, 2, 3]))
 * console.log(await Effect.runPromise(Effect.provide(squares, WorkerPool.layerInline(Cpu))))
 * ```
 *
 * ```text
 * [ 1, 4, 9 ]
 * ```
 */
export const Service =
  <Self>(): {
    <const Name extends string, T extends Tasks, H = never, D = unknown>(
      name: Name,
      taskSet: TaskSet<T, H, D>
    ): Class<Self, Name, T, TaskSet<T, H, D>>
    <const Name extends string, T extends Tasks, H = never, D = unknown>(
      name: Name,
      taskSet: Reference<T, H, D>
    ): Class<Self, Name, T, Reference<T, H, D>>
  } =>
  (name: string, taskSet: object): any =>
    Object.assign(Context.Service<Self, unknown>()(name), { taskSet })

/**
 * The index of the payload for which `forEach` or `map` failed. There is none if the failure is not a payload's, or if
 * a process was lost in a batch, of which any payload may have been the cause.
 */
export const payloadIndex = (cause: Cause.Cause<unknown>): Option.Option<number> => {
  const indexes = cause.reasons.map((reason) => Context.getOrUndefined(Cause.reasonAnnotations(reason), PayloadIndex))
  return Option.fromUndefinedOr(indexes.find((index) => index !== undefined))
}

/**
 * For tests: the same tasks on the calling thread and its clock. Payloads, results and forks are copied, so a task
 * that is not pure shows it. The size is 2 unless given, and options about workers are ignored.
 */
export const layerInline = <Self, T extends Tasks, H = never, D = unknown, O = never>(
  service: Key<Self, T, H, D>,
  ...[options]: WithData<InlineOptions & OwnerOption<O>, NoInfer<D>>
): Layer.Layer<Self | NoInfer<O>, InvalidConfig | StartFailed, H> =>
  poolLayer(service, options ?? {}, (rest: InlineOptions) =>
    loaded(inlinePools).pipe(
      Effect.flatMap(({ inlineBackend }) => inlineBackend(service.key, service.taskSet, rest)),
      Effect.map(({ backend, controls }) => [makeHandle<T>(backend), controls])
    )
  )
