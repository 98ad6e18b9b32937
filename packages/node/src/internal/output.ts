import type { Host } from "@heddle/core/Platform"

/** Where the console output of workers goes. */
export const output: Pick<Host, "write" | "unwritten"> = {
  write: (stream, bytes) => void (stream === 1 ? process.stdout : process.stderr).write(bytes),
  unwritten: () => process.stdout.writableLength + process.stderr.writableLength
}
