import type { Manifest } from "../task/manifest.ts"
import { otherTasks, type Route, routesOf, signatureOf } from "../task/route.ts"

/** A pool's routes: from the task set or, if the host has not imported that, from the first worker to be ready. */
export class KnownTasks {
  readonly areImported: boolean
  routes: ReadonlyArray<Route>
  signature: string | undefined
  private readonly pool: string

  constructor(pool: string, routes: ReadonlyArray<Route> | undefined) {
    this.pool = pool
    this.areImported = routes !== undefined
    this.routes = routes ?? []
    this.signature = routes && signatureOf(routes)
  }

  /** Gives the problem, if another worker has had other tasks. */
  learn(manifest: Manifest): string | undefined {
    const routes = routesOf(this.pool, manifest)
    if (this.signature !== undefined) return otherTasks(routes, this.signature)
    this.routes = routes
    this.signature = signatureOf(routes)
    return undefined
  }
}
