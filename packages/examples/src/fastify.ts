/** A server that is not written in Effect uses a pool through one ManagedRuntime. GET /fib/30 */
import { Deadline, WorkerPool } from "@heddle/core"
import { NodeWorkerPool } from "@heddle/node"
import { Effect, ManagedRuntime } from "effect"
import Fastify from "fastify"
import tasks from "./tasks/demo.ts"

class Cpu extends WorkerPool.Service<Cpu>()("Cpu", tasks) {}

const runtime = ManagedRuntime.make(NodeWorkerPool.layer(Cpu))
const cpu = await runtime.runPromise(Cpu)
const app = Fastify()

const schema = { params: { type: "object", properties: { n: { type: "integer", minimum: 0, maximum: 90 } } } }
app.get<{ Params: { n: number } }>("/fib/:n", { schema }, async (request, reply) => {
  const gone = new AbortController()
  reply.raw.on("close", () => gone.abort())
  const [status, body] = await runtime.runPromise(
    cpu.run.fib(request.params.n).pipe(
      Deadline.within("2 seconds"),
      Effect.match({
        onSuccess: (value) => [200, { value }] as const,
        onFailure: (error) => [error._tag === "TimeoutError" ? 504 : 503, { error: error._tag }] as const
      })
    ),
    { signal: gone.signal }
  )
  return reply.code(status).send(body)
})

// Requests finish first, because disposing of the runtime would interrupt them.
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => void app.close().then(() => runtime.dispose()))

console.log(`Listening on ${await app.listen({ host: "127.0.0.1", port: Number(process.env.PORT ?? 3000) })}`)
