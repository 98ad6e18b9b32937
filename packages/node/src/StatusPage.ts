/** A read-only page with live charts of every pool. It shows names and numbers, and never a payload. */
import * as Pools from "@heddle/core/Pools"
import * as Effect from "effect/Effect"
import * as HttpRouter from "effect/http/HttpRouter"
import * as HttpServerResponse from "effect/http/HttpServerResponse"
import type * as Layer from "effect/Layer"
import { renderPage } from "./internal/status/page.ts"

/** Adds the page at `path` (default `/heddle`) and its data at `path/pools.json`. It has no login of its own. */
export const layer = (
  options: { readonly path?: `/${string}` | undefined } = {}
): Layer.Layer<never, never, HttpRouter.HttpRouter> =>
  HttpRouter.use((router) =>
    Effect.gen(function* () {
      const { path = "/heddle" } = options
      const { html, policy } = renderPage()
      const headers = {
        "content-security-policy": policy,
        "x-content-type-options": "nosniff",
        "cache-control": "no-store"
      }
      yield* router.add(
        "GET",
        path,
        HttpServerResponse.text(html, { headers, contentType: "text/html; charset=utf-8" })
      )
      yield* router.add(
        "GET",
        `${path.replace(/\/$/, "")}/pools.json` as `/${string}`,
        Effect.map(Pools.list, (pools) => HttpServerResponse.jsonUnsafe(pools, { headers }))
      )
    })
  )
