/** Helpers for tests that run other programs. */
import { Effect, Schedule } from "effect"
import { spawn } from "node:child_process"
import { existsSync, globSync, mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { delimiter, join } from "node:path"

/** A program's path. If it is missing the tests that need it are skipped, except under CI, where that is a failure. */
export const findProgram = (name, ...alsoIn) => {
  const folders = [...process.env.PATH.split(delimiter), ...globSync(alsoIn)]
  const path = folders.map((folder) => join(folder, name)).find(existsSync)
  if (path === undefined && process.env.CI) throw new Error(`${name} is not installed; .ci/run installs it`)
  return path
}

export const temporaryFolder = Effect.acquireRelease(
  Effect.sync(() => mkdtempSync(join(tmpdir(), "heddle-"))),
  (folder) => Effect.sync(() => rmSync(folder, { recursive: true, force: true }))
)

/** Polls, in real time, until `look` gives something truthy. */
export const eventually = (look) =>
  Effect.repeat(Effect.isEffect(look) ? look : Effect.sync(look), { until: Boolean, schedule: Schedule.spaced(10) })

/** A child process that is killed when the scope closes. `exit` gives its code or signal. */
export const start = (command, args, options = {}) =>
  Effect.acquireRelease(
    Effect.sync(() => {
      const child = spawn(command, args, { ...options, env: { ...process.env, ...options.env } })
      const closed = new Promise((resolve) => child.on("close", (code, signal) => resolve(code ?? signal)))
      const program = {
        child,
        output: "",
        exit: Effect.promise(() => closed),
        prints: (pattern) =>
          Effect.raceFirst(
            eventually(() => program.output.match(pattern)),
            Effect.flatMap(program.exit, () => Effect.sync(() => program.output.match(pattern) ?? fail(program.output)))
          )
      }
      for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (program.output += text))
      return program
    }),
    (program) => Effect.suspend(() => (program.child.kill(options.killSignal ?? "SIGKILL"), program.exit))
  )

const fail = (output) => {
  throw new Error(`The program ended, having printed:\n${output}`)
}

export const startNode = (args, options) => start(process.execPath, args, options)
