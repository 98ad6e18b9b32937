/** What becomes of calls and broadcasts when their worker has gone, or none can start. */
import * as Cause from "effect/Cause"
import * as Exit from "effect/Exit"
import { WorkerLost } from "../../Errors.ts"
import { SETTLED } from "../admission/ticket.ts"
import type { Loss } from "../platform.ts"
import type { Route } from "../task.ts"
import { claimant } from "../transport/lanes.ts"
import { stopJob } from "../transport/offers.ts"
import { vacateSeat } from "../transport/recovery.ts"
import type { AnyExit, Call } from "./call.ts"
import type { PoolEngine } from "./engine.ts"
import { abandonSpans } from "./telemetry.ts"
import type { Worker } from "./worker.ts"

export const lost = (route: Route, loss: Loss): AnyExit =>
  Exit.fail(new WorkerLost({ executor: route.pool, task: route.name, ...loss }))

const unavailable = (route: Route, { cause, detail }: Loss): AnyExit =>
  lost(route, { reason: "unavailable", detail: `no worker can start (${detail})`, cause })

/** Logs a loss that no caller will hear of. */
const reportUnnoticed = (engine: PoolEngine, { killed, phase }: Worker, loss: Loss): void => {
  const cause = loss.cause === undefined ? Cause.empty : Cause.die(loss.cause)
  if (phase === "ready" && !killed) engine.log("Warn", `an idle worker was lost: ${loss.detail}`, cause)
  else if (phase === "retiring" && loss.code !== 0 && !engine.abandoned)
    engine.log("Warn", `a worker was lost while it retired: ${loss.detail}`, cause)
}

/** Fails what a worker held. Its last mail has been read. */
export const bury = (engine: PoolEngine, worker: Worker, loss: Loss, vacated: () => void): void => {
  const { broadcasts, dispatcher, reaper } = engine
  const helped = dispatcher.callOf(worker.job)
  const claimed = dispatcher.onBoard().filter((call) => claimant(dispatcher.words, call.entry) === worker.seat)
  const broadcast = broadcasts.routeOf(worker.broadcasting, worker)
  if (broadcast) broadcasts.acknowledge(worker.broadcasting, worker, lost(broadcast, loss))
  broadcasts.excuse(worker)
  if (!helped && !broadcast && claimed.length === 0) reportUnnoticed(engine, worker, loss)
  abandonSpans(worker.spans, engine.context)
  const hurt = new Set(helped === undefined ? claimed : [helped, ...claimed])
  for (const call of hurt) {
    call.loss ??= loss
    stopJob(dispatcher.words, call.entry)
  }
  worker.job = 0
  vacateSeat(dispatcher.words, worker.seat)
  // It may have died after taking on the duty to wake the host.
  engine.mail()
  // Helpers may still write to this seat's cells, and a call must not end before they have.
  let unfinished = hurt.size
  for (const call of hurt) {
    call.orphaned ||= claimed.includes(call)
    reaper.stop(call, () => {
      if (call.orphaned) engine.finish(call, undefined)
      if (--unfinished === 0) vacated()
    })
  }
  if (hurt.size === 0) vacated()
}

/** Fails what would otherwise wait for a worker that has just failed to start. Returns whether there was any. */
export const failUnservable = ({ admission, broadcasts, crew }: PoolEngine): boolean => {
  const shared = crew.outage()
  const pending = broadcasts.pending.size
  if (shared !== undefined) broadcasts.failUnassigned((route) => unavailable(route, shared))
  let failed = pending - broadcasts.pending.size
  // Each call that fails makes room for a waiting caller, who would fare no better.
  for (let before = -1; before < failed;) {
    before = failed
    for (const call of [...admission.queue.toArray(), ...admission.running.toArray()] as Array<Call>) {
      const outage = call.state === SETTLED ? undefined : crew.outage(call.boardLane)
      if (outage === undefined || !call.withdraw()) continue
      call.deliver(unavailable(call.route, outage))
      admission.settle(call, "failed")
      failed++
    }
  }
  return failed > 0
}
