/** A worker's output ends up in the host's, so its streams must say of themselves what the host's do. */

interface Size {
  readonly columns: number
  readonly rows: number
}

/** Standard output and then error, each with its size if it is a terminal. */
export type Terminals = ReadonlyArray<Size | undefined>

export const hostTerminals = (): Terminals =>
  [process.stdout, process.stderr].map(({ columns, isTTY, rows }) => (isTTY ? { columns, rows } : undefined))

/** A message to a worker, which its bootstrap keeps from core. */
export interface Resize {
  readonly terminals: Terminals
}

/** One listener on each stream serves all workers, because Node warns of more than ten. */
const followers = new Set<(resize: Resize) => void>()
const announce = (): void => followers.forEach((tell) => tell({ terminals: hostTerminals() }))

/** Calls `tell` whenever a terminal changes size. Returns the function that ends this. */
export const followTerminals = (tell: (resize: Resize) => void): (() => void) => {
  const streams = [process.stdout, process.stderr]
  if (followers.size === 0) for (const stream of streams) stream.on("resize", announce)
  followers.add(tell)
  return () => {
    followers.delete(tell)
    if (followers.size === 0) for (const stream of streams) stream.off("resize", announce)
  }
}

/** Workers are sent it as source text, under the rules of `bootstrap.ts`. Returns what takes later sizes. */
export function mimicTerminals(terminals: Terminals): (terminals: Terminals) => void {
  const streams = [process.stdout, process.stderr]
  for (const [index, size] of terminals.entries()) {
    if (size === undefined) continue
    const tty = process.getBuiltinModule("node:tty")
    const fd = index + 1
    // Code that sees `isTTY` calls any of these. They only write to the stream, or read its size and the environment.
    const { clearLine, clearScreenDown, cursorTo, getColorDepth, getWindowSize, hasColors, moveCursor } =
      tty.WriteStream.prototype
    const methods = { clearLine, clearScreenDown, cursorTo, getColorDepth, getWindowSize, hasColors, moveCursor }
    Object.assign(streams[index], size, methods, { fd, isTTY: true })
    // Colour libraries ask this instead, and a process's standard error is a pipe to the host.
    const { isatty } = tty
    Object.assign(tty, {
      isatty(other: number) {
        return other === fd || isatty(other)
      }
    })
  }
  return (later) => {
    for (const [index, size] of later.entries())
      if (size !== undefined) Object.assign(streams[index], size).emit("resize")
  }
}
