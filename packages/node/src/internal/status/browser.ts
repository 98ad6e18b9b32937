/** The status page's script. It is sent as source text, so it uses no outside names and no named inner functions. */
import type * as Pools from "@heddle/core/Pools"
import type Plot from "uplot"

interface Line {
  readonly label: string
  readonly dashed?: boolean
  value(pool: Pools.Pool, before: Pools.Pool, seconds: number): number
}

interface Card {
  readonly element: HTMLElement
  readonly times: Array<number>
  readonly charts: ReadonlyArray<{ plot: Plot; lines: ReadonlyArray<Line>; values: Array<Array<number>> }>
  last: Pools.Pool
}

export function showStatus(uPlot: typeof Plot): void {
  const POINTS = 180
  const colours = ["#2563eb", "#d97706", "#dc2626", "#7c3aed"]
  const cards = new Map<string, Card>()
  const ui = {
    percentiles(which: "queueWait" | "runTime"): Array<Line> {
      return (["p50", "p95", "p99"] as const).map((label) => ({
        label,
        value(pool) {
          return pool.stats[which][label]
        }
      }))
    },
    counts(labels: ReadonlyArray<"running" | "workers" | "queued" | "waiting">): Array<Line> {
      return labels.map((label) => ({
        label,
        dashed: label === "workers",
        value(pool) {
          return pool.stats[label]
        }
      }))
    },
    rates(labels: ReadonlyArray<"completed" | "rejected" | "expired" | "timedOut">): Array<Line> {
      return labels.map((label) => ({
        label,
        value(pool, before, seconds) {
          return Math.max(0, pool.stats[label] - before.stats[label]) / seconds
        }
      }))
    },
    // Names come from the application, so they only ever become text nodes.
    add(parent: Element, tag: string, text = "", className = ""): HTMLElement {
      return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text, className }))
    },
    chart(parent: Element, title: string, lines: ReadonlyArray<Line>): Card["charts"][number] {
      const figure = ui.add(parent, "figure")
      ui.add(figure, "figcaption", title)
      const series = lines.map(({ dashed, label }, i) => ({
        label,
        stroke: dashed ? "#64748b" : colours[i],
        width: 2,
        dash: dashed ? [4, 4] : [],
        points: { show: false }
      }))
      const y = {
        range(_: Plot, __: number, most: number): [number, number] {
          return [0, most > 0 ? most * 1.1 : 1]
        }
      }
      const time = { values: [[1, "{HH}:{mm}:{ss}"]], space: 90, size: 30 }
      const options = {
        width: 240,
        height: 150,
        series: [{}, ...series],
        scales: { y },
        axes: [time, { size: 44 }],
        legend: { live: false }
      }
      const plot = new uPlot(options, [[], ...lines.map(() => [])], figure)
      new ResizeObserver(() => plot.setSize({ width: figure.clientWidth, height: 150 })).observe(figure)
      return { plot, lines, values: lines.map(() => []) }
    },
    card(pool: Pools.Pool): Card {
      const element = ui.add(document.querySelector("main")!, "section")
      ui.add(element, "h2", pool.name)
      for (const part of ["settings", "totals"]) ui.add(element, "p", "", part)
      const grid = ui.add(element, "div", "", "charts")
      ui.add(element, "ul", "", "threads")
      const charts = [
        ui.chart(grid, "Saturation", ui.counts(["running", "workers"])),
        ui.chart(grid, "Queue depth", ui.counts(["queued", "waiting"])),
        ui.chart(grid, "Queue wait, ms", ui.percentiles("queueWait")),
        ui.chart(grid, "Run time, ms", ui.percentiles("runTime")),
        ui.chart(grid, "Outcomes a second", ui.rates(["completed", "expired", "rejected", "timedOut"]))
      ]
      return { element, times: [], charts, last: pool }
    },
    update(pool: Pools.Pool, time: number): void {
      const card = cards.get(pool.name) ?? ui.card(pool)
      const { charts, element, last, times } = card
      const { core, max, queue, whenFull } = pool.settings
      const seconds = time - (times.at(-1) ?? -Infinity)
      cards.set(pool.name, Object.assign(card, { last: pool }))
      if (times.push(time) > POINTS) times.shift()
      for (const { lines, plot, values } of charts) {
        lines.forEach((line, i) => values[i].push(line.value(pool, last, seconds)) > POINTS && values[i].shift())
        plot.setData([times, ...values])
      }
      const size = core === max ? max : `${core} to ${max}`
      const totals = [
        "submitted",
        "completed",
        "failed",
        "cancelled",
        "timedOut",
        "expired",
        "rejected",
        "steals",
        "kills",
        "restarts"
      ]
      element.querySelector(".settings")!.textContent =
        `${pool.kind}, ${pool.stats.state} · size ${size} · queue ${queue ?? "unbounded"} · when full: ${whenFull}`
      element.querySelector(".totals")!.textContent = Object.entries(pool.stats)
        .filter(([name]) => totals.includes(name))
        .map(([name, count]) => `${count.toLocaleString("en")} ${name}`)
        .join(" · ")
      const threads = element.querySelector(".threads")!
      threads.replaceChildren()
      for (const { id, state, task } of pool.kind === "executor" ? [] : pool.stats.threads) {
        ui.add(threads, "li", `worker ${id}: ${state} ${task ?? ""}`, state)
      }
    },
    refresh(): void {
      const notice = document.querySelector("#notice")!
      fetch(`${location.pathname.replace(/\/$/, "")}/pools.json`)
        .then((response) => response.json())
        .then((pools: Array<Pools.Pool>) => {
          for (const pool of pools) ui.update(pool, Date.now() / 1000)
          for (const [name, card] of cards) {
            if (pools.some((pool) => pool.name === name)) continue
            for (const { plot } of card.charts) plot.destroy()
            card.element.remove()
            cards.delete(name)
          }
          notice.textContent = pools.length === 0 ? "No pool is alive." : ""
        })
        .catch(() => (notice.textContent = "The server does not answer. These figures are not current."))
        .finally(() => setTimeout(ui.refresh, 1000))
    }
  }
  ui.refresh()
}
