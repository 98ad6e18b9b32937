import * as Task from "@heddle/core/Task"
import * as TaskSet from "@heddle/core/TaskSet"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import { setTimeout as delay } from "node:timers/promises"
import { stageAt } from "../pool/fixtures/stage.ts"
import { blockOn } from "../stopping/plainTasks.ts"

/** `call` runs whatever the test has given it. */
export class Host extends Context.Service()("Host") {}

const nap = new Int32Array(new SharedArrayBuffer(4))

/** Holds the thread for `millis`, having first held it until the gate in `dir` is open. */
const compute = ({ dir, millis = 0 }) => {
  if (dir !== undefined) blockOn(stageAt(dir))
  Atomics.wait(nap, 0, 0, millis)
}

export default TaskSet.make(
  import.meta.url,
  {
    double: Task.make({ run: (n) => n * 2 }),
    blocks: Task.make({ run: compute }),
    effect: Task.make({ run: (job) => Host.use((host) => Effect.map(host.call(job.id), () => compute(job))) }),
    plain: Task.make({
      run: (job, cx) =>
        cx
          .host(Host)
          .call(job.id)
          .then(() => compute(job))
    }),
    timer: Task.make({ run: (job) => delay(10).then(() => compute(job)) })
  },
  { host: [Host] }
)
