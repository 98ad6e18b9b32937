import { expect, layer, vi } from "@effect/vitest"
import { WorkerPool } from "@heddle/core"
import { NodeWorkerPool } from "@heddle/node"
import { ClusterWorkerPool } from "@heddle/node/cluster"
import { Effect, Exit, Layer, References } from "effect"
import { Socket } from "node:net"
import { seeded } from "../../../core/test/codec/values.ts"
import { sqliteStorage } from "../cluster/fixtures/setUp.ts"
import { problemOf, realTime } from "../data/pool.ts"
import { describe, nest, spoiled } from "./generate.ts"
import { Late, platformObjects, Values } from "./tasks.ts"

const initialData = nest(seeded(1), 6)

const cluster = Layer.unwrap(
  Effect.map(sqliteStorage, ({ storage }) =>
    Layer.provide(
      ClusterWorkerPool.layerClient(Values, { storage }),
      ClusterWorkerPool.layerRunner(Values, { storage, size: 1, initialData })
    )
  )
)

const pools = {
  threads: NodeWorkerPool.layer(Values, { size: 2, forceHandoffs: true, initialData }),
  processes: NodeWorkerPool.layer(Values, { size: 1, isolation: "process", initialData }),
  inline: WorkerPool.layerInline(Values, { initialData }),
  cluster
}

const seeds = (count) => Array.from({ length: count }, (_, seed) => seed)

for (const [kind, pool] of Object.entries(pools)) {
  const quiet = Layer.succeed(References.MinimumLogLevel, "Error")
  layer(Layer.provideMerge(pool, quiet), realTime)(`values on ${kind}`, (it) => {
    const test = (name, body) => it.effect(name, () => Values.use(({ run }) => Effect.gen(() => body(run))))

    test("a nest of any kinds arrives as itself: as a payload, a result and an error", function* (run) {
      for (const seed of seeds(200)) {
        const expected = describe(nest(seeded(seed)))
        expect(yield* run.describe(nest(seeded(seed))), `seed ${seed}`).toEqual(expected)
        expect(describe((yield* run.nest(seed))[0]), `seed ${seed}`).toEqual(expected)
        expect(describe((yield* Effect.flip(run.failWith(seed))).detail), `seed ${seed}`).toEqual(expected)
      }
    })

    test("so does initialData", function* (run) {
      expect(yield* run.initialData()).toEqual(describe(initialData))
    })

    test("a part that cannot cross fails its call, with its path and a remedy", function* (run) {
      for (const seed of seeds(100)) {
        const { problem, value } = spoiled(seeded(seed))
        const messages = [(yield* problemOf(run.echo(value))).message, (yield* problemOf(run.spoil(seed))).message]
        expect(messages[0], `seed ${seed}`).toContain(`task "echo": its payload cannot be sent: ${problem}`)
        expect(messages[1], `seed ${seed}`).toContain(`task "spoil": its result cannot be sent: ${problem}`)
        expect(messages[0]).toMatch(/\. (Send plain data|Keep it under)/)
      }
    })

    test("a Buffer stays one, and brings only its own bytes", function* (run) {
      expect((yield* run.text(Buffer.from("hi"))).toString()).toBe("hi!")
      expect(yield* run.bufferSizes([Buffer.from("one"), Buffer.from("three")])).toEqual([3, 5])
    })

    test("views that overlap still do", function* (run) {
      const whole = Buffer.from("abcdef")
      const [left, right] = yield* run.echo([whole.subarray(0, 4), whole.subarray(2)])
      left.fill("x")
      expect([right.toString(), left.buffer.byteLength]).toEqual(["xxef", 6])
    })

    test("a Blob, a key or a module arrives, or is refused where it would have to leave its process", function* (run) {
      for (const [name, make] of Object.entries(platformObjects)) {
        const held = yield* Effect.promise(async () => make())
        for (const call of [run.echo({ held }), run.platformObject(name)]) {
          if (kind === "threads" || kind === "inline") expect((yield* call).held).toBeInstanceOf(held.constructor)
          else expect((yield* problemOf(call)).message).toContain(`${name} at held cannot leave its process`)
        }
      }
    })

    test("a union keeps a field that only its later member declares", function* (run) {
      const orders = [{ id: 1 }, { id: 2, discount: 0.5 }]
      expect(yield* run.order([...orders, { id: 3, discount: 0.1, other: 1 }])).toEqual([
        ...orders,
        { id: 3, discount: 0.1 }
      ])
    })

    test("the value of a fork or a pipeline is never run", function* (run) {
      for (const call of [(name) => run.forked({ name }), run.found]) {
        expect(yield* call("exit")).toEqual(Exit.fail("kept"))
        expect(yield* call("effect")).toEqual(Exit.succeed(1))
        expect(yield* call("error")).toBeInstanceOf(Late)
      }
    })

    if (kind !== "cluster") return

    test("a small Buffer does not take its neighbours in Node's pool to the network", function* (run) {
      const write = vi.spyOn(Socket.prototype, "write")
      const [secret, hello] = [Buffer.from("a neighbour's secret"), Buffer.from("hello")]
      yield* Effect.annotateLogs(run.echo(hello), { hello })
      const sent = Buffer.concat(write.mock.calls.map(([chunk]) => Buffer.from(chunk)))
      write.mockRestore()
      expect([secret.buffer === hello.buffer, sent.includes(hello), sent.includes(secret)]).toEqual([true, true, false])
    })
  })
}
