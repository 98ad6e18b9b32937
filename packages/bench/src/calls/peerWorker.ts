/** The worker of piscina, tinypool, poolifier and workerpool. Each pool runs one function, which is their fastest way. */
const { PEER, TASK = "" } = process.env
const light: Record<string, (payload: any) => unknown> = await import("./work.ts")
const heavy = TASK === "transpile" ? "../cold/transpile.ts" : "./realWork.ts"
const work = light[TASK] ?? ((await import(heavy)) as typeof light)[TASK]

if (PEER === "poolifier processes") new (await import("poolifier")).ClusterWorker(work)
else if (PEER?.startsWith("poolifier")) new (await import("poolifier")).ThreadWorker(work)
if (PEER === "workerpool") (await import("workerpool")).default.worker({ work })

export default work
