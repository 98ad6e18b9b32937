import { Codec } from "../task/codec.ts"
import { type DeclaredService, type Part, SCHEMAS_KEY } from "../task/hostServices.ts"
import type { Route } from "../task/route.ts"
import { reasonOf } from "../wire/unsendable.ts"
import { DESCRIBED, type Writer } from "../wire/writer.ts"
import type { MemberInfo } from "./messages.ts"

const asItIs = new Codec()

const isScalar = (value: unknown): boolean => typeof value === "number" || typeof value === "string"

/** One member of a host service, on one side: its names, its number on the wire, and its codecs. */
export class Member implements MemberInfo {
  readonly pool: string
  readonly service: string
  readonly name: string
  readonly isFunction: boolean
  readonly index: number
  readonly args: Codec
  readonly success: Codec
  readonly error: Codec | undefined

  /** Throws if it `isOneSided`, and has a schema that the other side could not do without. */
  constructor(
    pool: string,
    { isFunction, name, service }: MemberInfo,
    index: number,
    declared: ReadonlyArray<DeclaredService>,
    isOneSided: boolean
  ) {
    this.pool = pool
    this.service = service
    this.name = name
    this.isFunction = isFunction
    this.index = index
    const codecs = declared.find(({ key }) => key === service)?.[SCHEMAS_KEY]?.members.get(name)
    const codecOf = (part: Part): Codec | undefined => {
      try {
        return codecs?.[part]?.(isOneSided)
      } catch (problem) {
        throw new Error(
          `the ${part} schema of its host service's ${service}.${name} ${(problem as Error).message}, which ` +
            "TaskSet.at cannot give the host. Use a Struct or a TaggedStruct there, or import the task set instead.",
          { cause: problem }
        )
      }
    }
    this.args = codecOf("args") ?? asItIs
    this.success = codecOf("success") ?? asItIs
    this.error = codecOf("error")
  }

  /** The list itself has no holes or named properties, and to look for those costs more than to write a few ids. */
  writeArgs(writer: Writer, args: ReadonlyArray<unknown>): void {
    if (this.args === asItIs && args.every(isScalar)) writer.add(args, DESCRIBED)
    else this.args.write(writer, args)
  }

  /** An error that names the pool, the calling task if there is one, and the member. */
  defect(route: Route | undefined, problem: string, cause?: unknown): Error {
    const caller = `Pool "${this.pool}"${route === undefined ? "" : `, task "${route.name}"`}`
    const message = `${caller}, host call ${this.service}.${this.name}: ${problem}`
    return new Error(message, cause === undefined ? undefined : { cause })
  }

  cannotCross(route: Route | undefined, what: "arguments" | "result" | "error", problem: unknown): Error {
    const reason = reasonOf(problem)
    return this.defect(route, `its ${what} cannot be sent: ${reason}`, problem)
  }
}

export const loadSchemas = (declared: ReadonlyArray<DeclaredService>): Promise<unknown> =>
  Promise.all(declared.map((service) => service[SCHEMAS_KEY]?.needs.load()))
