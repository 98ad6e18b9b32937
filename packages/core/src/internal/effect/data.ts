/** The data types that Effect marks as unstable. */
export * as Graph from "effect/Graph"
export * as Rational from "effect/Rational"
export * as SemVer from "effect/SemVer"
export * as SemVerRange from "effect/SemVerRange"
