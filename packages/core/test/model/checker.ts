/** Enumerates the interleavings of a few threads under sequential consistency, and checks each state that is final. */
import { deathOf, nextOperation, type Operation, type Read } from "./thread.ts"

export interface Model {
  readonly memory: ReadonlyArray<readonly [at: number, value: number]>
  readonly threads: ReadonlyArray<() => void>
  /** How often a thread that could go on may be switched away from. Default: without limit. */
  readonly preemptions?: number | undefined
  /** Says what is wrong with a state in which no thread can take a step. */
  readonly fault: (read: Read) => string | undefined
}

export interface Verdict {
  readonly fault: string | undefined
  /** Each step on the way to the fault: the thread, and the address of the word with the value that it left there. */
  readonly trace: string
  readonly states: number
}

interface Word {
  readonly id: number
  value: number
  /** A bit for each thread that has been seen to use it, and to change it. */
  users: number
  writers: number
}

/** A thread after some results. */
interface Point {
  readonly id: number
  readonly results: ReadonlyArray<number>
  readonly operation: Operation
  readonly word: Word | undefined
  readonly after: Map<number, Point>
}

const describe = ({ operation, word }: Point): string =>
  operation.kind === "access" ? `${operation.at}=${operation.change?.(word!.value) ?? word!.value}` : operation.kind

const RESTART = Symbol("restart")

const mix = (a: number, b: number, seed: number): number => {
  let hash = Math.imul(Math.imul(a, seed) ^ (a >>> 3), 0x85ebca6b)
  hash = Math.imul((hash ^ (hash >>> 15)) + Math.imul(b, seed), 0xc2b2ae35)
  hash = Math.imul(hash ^ (hash >>> 13), 0x27d4eb2f)
  return hash ^ (hash >>> 16)
}
const HIGH = 0x9e3779b1
const LOW = 0x7feb352d

/** The states seen, by a 64-bit hash, each with the most preemptions that were left on reaching it. */
class Seen {
  size: number = 0
  private table: Int32Array = new Int32Array(3 << 8)

  /** Returns whether there is anything new to explore from this state. */
  add(high: number, low: number, left: number): boolean {
    if (this.size * 6 > this.table.length) this.grow()
    const { table } = this
    const mask = table.length / 3 - 1
    let slot = low & mask
    while (table[3 * slot + 2] !== 0 && (table[3 * slot] !== high || table[3 * slot + 1] !== low))
      slot = (slot + 1) & mask
    if (table[3 * slot + 2] > left) return false
    if (table[3 * slot + 2] === 0) this.size++
    table[3 * slot] = high
    table[3 * slot + 1] = low
    table[3 * slot + 2] = left + 1
    return true
  }

  private grow(): void {
    const old = this.table
    this.table = new Int32Array(old.length * 4)
    this.size = 0
    for (let at = 0; at < old.length; at += 3) if (old[at + 2] !== 0) this.add(old[at], old[at + 1], old[at + 2] - 1)
  }
}

/**
 * An access that no other thread can race with is made part of the step before it. Which ones those are is learnt on
 * the way: the search starts again whenever a word turns out to have another user or writer.
 */
class Search {
  private readonly model: Model
  private readonly memory: Map<number, Word> = new Map()
  private readonly deaths: ReadonlyArray<Word>
  private readonly undo: Array<Word | number> = []
  private readonly trace: Array<string> = []
  private labelled: Map<string, Point> = new Map()
  private starts: Array<Point> | undefined = undefined
  private points: Array<Point> = []
  private seen: Seen = new Seen()
  private lastId: number = 0
  private high: number = 0
  private low: number = 0
  private bounded: boolean = false
  private reader: number = 0

  constructor(model: Model) {
    this.model = model
    for (const [at, value] of model.memory) this.wordAt(at).value = value
    this.deaths = model.threads.map((_, thread) => this.wordAt(deathOf(thread)))
  }

  run(preemptions: number): Verdict {
    this.bounded = preemptions !== Infinity
    for (;;) {
      this.rollBack(0)
      this.seen = new Seen()
      if (this.starts === undefined) this.labelled = new Map()
      this.points = [...(this.starts ??= this.model.threads.map((_, thread) => this.pointAfter(thread, [])))]
      try {
        const fault = this.visit(-1, this.bounded ? preemptions : 1)
        return { fault, trace: this.trace.join(" "), states: this.seen.size }
      } catch (thrown) {
        if (thrown !== RESTART) throw thrown
      }
    }
  }

  private visit(last: number, left: number): string | undefined {
    const { points } = this
    let { high, low } = this
    let enabled = 0
    for (let thread = 0; thread < points.length; thread++) {
      if (this.deaths[thread].value !== 0) continue
      high ^= mix(points[thread].id, thread, HIGH)
      low ^= mix(points[thread].id, thread, LOW)
      if (this.canStep(thread)) enabled |= 1 << thread
    }
    const running = this.bounded && last >= 0 && enabled & (1 << last) ? last : -1
    if (!this.seen.add(high ^ running, low, left)) return undefined
    if (enabled === 0) return this.model.fault((at) => this.wordAt(at).value)
    for (let turn = 0; turn < points.length; turn++) {
      const thread = (running + 1 + turn) % points.length
      const cost = running >= 0 && thread !== running ? 1 : 0
      if ((enabled & (1 << thread)) === 0 || cost > left) continue
      const fault = this.step(thread, left - cost)
      if (fault !== undefined) return fault
    }
    return undefined
  }

