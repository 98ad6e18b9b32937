import { expect, it } from "@effect/vitest"
import { execFile } from "node:child_process"
import { fileURLToPath } from "node:url"

it("settles 20,000 mixed calls rightly through cancels, timeouts, throws and lost threads, and leaks nothing", async () => {
  const args = ["--expose-gc", fileURLToPath(new URL("./main.ts", import.meta.url)), "20000", "1"]
  const report = await new Promise((resolve) =>
    execFile(process.execPath, args, (error, stdout, stderr) => resolve(error ? `${stdout}${stderr}FAILED` : stdout))
  )
  expect(report.trim().split("\n").at(-1), report).toBe("PASSED")
}, 90_000)
