import { Effect, Exit, Scope } from "effect"
import { type Cases, check, serve } from "../harness.ts"
import { caseName, operations } from "./all.ts"
import type { Side } from "./operation.ts"

const ROUND_MILLIS = 200
const cases: Cases = {}
let current: { readonly name: string; readonly scope: Scope.Closeable; readonly run: Effect.Success<Side> } | undefined

for (const [name, { checksum, sides, size }] of Object.entries(operations)) {
  for (const scale of [1, 10]) {
    let expected: number | undefined
    cases[caseName(name, scale)] = () =>
      Effect.gen(function* () {
        if (current?.name !== name) {
          if (current) yield* Scope.close(current.scope, Exit.void)
          const scope = Scope.makeUnsafe()
          current = { name, scope, run: yield* Scope.provide(sides[Number(process.argv[2])], scope) }
        }
        expected ??= checksum(size * scale)
        const began = performance.now()
        let runs = 0
        do {
          const result = yield* Effect.scoped(current.run(size * scale))
          check(Math.abs(result - expected) <= 1e-6 * Math.max(1, Math.abs(expected) / 1e3), name)
          runs++
        } while (performance.now() - began < ROUND_MILLIS)
        return { value: (performance.now() - began) / runs }
      }).pipe(Effect.runPromise)
  }
}

await serve(cases)
