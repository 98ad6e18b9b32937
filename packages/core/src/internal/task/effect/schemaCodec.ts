import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type * as SchemaAST from "effect/SchemaAST"
import { collectTransferables, compileParsers } from "../../effect/schema.ts"
import { DESCRIBED } from "../../wire/writer.ts"
import { Codec } from "../codec.ts"
import { needsTransforming, nodesOf, toCloneable } from "./cloneable.ts"
import { isAmbiguous, widen } from "./unions.ts"

const OPEN_ENDED: ReadonlySet<string> = new Set(["Any", "Unknown", "ObjectKeyword", "Declaration"])

const isOpenEnded = (node: SchemaAST.AST): boolean =>
  OPEN_ENDED.has(node._tag) ||
  (node._tag === "Objects" &&
    (node.propertySignatures.some(({ name }) => typeof name === "symbol") ||
      node.indexSignatures.some(({ parameter }) => parameter._tag === "Symbol")))

/** Checks and encodes a value by its schema before it is written. */
export class SchemaCodec extends Codec {
  private readonly check: ((value: unknown) => unknown) | undefined = undefined
  private readonly transform: ((value: unknown) => Effect.Effect<unknown, unknown>) | undefined = undefined
  private readonly rebuild: ((encoded: unknown) => unknown) | undefined = undefined

  constructor(declared: Schema.Codec<unknown, unknown>) {
    super()
    const nodes = nodesOf(declared.ast)
    this.transforms = nodes.some(needsTransforming)
    const whole = nodes.some(isAmbiguous) ? widen(declared.ast) : declared.ast
    const schema = Schema.make<Schema.Codec<unknown, unknown>>(this.transforms ? toCloneable(whole) : whole)
    compileParsers(schema.ast)
    if (this.transforms) this.transform = Schema.encodeUnknownEffect(schema)
    else this.check = Schema.encodeUnknownSync(schema)
    // The sender has checked the value. Only a declared class could fail to arrive as what it was.
    if (this.transforms || nodes.some((node) => node._tag === "Declaration"))
      this.rebuild = Schema.decodeUnknownSync(schema)
    if (!nodes.some(isOpenEnded)) this.fidelity = DESCRIBED
  }

  override encode(value: unknown, movable?: Array<Transferable>): unknown {
    if (this.transform === undefined) return this.check!(value)
    const collector = collectTransferables()
    const exit = Effect.runSyncExitWith(collector.context)(this.transform(value))
    if (exit._tag === "Failure") throw Cause.squash(exit.cause)
    movable?.push(...collector.read())
    return exit.value
  }

  override decode(encoded: unknown): unknown {
    return this.rebuild === undefined ? encoded : this.rebuild(encoded)
  }
}
