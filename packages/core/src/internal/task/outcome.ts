/**
 * How a task's function ended, with no need of Effect. An `Exit` is an `Outcome` as it stands, and a `Cause` a
 * `Failure`.
 */

/** A thrown error has been encoded already, to learn that it is declared. That holds only for the same codec. */
export interface Encoded {
  readonly codec: object
  readonly value: unknown
}

export type Reason =
  | { readonly _tag: "Fail"; readonly error: unknown; readonly encoded?: Encoded | undefined }
  | { readonly _tag: "Die"; readonly defect: unknown }
  | { readonly _tag: "Interrupt" }

export interface Failure {
  readonly reasons: ReadonlyArray<Reason>
}

export type Outcome =
  | { readonly _tag: "Success"; readonly value: unknown }
  | { readonly _tag: "Failure"; readonly cause: Failure }

export type OnOutcome = (outcome: Outcome) => void

export const succeeded = (value: unknown): Outcome => ({ _tag: "Success", value })

export const failed = (cause: Failure): Outcome => ({ _tag: "Failure", cause })

export const typedFailure = (error: unknown, encoded?: Encoded): Failure => ({
  reasons: [{ _tag: "Fail", error, encoded }]
})

export const defect = (thrown: unknown): Failure => ({ reasons: [{ _tag: "Die", defect: thrown }] })

export const died = (thrown: unknown): Outcome => failed(defect(thrown))

export const interrupted: Outcome = failed({ reasons: [{ _tag: "Interrupt" }] })

/** The first error, or else the first defect. */
export const thrownBy = ({ reasons }: Failure): unknown =>
  reasons.find((reason) => reason._tag === "Fail")?.error ?? reasons.find((reason) => reason._tag === "Die")?.defect
