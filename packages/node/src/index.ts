export * as NodeWorkerPool from "./NodeWorkerPool.ts"
export * as StallDetector from "./StallDetector.ts"
