/** Drives one server on the loopback interface, open-loop: requests are sent on schedule, however slow the answers. */
import { execFileSync, spawn } from "node:child_process"
import { once } from "node:events"
import { Agent, request } from "node:http"
import { createInterface } from "node:readline"
import { text } from "node:stream/consumers"
import { setTimeout as sleep } from "node:timers/promises"
import { check, percentile } from "../harness.ts"

const DEADLINE_MILLIS = 300
const WARM_UP_MILLIS = 2000
const MEASURED_MILLIS = 6000

export interface Job {
  readonly rounds: number
  /** The right digest for each seed. */
  readonly digests: ReadonlyArray<number>
}

export interface Outcome {
  readonly inTime: number
  readonly cheapP99: number
  /** Resident megabytes, halfway through and at the end. */
  readonly memory: readonly [number, number]
}

const residentMb = (pid: number): number => Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)])) / 1024

export const drive = async (
  [command, ...args]: ReadonlyArray<string>,
  perSecond: number,
  job: Job
): Promise<Outcome> => {
  const server = spawn(command, args, {
    env: { ...process.env, PORT: "0", THREADS: "2" },
    stdio: ["ignore", "pipe", "inherit"]
  })
  const agent = new Agent({ keepAlive: true })
  try {
    const [line] = await once(createInterface({ input: server.stdout }), "line")
    const port = /127\.0\.0\.1:(\d+)/.exec(line)![1]
    const send = async (path: string, body?: object): Promise<any> => {
      const sent = request({ host: "127.0.0.1", port, path, method: body ? "POST" : "GET", agent }).end(
        JSON.stringify(body)
      )
      const [response] = await once(sent, "response")
      const answer = await text(response)
      return response.statusCode === 200 ? JSON.parse(answer) : undefined
    }
    // Every worker must be up before the clock starts.
    for (let tries = 0; tries < 20; tries++)
      await Promise.all([1, 2, 3].map((seed) => send("/digest", { seed, rounds: job.rounds })))

    const began = performance.now()
    const schedule = async (rate: number, ask: (i: number) => Promise<boolean>): Promise<Array<number>> => {
      const answers: Array<Promise<number>> = []
      for (let i = 0, due = 0; due < WARM_UP_MILLIS + MEASURED_MILLIS; due = (++i * 1000) / rate) {
        const early = began + due - performance.now()
        if (early > 0) await sleep(early)
        const dueAt = began + due
        const latency = ask(i).then((served) => (served ? performance.now() - dueAt : Infinity))
        if (due >= WARM_UP_MILLIS) answers.push(latency)
      }
      return Promise.all(answers)
    }
    const [digests, cheap, halfway] = await Promise.all([
      schedule(perSecond, async (i) => {
        const seed = i % job.digests.length
        const answer = await send("/digest", { seed, rounds: job.rounds })
        check(answer === undefined || answer.digest === job.digests[seed], "a digest")
        return answer !== undefined
      }),
      schedule(50, async () => (await send("/health")) !== undefined),
      sleep(WARM_UP_MILLIS + MEASURED_MILLIS / 2).then(() => residentMb(server.pid!))
    ])
    return {
      inTime: digests.filter((millis) => millis <= DEADLINE_MILLIS).length / (MEASURED_MILLIS / 1000),
      cheapP99: percentile(cheap, 0.99),
      memory: [halfway, residentMb(server.pid!)]
    }
  } finally {
    agent.destroy()
    server.kill("SIGKILL")
    await once(server, "exit")
  }
}
