/** A worker's output ends up in the host's, so its streams must say of themselves what the host's do. */

interface Size {
  readonly columns: number
  readonly rows: number
}

/** Standard output and then error, each with its size if it is a terminal. */
export type Terminals = ReadonlyArray<Size | undefined>

export const hostTerminals = (): Terminals =>
  [process.stdout, process.stderr].map(({ columns, isTTY, rows }) => (isTTY ? { columns, rows } : undefined))

/** Workers are sent it as source text, under the rules of `bootstrap.ts`. */
export function mimicTerminals(terminals: Terminals): void {
  for (const [index, size] of terminals.entries()) {
    if (size === undefined) continue
    // Code that sees `isTTY` calls any of these. They only write to the stream, or read its size and the environment.
    const { clearLine, clearScreenDown, cursorTo, getColorDepth, getWindowSize, hasColors, moveCursor } =
      process.getBuiltinModule("node:tty").WriteStream.prototype
    const methods = { clearLine, clearScreenDown, cursorTo, getColorDepth, getWindowSize, hasColors, moveCursor }
    Object.assign(index === 0 ? process.stdout : process.stderr, size, methods, { isTTY: true })
  }
}
