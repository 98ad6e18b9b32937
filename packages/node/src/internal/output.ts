import type { Host } from "@heddle/core/Platform"

/** Where the console output of workers goes. */
export const output: Pick<Host, "write"> = {
  write: (stream, bytes) => void (stream === 1 ? process.stdout : process.stderr).write(bytes)
}
