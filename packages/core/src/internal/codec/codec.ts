import * as Cause from "effect/Cause"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as SchemaJITCompiler from "effect/schema/SchemaJITCompiler"
import * as SchemaAST from "effect/SchemaAST"
import * as Transferable from "effect/workers/Transferable"
import { needsTransforming, nodesOf, toCloneable } from "./cloneable.ts"
import { copyOf } from "./copy.ts"
import { effectData } from "./effectData.ts"
import { addExtensions } from "./extensions.ts"
import { CLONED, DESCRIBED, type Writer } from "./writer.ts"

/** A schema that needs no services, so that both sides can run it. */
export type Wire<T> = Schema.ConstraintCodec<T, unknown>

addExtensions(effectData)

const same = (value: unknown): unknown => value
const OPEN_ENDED: ReadonlySet<string> = new Set(["Any", "Unknown", "ObjectKeyword", "Declaration"])

const isOpenEnded = (node: SchemaAST.AST): boolean =>
  OPEN_ENDED.has(node._tag) ||
  (node._tag === "Objects" &&
    (node.propertySignatures.some(({ name }) => typeof name === "symbol") ||
      node.indexSignatures.some(({ parameter }) => parameter._tag === "Symbol")))

/** How one kind of value crosses: checked and encoded by its schema if it has one, and then written as it is. */
export class Codec {
  /** Whether the schema changes values on the way, so that they cannot cross without it. */
  readonly transforms: boolean = false
  readonly decode: (encoded: unknown) => unknown = same
  private readonly check: (value: unknown) => unknown = same
  private readonly transform: ((value: unknown) => Effect.Effect<unknown, unknown>) | undefined = undefined
  private readonly fidelity: number = CLONED

  constructor(declared: Wire<unknown> | undefined) {
    if (declared === undefined) return
    const nodes = nodesOf(declared.ast)
    this.transforms = nodes.some(needsTransforming)
    const schema = this.transforms ? Schema.make<Schema.Codec<unknown, unknown>>(toCloneable(declared.ast)) : declared
    SchemaJITCompiler.enable(schema.ast)
    SchemaJITCompiler.enable(SchemaAST.flip(schema.ast))
    if (this.transforms) this.transform = Schema.encodeUnknownEffect(schema)
    else this.check = Schema.encodeUnknownSync(schema)
    // The sender has checked the value. Only a declared class could fail to arrive as what it was.
    if (this.transforms || nodes.some((node) => node._tag === "Declaration"))
      this.decode = Schema.decodeUnknownSync(schema)
    if (!nodes.some(isOpenEnded)) this.fidelity = DESCRIBED
  }

  /** Throws if the value breaks the schema. What the schema marks as transferable is added to `transfer`. */
  encode(value: unknown, transfer?: Array<globalThis.Transferable>): unknown {
    if (this.transform === undefined) return this.check(value)
    const collector = Transferable.makeCollectorUnsafe()
    const exit = Effect.runSyncExitWith(Context.make(Transferable.Collector, collector))(this.transform(value))
    if (exit._tag === "Failure") throw Cause.squash(exit.cause)
    transfer?.push(...collector.readUnsafe())
    return exit.value
  }

  /** Returns whether buffers were moved out of the value, which can then not be written again. */
  write(writer: Writer, value: unknown): boolean {
    if (!this.transforms) {
      writer.add(this.check(value), this.fidelity)
      return false
    }
    const transfer: Array<globalThis.Transferable> = []
    writer.add(this.encode(value, transfer), this.fidelity, transfer.length > 0 ? transfer : undefined)
    return transfer.length > 0
  }

  /** The value as it would arrive on another thread. */
  copy(value: unknown): unknown {
    const transfer: Array<globalThis.Transferable> = []
    const encoded = this.encode(value, transfer)
    return this.decode(copyOf(encoded, this.fidelity, false, transfer))
  }

  /** For forks, which cross only when stolen: checks that a local fork would not meet are left out. */
  encodeFork(value: unknown): unknown {
    return this.transforms ? this.encode(value) : value
  }

  decodeFork(encoded: unknown): unknown {
    return this.transforms ? this.decode(encoded) : encoded
  }
}
