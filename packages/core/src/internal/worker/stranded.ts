/**
 * Finds the cancelled jobs that nothing can resume: those whose continuation has become garbage. It is loaded only when
 * a closing pool asks.
 *
 * An empty event loop would prove less. An unreferenced timer or socket, or `Atomics.waitAsync`, does not keep the loop
 * alive and can still resume a task, and a Layer's handles keep it alive and cannot.
 */
import type { JobId } from "../base/ids.ts"
import type { Invocation } from "../task/invocation.ts"
import type { WorkerContext } from "./context.ts"

/** A collection blocks the thread for some 2 ms a megabyte, so this lets it take a tenth of the time that is left. */
const BYTES_PER_MILLI = 50_000

const continuations = new WeakMap<Invocation, WeakRef<object>>()

/** The worker's own references would keep the continuation alive. It has no use for them once the task is told to stop. */
const weaken = (invocation: Invocation): void => {
  if (invocation.resume === undefined) return
  continuations.set(invocation, new WeakRef(invocation.resume))
  invocation.resume = invocation.fiber = undefined
}

/** The parts of a job that forks may be on other threads. */
const cancelled = ({ invocations, multiplexer }: WorkerContext): Array<Invocation> =>
  [...invocations, ...(multiplexer?.waiting.values() ?? [])].filter(({ halted, job }) => halted && !job.route.forks)

const isStranded = (invocation: Invocation): boolean =>
  continuations.has(invocation) && continuations.get(invocation)!.deref() === undefined

/** The host will end the worker's jobs at `deadline` in any case. */
export const findStranded = (context: WorkerContext, deadline: number): void => {
  const { guest, reporter } = context
  const answer = (jobIds: Array<JobId>): void => reporter.send(0, { type: "Stranded", jobIds })
  const suspects = cancelled(context)
  if (suspects.length === 0 || guest.heapUsed() > (deadline - guest.now()) * BYTES_PER_MILLI) return answer([])
  suspects.forEach(weaken)
  guest.collectGarbage(() => answer(cancelled(context).flatMap((each) => (isStranded(each) ? [each.job.id] : []))))
}
