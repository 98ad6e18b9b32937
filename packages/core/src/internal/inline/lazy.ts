import { Lazy } from "../base/lazy.ts"
import type * as Inline from "./backend.ts"

/** Only tests need it. */
export const inlinePools: Lazy<typeof Inline> = new Lazy(() => import("./backend.ts"))