  private step(thread: number, left: number): string | undefined {
    const from = this.points[thread]
    const mark = this.undo.length
    const fault = this.proceed(thread, from, left, true)
    this.points[thread] = from
    this.rollBack(mark)
    if (fault !== undefined) this.trace.unshift(`${thread}:${describe(from)}`)
    return fault
  }

  /** Takes the thread up to its next operation that can race, by every way that it can choose, and explores from there. */
  private proceed(thread: number, point: Point, left: number, first: boolean): string | undefined {
    for (; ; first = false) {
      const { operation } = point
      if (operation.kind === "choose") {
        for (let way = 0, mark = this.undo.length; way < operation.ways; way++) {
          const fault = this.proceed(thread, this.follow(thread, point, way), left, first)
          if (fault !== undefined) return fault
          this.rollBack(mark)
        }
        return undefined
      }
      if (operation.kind === "end" || !(first || this.isPrivate(thread, point))) break
      point = this.follow(thread, point, operation.kind === "access" ? this.access(thread, point.word!, operation) : 0)
    }
    this.points[thread] = point
    return this.visit(thread, left)
  }

  private canStep(thread: number): boolean {
    const { operation } = this.points[thread]
    this.reader = thread
    return operation.kind === "until" ? operation.holds(this.read) : operation.kind !== "end"
  }

  private readonly read: Read = (at) => {
    const word = this.wordAt(at)
    if (at >= 0) this.noteUse(this.reader, word)
    return word.value
  }

  private isPrivate(thread: number, { operation, word }: Point): boolean {
    if (operation.kind !== "access") return operation.kind === "forget"
    return operation.at < 0 || ((operation.change ? word!.users : word!.writers) & ~(1 << thread)) === 0
  }

  private access(thread: number, word: Word, { at, blind, change }: Operation & { kind: "access" }): number {
    const old = word.value
    const value = change === undefined ? old : change(old)
    if (at >= 0) this.noteUse(thread, word)
    if (value !== old) {
      if (at >= 0) this.noteWrite(thread, word)
      this.undo.push(word, old)
      this.write(word, value)
    }
    return blind ? 0 : old
  }

  private noteUse(thread: number, word: Word): void {
    if (word.users & (1 << thread)) return
    word.users |= 1 << thread
    if (word.users !== 1 << thread) throw RESTART
  }

  private noteWrite(thread: number, word: Word): void {
    if (word.writers & (1 << thread)) return
    // Until now its loads have been answered without being recorded.
    if (word.writers === 0) this.starts = undefined
    word.writers |= 1 << thread
    throw RESTART
  }

  private write(word: Word, value: number): void {
    this.high ^= mix(word.id, word.value, HIGH) ^ mix(word.id, value, HIGH)
    this.low ^= mix(word.id, word.value, LOW) ^ mix(word.id, value, LOW)
    word.value = value
  }

  private rollBack(mark: number): void {
    while (this.undo.length > mark) {
      const old = this.undo.pop() as number
      this.write(this.undo.pop() as Word, old)
    }
  }

  private follow(thread: number, point: Point, result: number): Point {
    let next = point.after.get(result)
    if (next === undefined) point.after.set(result, (next = this.pointAfter(thread, [...point.results, result])))
    return next
  }

  private pointAfter(thread: number, results: ReadonlyArray<number>): Point {
    const operation = nextOperation(this.model.threads[thread], results, this.constantAt)
    const word = operation.kind === "access" ? this.wordAt(operation.at) : undefined
    const point: Point = { id: ++this.lastId, results, operation, word, after: new Map() }
    if (operation.kind !== "forget" && operation.kind !== "end") return point
    const label = `${thread} ${operation.kind === "forget" ? operation.label : ""}`
    if (!this.labelled.has(label)) this.labelled.set(label, point)
    return this.labelled.get(label)!
  }

  private readonly constantAt = (at: number): number | undefined => {
    const word = this.memory.get(at)
    return word === undefined ? 0 : word.writers === 0 ? word.value : undefined
  }

  private wordAt(at: number): Word {
    let word = this.memory.get(at)
    if (word === undefined) this.memory.set(at, (word = { id: ++this.lastId, value: 0, users: 0, writers: 0 }))
    return word
  }
}

export const check = (model: Model): Verdict => {
  const search = new Search(model)
  // A shallow search learns cheaply which words are shared, and finds a fault by a short schedule.
  const shallow = search.run(0)
  return shallow.fault === undefined ? search.run(model.preemptions ?? Infinity) : shallow
}
