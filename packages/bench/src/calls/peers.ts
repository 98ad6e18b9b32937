import { fileURLToPath } from "node:url"
import type * as Poolifier from "poolifier"

export interface Peer {
  readonly call: (payload: any) => Promise<unknown>
  readonly close: () => Promise<unknown>
}

const file = fileURLToPath(new URL("peerWorker.ts", import.meta.url))
const two = { filename: file, minThreads: 2, maxThreads: 2 }

const piscina =
  (concurrentTasksPerWorker: number) =>
  async (env: NodeJS.ProcessEnv): Promise<Peer> => {
    const pool = new (await import("piscina")).Piscina({
      ...two,
      concurrentTasksPerWorker,
      recordTiming: false,
      env: env as Record<string, string>
    })
    return { call: (payload) => pool.run(payload), close: () => pool.destroy() }
  }

const tinypool =
  (concurrentTasksPerWorker: number, runtime: "worker_threads" | "child_process" = "worker_threads") =>
  async (env: NodeJS.ProcessEnv): Promise<Peer> => {
    const pool = new (await import("tinypool")).Tinypool({
      ...two,
      concurrentTasksPerWorker,
      runtime,
      env: env as Record<string, string>
    })
    return { call: (payload) => pool.run(payload), close: () => pool.destroy() }
  }

const poolifier =
  (
    make: (library: typeof Poolifier, env: NodeJS.ProcessEnv) => Pick<Poolifier.FixedThreadPool, "execute" | "destroy">
  ) =>
  async (env: NodeJS.ProcessEnv): Promise<Peer> => {
    const pool = make(await import("poolifier"), env)
    return { call: (payload) => pool.execute(payload), close: () => pool.destroy() }
  }

/** piscina and tinypool are faster on small calls with 16 tasks a worker, and on some large ones with 1. */
const peers: Record<string, (env: NodeJS.ProcessEnv) => Promise<Peer>> = {
  piscina: piscina(1),
  "piscina ×16": piscina(16),
  tinypool: tinypool(1),
  "tinypool ×16": tinypool(16),
  "tinypool processes": tinypool(16, "child_process"),
  poolifier: poolifier(
    ({ FixedThreadPool }, env) => new FixedThreadPool(2, file, { workerOptions: { env }, enableEvents: false })
  ),
  "poolifier, queued": poolifier(
    ({ FixedThreadPool }, env) =>
      new FixedThreadPool(2, file, { workerOptions: { env }, enableEvents: false, enableTasksQueue: true })
  ),
  "poolifier processes": poolifier(
    ({ FixedClusterPool }, env) => new FixedClusterPool(2, file, { env, enableEvents: false })
  ),
  workerpool: async (env) => {
    const pool = (await import("workerpool")).default.pool(file, {
      minWorkers: 2,
      maxWorkers: 2,
      workerThreadOpts: { env }
    })
    return {
      call: (payload) => pool.exec("work", [payload]) as unknown as Promise<unknown>,
      close: async () => pool.terminate()
    }
  }
}

export const startPeer = (name: string, task: string): Promise<Peer> =>
  peers[name]({ ...process.env, PEER: name, TASK: task })
