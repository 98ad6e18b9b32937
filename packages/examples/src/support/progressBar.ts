const WIDTH = 30

/** Returns a function that draws a bar: in place on a terminal, and as a line for each tenth anywhere else. */
export const progressBar = (): ((done: number, total: number) => void) => {
  const steps = process.stdout.isTTY ? 100 : 10
  let drawn = -1
  return (done, total) => {
    const step = Math.floor((done / total) * steps)
    if (step === drawn) return
    drawn = step
    const bar = `[${"#".repeat(Math.floor((done / total) * WIDTH)).padEnd(WIDTH, ".")}] ${Math.floor((done / total) * 100)}%`
    process.stdout.write(process.stdout.isTTY && done < total ? `${bar}\r` : `${bar}\n`)
  }
}
