/** Renders the Mandelbrot set, whose cost is very uneven, with a progress bar. Usage: mandelbrot [file.png] */
import { WorkerPool } from "@heddle/core"
import { NodeWorkerPool } from "@heddle/node"
import { Effect } from "effect"
import { mkdirSync, writeFileSync } from "node:fs"
import { dirname } from "node:path"
import { PNG } from "pngjs"
import { progressBar } from "./support/progressBar.ts"
import tasks from "./tasks/mandelbrot.ts"

class Painter extends WorkerPool.Service<Painter>()("Painter", tasks) {}

const file = process.argv[2] ?? "out/mandelbrot.png"
const size = { width: 1200, height: 900 }
const draw = progressBar()

const greys = await Painter.use((painter) =>
  painter.run.render(size, { onProgress: ({ done, total }) => draw(done, total!) })
).pipe(Effect.provide(NodeWorkerPool.layer(Painter)), Effect.runPromise)

const picture = Object.assign(new PNG(size), { data: Buffer.from(greys) })
mkdirSync(dirname(file), { recursive: true })
writeFileSync(file, PNG.sync.write(picture, { inputColorType: 0, inputHasAlpha: false, colorType: 0 }))
console.log(`wrote ${file}`)
