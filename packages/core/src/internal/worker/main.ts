/** A worker from start to exit. The runtime's bootstrap imports the task module and calls this through its task set. */
import { Lazy } from "../base/lazy.ts"
import type { Guest } from "../base/platform.ts"
import type { Init } from "../protocol/commands.ts"
import { makeLocalBuffer } from "../shm/controlBlock.ts"
import { type DeclaredService, tasksPerWorkerFor } from "../task/hostServices.ts"
import { unfitForManifest } from "../task/manifest.ts"
import { defect } from "../task/outcome.ts"
import { needsOf, type Route, routesOf, otherTasks } from "../task/route.ts"
import { Memory } from "../wire/format.ts"
import { toPortable } from "../wire/portable.ts"
import { Broadcaster } from "./broadcast.ts"
import { CatchUp } from "./catchUp.ts"
import { WorkerContext } from "./context.ts"
import { JobRunner } from "./jobRunner.ts"
import { Loop } from "./loop.ts"
import type { StartProblem, WorkerPlugin } from "./plugin.ts"

const hostLinks = new Lazy(() => import("./hostLink.ts"))
const multiplexing = new Lazy(() => import("./multiplexLoop.ts"))

export const serve = async (
  tasks: Readonly<Record<string, unknown>>,
  plugin: WorkerPlugin,
  services: ReadonlyArray<DeclaredService>,
  runtime: Guest,
  init: Init
): Promise<void> => {
  const link = services.length === 0 ? undefined : new (await hostLinks.load()).HostLink(runtime, services)
  const guest = link?.guest ?? runtime
  const buffer = init.shared?.controlBlock ?? makeLocalBuffer()
  guest.exposeControlBlock(buffer)
  const routes = routesOf(init.pool, tasks, !init.hostHasTasks)
  await Promise.all(needsOf(routes).map((module) => module.load()))
  const context = new WorkerContext(guest, init, new Memory(guest, buffer), routes, plugin)
  const { effects, reporter } = context
  const tasksPerWorker = tasksPerWorkerFor(init.tasksPerWorker, link !== undefined)
  const several = tasksPerWorker > 1 ? await multiplexing.load() : undefined
  context.multiplexer = several && new several.Multiplexer(context, tasksPerWorker, () => link?.holdReplies())
  const runner = new JobRunner(context, init)
  const broadcaster = new Broadcaster(context, init.level)
  const catchUp = new CatchUp(context, broadcaster)

  const retire = async (): Promise<void> => {
    const closed = await effects.close()
    if (closed._tag === "Failure")
      reporter.log(0, "Error", `Pool "${init.pool}": a worker's finalizer failed`, closed.cause)
    context.flush(undefined)
    guest.exit()
  }

  let failure = mismatch(routes, init) ?? (await link?.connect(context, init)) ?? (await effects.start(context.host))
  if (failure === undefined) {
    guest.onUncaught((error, owner) => {
      // A task whose own callback has thrown may never end, and its thread's state cannot be trusted.
      if (owner !== undefined && owner === context.job?.id) return false
      const waiting = context.multiplexer?.waiting.get(owner ?? 0)
      if (waiting !== undefined) return (runner.crash(waiting, error), true)
      const message = `Pool "${init.pool}": a stray error was thrown in a worker, by code that no running task owns`
      reporter.log(0, "Error", message, defect(error))
      return true
    })
    failure = await catchUp.run(init)
  }
  if (failure === undefined)
    return guest.defer(() =>
      new (several?.MultiplexLoop ?? Loop)(context, init, runner, broadcaster, retire).start(catchUp.takeCommands())
    )
  reporter.send(0, { type: "StartFailed", problem: failure.problem, cause: toPortable(failure.cause) })
  await retire()
}

const mismatch = (routes: ReadonlyArray<Route>, { hostHasTasks, signature }: Init): StartProblem | undefined => {
  const problem = otherTasks(routes, signature) ?? (hostHasTasks ? undefined : unfitForManifest(routes))
  return problem === undefined ? undefined : { problem, cause: undefined }
}
