import { createHash } from "node:crypto"
import { readFileSync } from "node:fs"
import { createRequire } from "node:module"
import { showStatus } from "./browser.ts"

const ownStyle = `
body { margin: 0; padding: 16px 24px; font: 14px system-ui, sans-serif; color: #0f172a; background: #f1f5f9 }
h1 { margin: 0; font-size: 20px }
h2 { margin: 0 0 4px; font-size: 17px; overflow-wrap: anywhere }
section { margin-top: 14px; padding: 14px 16px; background: white; border-radius: 8px }
p { margin: 2px 0 }
#notice { color: #b91c1c }
.settings, figcaption { color: #475569 }
.charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(240px, 1fr)); gap: 12px; margin-top: 10px }
figure { margin: 0; min-width: 0; overflow: hidden }
.u-legend { font-size: 11px }
.u-legend th { font-weight: 400; padding: 2px }
.threads { display: flex; flex-wrap: wrap; gap: 6px; margin: 6px 0 0; padding: 0; list-style: none }
.threads li { padding: 3px 10px; border-radius: 12px; background: #e2e8f0; overflow-wrap: anywhere }
.threads .running { background: #bfdbfe }
.threads .helping { background: #ddd6fe }
`

const chartLibrary = (file: string): string =>
  readFileSync(createRequire(import.meta.url).resolve(`uplot/dist/${file}`), "utf8")

const hashOf = (text: string): string => `'sha256-${createHash("sha256").update(text).digest("base64")}'`

/** The whole page, and a policy under which it can run its own script and call its own server, and nothing else. */
export const renderPage = (): { readonly html: string; readonly policy: string } => {
  const style = chartLibrary("uPlot.min.css") + ownStyle
  const script = `${chartLibrary("uPlot.iife.min.js")};(${showStatus})(uPlot)`
  return {
    policy: `default-src 'none'; script-src ${hashOf(script)}; style-src ${hashOf(style)}; connect-src 'self'; img-src data:`,
    html: `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Heddle pools</title>
<style>${style}</style>
<h1>Heddle pools</h1>
<p id="notice" role="status"></p>
<main></main>
<script>${script}</script>
</html>`
  }
}
