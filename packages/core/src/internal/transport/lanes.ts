/** The queues of jobs: the host appends to a lane, and workers claim from it. See README.md in this folder. */
import { compareExchange, load, peek, store } from "./atomics.ts"
import { laneCapacity, laneEntry, laneHead, laneTail, SHARED_LANES, slotAt, STATE } from "./layout.ts"

export const isOccupied = (words: Int32Array, lane: number): boolean =>
  // A stale head can only make an empty lane look occupied.
  peek(words, laneHead(lane)) !== load(words, laneTail(lane))

/** Whether there are jobs that any worker could take. */
export const hasSharedJob = (words: Int32Array): boolean => {
  for (let lane = 0; lane < SHARED_LANES; lane++) if (isOccupied(words, lane)) return true
  return false
}

/** About how many jobs any worker could take. */
export const sharedJobs = (words: Int32Array): number => {
  let jobs = 0
  for (let lane = 0; lane < SHARED_LANES; lane++)
    jobs += (peek(words, laneTail(lane)) - peek(words, laneHead(lane))) | 0
  return jobs
}

/** Whether there are jobs for the worker whose own lane this is. */
export const hasJobFor = (words: Int32Array, lane: number): boolean => isOccupied(words, lane) || hasSharedJob(words)

export const seemsOccupied = (words: Int32Array, lane: number): boolean =>
  peek(words, laneHead(lane)) !== peek(words, laneTail(lane))

/** Host only. Withdrawn entries at the head are cleared away if they are in the way. */
export const hasRoom = (words: Int32Array, lane: number): boolean => {
  const head = load(words, laneHead(lane))
  if (((words[laneTail(lane)] - head) | 0) < laneCapacity(lane)) return true
  const entry = words[laneEntry(lane, head)]
  if (load(words, slotAt(entry) + STATE) === entry) return false
  compareExchange(words, laneHead(lane), head, (head + 1) | 0)
  return true
}

/** Host only. How many entries the lane can certainly take. */
export const roomIn = (words: Int32Array, lane: number): number =>
  hasRoom(words, lane) ? laneCapacity(lane) - ((words[laneTail(lane)] - load(words, laneHead(lane))) | 0) : 0

/** Host only, with room in the lane and the rest of the slot written. */
export const publish = (words: Int32Array, lane: number, entry: number): void => {
  const tail = words[laneTail(lane)]
  words[slotAt(entry) + STATE] = entry
  // Pairs with the load of the entry in `claim`: a worker that sees it sees the slot.
  store(words, laneEntry(lane, tail), entry)
  // Pairs with the load of the tail in `claim`, and comes before the loads in `wakeOne`.
  store(words, laneTail(lane), (tail + 1) | 0)
}

/** Takes the oldest job of a lane for `seat`. Returns its entry, or 0 if there is none. */
export const claim = (words: Int32Array, lane: number, seat: number): number => {
  for (;;) {
    const head = load(words, laneHead(lane))
    if (head === load(words, laneTail(lane))) return 0
    const entry = load(words, laneEntry(lane, head))
    // Races with `withdraw` and with other claims. Whoever loses still moves the head, in case the winner has died.
    const won = compareExchange(words, slotAt(entry) + STATE, entry, -seat - 1) === entry
    compareExchange(words, laneHead(lane), head, (head + 1) | 0)
    if (won) return entry
  }
}

/** Host only. Returns false if a worker has claimed the job. */
export const withdraw = (words: Int32Array, entry: number): boolean =>
  compareExchange(words, slotAt(entry) + STATE, entry, 0) === entry

/** The seat that claimed a job, or -1. */
export const claimant = (words: Int32Array, entry: number): number => {
  const state = load(words, slotAt(entry) + STATE)
  return state < 0 ? -state - 1 : -1
}
