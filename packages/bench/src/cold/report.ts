import { mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { isChosen } from "../harness.ts"
import { figure, table, verdict } from "../table.ts"
import { jobs, ONE_THREAD, type Row } from "./jobs.ts"
import type { Figures } from "./programs.ts"
import { layOut } from "./project.ts"
import { runJob } from "./runs.ts"

const cells = (row: Row, results: Record<string, Figures>): Array<string> => {
  const isRate = row.figure === "rate"
  const [ours, ...theirs] = Object.entries(results).map(([name, figures]) => ({ name, value: figures[row.figure] }))
  const rivals = theirs
    .filter(({ name }) => (row.against === undefined ? name !== ONE_THREAD : name === row.against))
    .sort((a, b) => (isRate ? b.value - a.value : a.value - b.value))
  const [best, ...others] = rivals.map(({ name, value }) => `${name} ${figure(value)}`)
  const ratio = verdict(ours.value / rivals[0].value, row.target, isRate ? "least" : "most")
  return [row.label, figure(ours.value), best, ...ratio, others.join("; ")]
}

export const report = (): string => {
  const chosen = Object.entries(jobs).filter(([name]) => isChosen(name))
  if (chosen.length === 0) return `CASE matches none of: ${Object.keys(jobs).join(", ")}`
  const project = mkdtempSync(join(tmpdir(), "heddle-cold-"))
  try {
    layOut(project)
    const rows = chosen.flatMap(([name, job]) => {
      console.error(`Running ${name}`)
      const results = runJob(project, job)
      return job.rows.map((row, i) => [i === 0 ? `\`${name}\`` : "", ...cells(row, results)])
    })
    return table(["Case", "", "Heddle", "Best peer", "Heddle ÷ best", "Target", "Other peers"], rows)
  } finally {
    rmSync(project, { recursive: true, force: true })
  }
}
