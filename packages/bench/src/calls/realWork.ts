/** Five jobs that people give to worker pools. */
import { marked } from "marked"
import { scryptSync } from "node:crypto"
import { gzipSync } from "node:zlib"

export interface Image {
  readonly width: number
  readonly pixels: Uint8Array
}

export const hashPassword = (password: string): string =>
  scryptSync(password, "a salt", 32, { N: 4096 }).toString("hex")

export const renderMarkdown = (text: string): string => marked.parse(text, { async: false })

export const compress = (bytes: Uint8Array): Uint8Array => gzipSync(bytes)

export const aggregateLog = (lines: ReadonlyArray<string>): Record<string, { count: number; bytes: number }> => {
  const totals: Record<string, { count: number; bytes: number }> = {}
  for (const line of lines) {
    const [, path, status, bytes] = /"GET (\S+) HTTP\/1\.1" (\d+) (\d+)/.exec(line)!
    const total = (totals[`${status} ${path}`] ??= { count: 0, bytes: 0 })
    total.count++
    total.bytes += Number(bytes)
  }
  return totals
}

/** A 3 × 3 box blur of a grey image. */
export const blur = ({ pixels, width }: Image): Uint8Array => {
  const blurred = new Uint8Array(pixels.length)
  for (let at = width + 1; at < pixels.length - width - 1; at++) {
    let sum = 0
    for (let row = at - width; row <= at + width; row += width) sum += pixels[row - 1] + pixels[row] + pixels[row + 1]
    blurred[at] = sum / 9
  }
  return blurred
}
