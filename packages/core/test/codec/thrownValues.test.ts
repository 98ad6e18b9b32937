import { describe, expect, it } from "@effect/vitest"
import { Cause, Data, Option, Redacted, Schema } from "effect"
import { serialize } from "node:v8"
import { unpackCause } from "../../src/internal/task/effect/exit.ts"
import { packFailure } from "../../src/internal/task/failure.ts"
import { schemaCodecs } from "../../src/internal/task/effect/define.ts"
import { toPortable } from "../../src/internal/wire/portable.ts"
import { routesOf } from "../../src/internal/task/route.ts"
import * as Task from "../../src/Task.ts"
import { nested } from "./values.ts"
import { cross } from "./wire.ts"

await schemaCodecs.load()

const carry = (thrown) => cross(toPortable(thrown))

describe("a thrown value", () => {
  it("keeps its name, message, stack, cause and own fields", () => {
    class ParseError extends TypeError {
      name = "ParseError"
      line = 7n
    }
    const thrown = new ParseError("bad input", { cause: Object.assign(new Error("inner"), { code: "E_INNER" }) })
    const arrived = carry(thrown)
    expect(arrived).toBeInstanceOf(TypeError)
    expect(arrived).toMatchObject({ name: "ParseError", message: "bad input", stack: thrown.stack, line: 7n })
    expect(arrived.cause).toMatchObject({ message: "inner", code: "E_INNER" })
  })

  it("keeps the errors of an AggregateError, the tag of a tagged error and the name of a DOMException", () => {
    class Missing extends Data.TaggedError("Missing") {}
    const { errors } = carry(new AggregateError([new Missing({ id: 1 }), new DOMException("stop", "AbortError")]))
    expect(errors[0]).toMatchObject({ _tag: "Missing", name: "Missing", id: 1 })
    expect(errors[1]).toMatchObject({ name: "AbortError", message: "stop" })
  })

  it("keeps cycles through errors, objects and collections", () => {
    const thrown = new Error("loop")
    Object.assign(thrown, { cause: thrown, around: { map: new Map([[thrown, new Set([thrown])]]) } })
    const arrived = carry(thrown)
    expect(arrived.cause).toBe(arrived)
    expect(arrived.around.map.get(arrived).has(arrived)).toBe(true)
  })

  it.each([null, undefined, NaN, "text", 1n, [1, [2]], new Date(5)])("may be %o", (thrown) => {
    expect(carry(thrown)).toEqual(thrown)
  })

  it("describes what cannot be cloned, and keeps the rest", () => {
    const { proxy, revoke } = Proxy.revocable({}, {})
    revoke()
    const thrown = {
      kept: 1,
      retry() {},
      symbol: Symbol("s"),
      proxy,
      get broken() {
        throw new Error("no")
      }
    }
    const unreadable = "[Unreadable]"
    expect(carry(thrown)).toEqual({
      kept: 1,
      retry: "[Function retry]",
      symbol: "Symbol(s)",
      proxy: unreadable,
      broken: unreadable
    })
    expect(JSON.stringify(carry(nested(100_000)))).toContain("[Too deep]")
  })

  it("does not reveal a Redacted", () => {
    expect(JSON.stringify(carry({ token: Option.some(Redacted.make("secret")) }))).not.toContain("secret")
  })

  it("can leave a process although it holds shared memory", () => {
    const view = new Int32Array(new SharedArrayBuffer(16), 4, 2).fill(9)
    const portable = toPortable({ view })
    expect(portable.view.buffer).toBeInstanceOf(ArrayBuffer)
    expect(serialize(portable).length).toBeGreaterThan(0)
    expect(portable).toEqual({ view: Int32Array.of(9, 9) })
  })
})

describe("a task's cause", () => {
  class Overdrawn extends Schema.TaggedError()("Overdrawn", {
    by: Schema.Option(Schema.BigInt),
    note: Schema.Unknown
  }) {}
  const [declaring, silent] = routesOf("Bank", {
    declaring: Task.make({ error: Overdrawn, run: () => 1 }),
    silent: Task.make({ run: () => 1 })
  })
  const reasonsOf = (cause, route) => unpackCause(cross(packFailure(cause, route)), route).reasons
  const error = new Overdrawn({ by: Option.some(5n), note: new Set([1]) })

  it("gives a declared error as its own class, beside the other reasons", () => {
    const [failed, died] = reasonsOf(Cause.combine(Cause.fail(error), Cause.die("in a finalizer")), declaring)
    expect(failed.error).toBeInstanceOf(Overdrawn)
    expect(failed.error).toMatchObject({ by: Option.some(5n), note: new Set([1]), stack: error.stack })
    expect(died.defect).toBe("in a finalizer")
  })

  it("gives an undeclared error as a defect", () => {
    expect(reasonsOf(Cause.fail(error), silent)[0].defect).toMatchObject({ _tag: "Overdrawn" })
  })

  it.each([
    ["breaks its schema", "other"],
    ["holds a function", new Overdrawn({ by: Option.none(), note: () => 1 })],
    ["is too deep", new Overdrawn({ by: Option.none(), note: nested(1600) })]
  ])("gives a defect that names the task when the error %s", (_, unfit) => {
    const [{ defect }] = reasonsOf(Cause.fail(unfit), declaring)
    expect(defect.message).toContain(`Pool "Bank", task "declaring": its error cannot be sent`)
  })
})
