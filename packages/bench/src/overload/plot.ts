const colours = ["#2563eb", "#dc2626", "#d97706", "#7c3aed"]

/** An SVG line chart of responses in time against the load offered. */
export const plot = (loads: ReadonlyArray<number>, lines: Record<string, ReadonlyArray<number>>): string => {
  const x = (load: number): number => 60 + (load / loads.at(-1)!) * 440
  const y = (rate: number): number => 270 - rate * 2.2
  const label = (atX: number, atY: number, text: string | number, anchor = "middle", fill = "#334155"): string =>
    `<text x="${atX}" y="${atY}" text-anchor="${anchor}" fill="${fill}">${text}</text>`
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="660" height="320" font-family="sans-serif" font-size="13">`,
    `<rect width="660" height="320" fill="white"/>`,
    label(60, 24, "Responses in time, a second", "start"),
    label(280, 310, "Load offered, as a multiple of capacity"),
    ...[0, 25, 50, 75, 100].map(
      (rate) => `<path d="M60 ${y(rate)}H500" stroke="#e2e8f0"/>${label(50, y(rate) + 4, rate, "end")}`
    ),
    ...loads.map((load) => label(x(load), 290, `${load}×`)),
    ...Object.entries(lines).flatMap(([name, rates], i) => [
      `<polyline points="${rates.map((rate, at) => `${x(loads[at])},${y(rate).toFixed(1)}`).join(" ")}" fill="none" stroke="${colours[i]}" stroke-width="2.5"/>`,
      label(515, 70 + 20 * i, name, "start", colours[i])
    ]),
    "</svg>\n"
  ].join("\n")
}
