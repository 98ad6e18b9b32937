import { contest, node, type Results, type Sample } from "../harness.ts"
import { bestPeer, figure, table, verdict } from "../table.ts"
import { callCases, payloadCases, workloadCases } from "./loads.ts"

const peers = ["piscina", "piscina ×16", "tinypool", "tinypool ×16", "poolifier", "workerpool", "Effect RPC"]

const run = (names: ReadonlyArray<string>, cases: ReadonlyArray<string>): Promise<Results> =>
  contest(Object.fromEntries(names.map((name) => [name, node(new URL("contestant.ts", import.meta.url), name)])), cases)

const rate = (sample: Sample | undefined): string => (sample ? `${figure(sample.value)} (${figure(sample.cpu)})` : "")

export const calls = async (): Promise<string> => {
  const targets: Record<string, number | undefined> = {
    ...Object.fromEntries(Object.entries(callCases).map(([name, { target }]) => [name, target])),
    "forEach over 100,000 numbers": 25,
    "stream items, one a chunk": 5,
    "stream items, 4,096 a chunk": 5
  }
  const names = ["Heddle", ...peers]
  const rows = Object.entries(await run(names, Object.keys(targets))).map(([name, samples]) => [
    name,
    ...verdict(samples.Heddle.value / bestPeer(samples)[1].value, targets[name]),
    ...names.map((contestant) => rate(samples[contestant]))
  ])
  return table(["Calls a second (µs of CPU a call)", "Over the best", "Target", ...names], rows)
}

export const manners = async (): Promise<string> => {
  const names = ["Heddle", "piscina", "Effect RPC"]
  const { idle, start, timer, trickle } = await run(names, ["idle", "trickle", "timer", "start"])
  const cells = (samples: Record<string, Sample>, field: keyof Sample = "value"): Array<string> =>
    names.map((name) => figure(samples[name][field]))
  const under = (value: number, limit: number): string => `< ${limit}: ${value < limit ? "met" : "**missed**"}`
  return table(
    ["", ...names, "Ratio", "Target"],
    [
      idle && ["CPU of an idle pool, % of a core", ...cells(idle), "", under(idle.Heddle.value, 0.5)],
      trickle && [
        "CPU a call at 100 calls a second, µs",
        ...cells(trickle, "cpu"),
        ...verdict(trickle.Heddle.cpu! / trickle.piscina.cpu!, 1.5, "most")
      ],
      timer && [
        "Lateness of a 1 ms timer under full load, p99, ms",
        ...cells(timer),
        "",
        under(timer.Heddle.value, 10)
      ],
      start && [
        "Time until a pool of 2 has answered, ms",
        ...cells(start),
        ...verdict(start["Effect RPC"].value / start.Heddle.value, 3)
      ]
    ].filter(Boolean)
  )
}

export const payloads = async (): Promise<string> => {
  const results = await run(["Heddle", "Heddle, no schema", ...peers], Object.keys(payloadCases))
  const rows = Object.entries(results).map(([name, samples]) => {
    const [peer, best] = bestPeer(samples)
    const ours = [samples.Heddle, samples["Heddle, no schema"]]
    return [
      name,
      `${peer} ${rate(best)}`,
      ...ours.flatMap((sample) => [rate(sample), ...verdict(sample.value / best.value, payloadCases[name].target)])
    ]
  })
  return table(
    [
      "Round trips a second (µs of CPU each)",
      "Best peer",
      "With a schema",
      "Ratio",
      "Target",
      "Without",
      "Ratio",
      "Target"
    ],
    rows
  )
}

export const workloads = async (): Promise<string> => {
  const names = ["Heddle", "piscina", "piscina ×16"]
  const rows = Object.entries(await run(names, Object.keys(workloadCases))).map(([name, samples]) => [
    name,
    ...names.map((contestant) => rate(samples[contestant])),
    ...verdict(samples.Heddle.value / bestPeer(samples)[1].value, 1)
  ])
  return table(["Jobs a second (µs of CPU each)", ...names, "Ratio", "Target"], rows)
}
