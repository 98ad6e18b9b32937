import * as Deferred from "effect/Deferred"
import * as Exit from "effect/Exit"
import type { StartFailed } from "../../Errors.ts"
import type { PoolCore } from "../lifecycle/poolCore.ts"
import type { WorkerSupervisor } from "./supervisor.ts"

/** Follows a pool's first workers, until they are all ready or one has failed. */
export class Startup {
  readonly done: Deferred.Deferred<void, StartFailed> = Deferred.makeUnsafe()
  isPending: boolean = true
  private failure: StartFailed | undefined = undefined

  fail(error: StartFailed): void {
    this.failure ??= error
  }

  /** Ends the start-up, if it has been decided. */
  update(supervisor: WorkerSupervisor, { admission, runQueue }: PoolCore): void {
    const starting = supervisor.workers.filter((worker) => worker.phase === "starting")
    if (this.failure === undefined && admission.open && starting.length > 0) return
    this.isPending = false
    for (const worker of starting) supervisor.kill(worker, { reason: "killed", detail: "the pool did not start" })
    const exit = this.failure === undefined ? Exit.void : Exit.fail(this.failure)
    runQueue.add({ advance: () => Deferred.doneUnsafe(this.done, exit) })
  }
}
