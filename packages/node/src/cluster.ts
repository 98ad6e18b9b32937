export * as ClusterWorkerPool from "./ClusterWorkerPool.ts"
