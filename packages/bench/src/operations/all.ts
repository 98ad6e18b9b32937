import { executorOperations } from "./executors.ts"
import type { Operation } from "./operation.ts"
import { poolOperations } from "./pools.ts"

export const operations: Record<string, Operation> = { ...executorOperations, ...poolOperations }

export const caseName = (name: string, scale: number): string => `${name} ×${scale}`
