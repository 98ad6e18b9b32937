export * as NodeWorkerPool from "./NodeWorkerPool.ts"
