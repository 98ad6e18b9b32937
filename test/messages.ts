/**
 * Checks what a compiler printed for the folder `mistakes`. There a comment `// says: a … b` gives the texts that the
 * next statement's first message has in its first line.
 */
import { expect } from "@effect/vitest"
import { globSync, readFileSync } from "node:fs"
import { basename, join } from "node:path"

export const mistakes = join(import.meta.dirname, "mistakes")

const MAX_LINES = 3

const expectations = globSync("*.ts", { cwd: mistakes }).flatMap((file) =>
  readFileSync(join(mistakes, file), "utf8")
    .split("\n")
    .flatMap((text, index) => {
      const [, says] = /^\/\/ says: (.*)/.exec(text) ?? []
      return says === undefined ? [] : [{ file, line: index + 1, says }]
    })
)

/** `output` is that of `tsc --pretty false`. */
export const expectMessages = (output) => {
  const messages = Map.groupBy(output.trim().split(/\n(?! )/), (message) => {
    const [, path = "", line] = /^(.*?)\((\d+),/.exec(message) ?? []
    return expectations.findLast((each) => each.file === basename(path) && each.line < Number(line))
  })
  expect(messages.get(undefined)).toBeUndefined()
  expect(expectations.length).toBeGreaterThan(40)
  for (const expectation of expectations) {
    const { file, line, says } = expectation
    const lines = (messages.get(expectation)?.[0] ?? "It compiles").split("\n")
    const where = `${file}:${line}\n${lines.join("\n")}\n`
    for (const text of says.split(" … ")) expect.soft(lines[0], where).toContain(text)
    expect.soft(lines.length, where).toBeLessThanOrEqual(MAX_LINES)
  }
}
