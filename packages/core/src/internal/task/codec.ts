import { copyOf } from "../wire/copy.ts"
import { CLONED, type Writer } from "../wire/writer.ts"

/** How one kind of value crosses. This one sends it as it is, and a schema's extends it. */
export class Codec {
  /** Whether it changes values on the way, so that they cannot cross without it. */
  transforms: boolean = false
  protected fidelity: number = CLONED

  /** Throws if the value is not fit to send. What may be moved out of it is added to `movable`. */
  encode(value: unknown, _movable?: Array<Transferable>): unknown {
    return value
  }

  decode(encoded: unknown): unknown {
    return encoded
  }

  /** Returns whether buffers were moved out of the value, which can then not be written again. */
  write(writer: Writer, value: unknown): boolean {
    if (!this.transforms) {
      writer.add(this.encode(value), this.fidelity)
      return false
    }
    const movable: Array<Transferable> = []
    writer.add(this.encode(value, movable), this.fidelity, movable.length > 0 ? movable : undefined)
    return movable.length > 0
  }

  /** The value as it would arrive on another thread. */
  copy(value: unknown): unknown {
    const movable: Array<Transferable> = []
    return this.decode(copyOf(this.encode(value, movable), this.fidelity, false, movable))
  }

  /** For forks, which cross only when stolen: checks that a local fork would not meet are left out. */
  encodeFork(value: unknown): unknown {
    return this.transforms ? this.encode(value) : value
  }

  decodeFork(encoded: unknown): unknown {
    return this.transforms ? this.decode(encoded) : encoded
  }
}
