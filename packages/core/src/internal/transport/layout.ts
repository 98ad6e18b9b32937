/**
 * Where everything is on a pool's board, in 32-bit words. Words that different threads write are a cache line apart.
 * The operating system supplies a page only when it is first touched, so unused seats and blocks cost no memory.
 */
import { LANES } from "../admission/priority.ts"

const LINE = 16

/** The most workers of one pool. */
export const MOST_WORKERS = 256
/** A stuck thread keeps its seat, and a retiring one overlaps with its successor. */
export const SEATS = 2 * MOST_WORKERS
export const SLOTS = 4096
export const SHARED_LANES: number = LANES
const SHARED_LANE_ENTRIES = 2048
const OWN_LANE_ENTRIES = 256
export const CELLS_PER_SEAT = 128
export const ARENA_BYTES = 1 << 25

/** Every counter starts just short of where it wraps, so that wrapping is part of any run and any test. */
export const COUNTER_ORIGIN = 2 ** 31 - 1000

/** One more than the highest seat ever used. */
export const SEATS_USED = 0
/** The seat, plus one, of the idle worker that is polling the lanes. */
export const SPINNER = LINE
/** The seat, plus one, of the idle worker that will look at the lanes within a millisecond even if nobody wakes it. */
export const DOZER = 2 * LINE
/** 0 while the host is looking for mail. Otherwise a result must wake it if fewer jobs than this are queued. */
export const HOST_ASLEEP = 3 * LINE
export const ALWAYS_WAKE: number = 2 ** 30
/** A bit for each seat whose worker sleeps until there is a job. */
export const ASLEEP = 4 * LINE
/** A bit for each seat whose worker runs something that can fork. */
export const FORKING = 5 * LINE

const SHARED_HEADS = 6 * LINE
const SHARED_TAILS = 7 * LINE
const SHARED_ENTRIES = 8 * LINE
const OWN_LANES = SHARED_ENTRIES + SHARED_LANES * SHARED_LANE_ENTRIES
const OWN_LANE_WORDS = 2 * LINE + OWN_LANE_ENTRIES

const ownLane = (lane: number): number => OWN_LANES + (lane - SHARED_LANES) * OWN_LANE_WORDS
export const laneHead = (lane: number): number => (lane < SHARED_LANES ? SHARED_HEADS + lane : ownLane(lane))
export const laneTail = (lane: number): number => (lane < SHARED_LANES ? SHARED_TAILS + lane : ownLane(lane) + LINE)
export const laneCapacity = (lane: number): number => (lane < SHARED_LANES ? SHARED_LANE_ENTRIES : OWN_LANE_ENTRIES)
export const laneEntry = (lane: number, position: number): number =>
  (lane < SHARED_LANES ? SHARED_ENTRIES + lane * SHARED_LANE_ENTRIES : ownLane(lane) + 2 * LINE) +
  (position & (laneCapacity(lane) - 1))

const SEAT_TABLE = OWN_LANES + MOST_WORKERS * OWN_LANE_WORDS
export const seatAt = (seat: number): number => SEAT_TABLE + seat * 2 * LINE
/** The entry of the job that the worker runs or helps with; 0 for none; or `CONDEMNED`. */
export const JOB = 0
/** Whether that job is somewhere that `killAfter` must not count. */
export const SHIELD = 1
/** What forks the worker would take, or the fork that it has been offered. */
export const WANT = 2
export const STEALS = 3
export const FORKS = 4
/** Counts the workers that have left the seat, up to `SLOTS` - 2 and then from 0 again. */
export const TENANCY = 5
/** The ref of a fork that is being packed for this worker, or 0. */
export const RESERVED = 6
/** Raised to make the worker leave the fast path at its next fork or checkpoint. */
export const ATTENTION = LINE
/** Counts the times that the worker has been woken. It sleeps on this word. */
export const BELL = LINE + 1
/** The weight of the worker's reports that the host has dealt with. It wraps. */
export const RECEIPTED = LINE + 2

export const CONDEMNED = -1

/** An entry names one use of a slot: a generation in the upper bits and the slot in the lower. It is above 0. */
export const slotOf = (entry: number): number => entry & (SLOTS - 1)
export const nextEntry = (entry: number): number => (entry > 0x7fffffff - SLOTS ? slotOf(entry) : entry) + SLOTS

/** The last slot is never lent to a job. Broadcasts, which cannot be cancelled, run under it. */
export const BROADCAST_ENTRY = 2 * SLOTS - 1

const SLOT_TABLE = seatAt(SEATS)
const SLOT_WORDS = 2 * LINE
export const slotAt = (entry: number): number => SLOT_TABLE + slotOf(entry) * SLOT_WORDS
/** The entry while the job is queued; minus the seat, minus one, once claimed; 0 once withdrawn. */
export const STATE = 0
/** The entry for as long as the job is wanted. */
export const LIVE = 1
export const TASK = 2
export const FLAGS = 3
/** How many payloads the job has. */
export const COUNT = 4
/** Where the payloads are, in bytes; 0 if they come by message. */
export const OFFSET = 5
export const SIZE = 6
/** The caller's minimum log level, as an index. */
export const LEVEL = 7
/** A double: the deadline, if `HAS_DEADLINE`. */
export const DEADLINE = 8
/** Counts jobs. An entry recurs after half a million uses of its slot, which is too soon for a cache to go by. */
export const SERIAL = 10
export const SLOT_INLINE = 12
export const SLOT_INLINE_BYTES = (SLOT_WORDS - SLOT_INLINE) * 4

export const HAS_DEADLINE = 1
/** The deadline is on the real clock, so a worker can tell that it has passed. */
export const REAL_DEADLINE = 2
/** The payloads follow the caller's trace id, span id and sampling decision. */
export const HAS_SPAN = 4
export const WANTS_PROGRESS = 8
/** The worker may stop after any payload and leave the rest. */
export const BATCH = 16
/** The host has many jobs out, and is likely to publish more at once. */
export const BURST = 32

const CELL_TABLE = SLOT_TABLE + SLOTS * SLOT_WORDS
const CELL_WORDS = 4 * LINE
const CELLS = SEATS * CELLS_PER_SEAT
/** A ref names one use of a cell, as an entry does for a slot. It is above 0. */
export const cellAt = (ref: number): number => CELL_TABLE + (ref & (CELLS - 1)) * CELL_WORDS
export const ownerOf = (ref: number): number => Math.floor((ref & (CELLS - 1)) / CELLS_PER_SEAT)
export const nextRef = (ref: number): number => (ref > 0x7fffffff - CELLS ? ref & (CELLS - 1) : ref) + CELLS
export const CELL_STATE = 0
export const CELL_CANCELLED = 1
/** The latest ref, so that the next worker in this seat does not repeat one. */
export const CELL_REF = 2
export const CELL_JOB = 3
export const CELL_TASK = 4
export const CELL_THIEF = 5
/** The size of the fork, and later of its outcome; -1 if that comes by message. */
export const CELL_SIZE = 6
/** How long the thief ran it, in microseconds. */
export const CELL_RAN = 7
export const CELL_INLINE = 8
export const CELL_INLINE_BYTES = (CELL_WORDS - CELL_INLINE) * 4

export const ARENA_OFFSET = (CELL_TABLE + CELLS * CELL_WORDS) * 4
export const BOARD_BYTES = ARENA_OFFSET + ARENA_BYTES
