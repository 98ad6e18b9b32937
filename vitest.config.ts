import { defineConfig } from "vitest/config"

/** Those that run whole programs, databases or a browser; soaks, model checks, and those that start the most workers. */
const slow = [
  "test/docs.test.ts",
  "packages/{examples,bench}/test/*.test.ts",
  "packages/core/test/{host,model}/*.test.ts",
  "packages/node/test/{adaptive,loading,soak,stuck,values}/*.test.ts",
  "packages/node/test/cluster/{deployment,failover,order,sameProgram,storage}.test.ts",
  "packages/node/test/limits/{endChildren,spareEncoding}.test.ts",
  "packages/node/test/misuse/{fakeTimers,limits}.test.ts",
  "packages/node/test/multiplexing/{holdSeveralTasks,takeTurns}.test.ts",
  "packages/node/test/plain/loadLittle.test.ts",
  "packages/node/test/pool/{broadcasting,closing,replacing}.test.ts",
  "packages/node/test/stopping/{keepKeysAndStreams,outlastACancellation}.test.ts",
  "packages/node/test/workers/{resembleTheHost,writeOutput}.test.ts"
]

export default defineConfig({
  test: {
    testTimeout: 60_000,
    hookTimeout: 60_000,
    maxWorkers: 2,
    projects: [
      {
        extends: true,
        test: { name: "quick", include: ["packages/*/test/**/*.test.ts", "test/*.test.ts"], exclude: slow }
      },
      { extends: true, test: { name: "slow", include: slow } }
    ]
  }
})
