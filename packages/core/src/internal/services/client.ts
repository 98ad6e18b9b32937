/** A worker's end of its calls to the host's services. */
import type { JobId } from "../base/ids.ts"
import { IntrusiveList } from "../base/intrusiveList.ts"
import type { DeclaredService, HostAccess } from "../task/hostServices.ts"
import type { Invocation } from "../task/invocation.ts"
import type { Job, SpanIds } from "../task/job.ts"
import { died, failed, succeeded } from "../task/outcome.ts"
import type { Route } from "../task/route.ts"
import { Memory, type WireRuntime } from "../wire/format.ts"
import { Reader } from "../wire/reader.ts"
import { DESCRIBED, Writer } from "../wire/writer.ts"
import { type PackedHostFailure, unpackHostFailure } from "./failure.ts"
import { IdTable } from "./idTable.ts"
import { Member } from "./member.ts"
import { CHUNK, type Description, END, FAILURE, type Opening, RECEIPT, type Replies, VALUE } from "./messages.ts"
import { promised } from "./promises.ts"
import { type Caller, type Reply, Request, type Sender, Window } from "./request.ts"

export interface ClientLink {
  readonly pool: string
  readonly runtime: WireRuntime
  readonly routes: ReadonlyArray<Route>
  readonly declared: ReadonlyArray<DeclaredService>
  /** The host does not have the schemas. */
  readonly isOneSided: boolean
  /** Runs `task` once the tasks that replies have resumed have made their next calls. */
  readonly defer: (task: () => void) => void
  /** Sends the request that `writer` holds. `jobId` is 0 outside any job. */
  readonly post: (jobId: JobId, writer: Writer, span?: SpanIds) => void
}

/** A subtask on the same thread lives no longer than the invocation that the worker began. */
const outermost = (invocation: Invocation): Invocation => {
  let found = invocation
  while (found.outer !== undefined) found = found.outer
  return found
}

export class HostClient implements HostAccess, Sender {
  /** The members of each service, by its key. */
  readonly services: ReadonlyMap<string, ReadonlyArray<Member>>
  private readonly link: ClientLink
  private readonly sent: IdTable<Request> = new IdTable()
  private readonly callers: Map<Invocation, Caller> = new Map()
  private readonly windows: WeakMap<Job, Window> = new WeakMap()
  private readonly promisedTo: WeakMap<Invocation, Map<string, object>> = new WeakMap()
  private readonly outsideJobs: Caller = { invocation: undefined, window: new Window(), requests: new IntrusiveList() }
  private readonly reader: Reader
  /** A getter in an argument may itself call the host, so this is absent while it is in use. */
  private writer: Writer | undefined = undefined
  private lastId: number = 0

  /** Throws an error that says why the worker cannot start, if it cannot. */
  constructor(link: ClientLink, description: Description) {
    if ("problem" in description) throw new Error(description.problem)
    const { declared, isOneSided, pool, runtime } = link
    const members = description.members.map((info, index) => new Member(pool, info, index, declared, isOneSided))
    this.services = new Map(declared.map(({ key }) => [key, members.filter(({ service }) => service === key)]))
    this.link = link
    this.reader = new Reader(runtime)
  }

  /** It is sent when its first reply is asked for. */
  request(from: Invocation | undefined, member: Member, opening: Opening, args: unknown, span?: SpanIds): Request {
    return new Request(this, this.callerOf(from), member, opening, args, span)
  }

  promised(invocation: Invocation, key: string): object | undefined {
    const members = this.services.get(key)
    if (members === undefined) return undefined
    let made = this.promisedTo.get(invocation)
    if (made === undefined) this.promisedTo.set(invocation, (made = new Map()))
    if (!made.has(key)) made.set(key, promised(members, invocation, this.request.bind(this, invocation)))
    return made.get(key)
  }

  onStop(invocation: Invocation): void {
    const requests = this.callers.get(outermost(invocation))?.requests.toArray() ?? []
    for (const request of requests.reverse()) if (request.stopsWith === invocation) request.cancel()
  }

  /** Calls `done` when the host has run the finalizers of the invocation's cancelled calls. */
  whenCancelled(invocation: Invocation, done: () => void): void {
    const caller = this.callers.get(invocation)
    if (caller === undefined) return done()
    caller.onCancelled = () => {
      for (const request of caller.requests.toArray()) if (request.isCancelled) return
      done()
    }
    caller.onCancelled()
  }

  onEnd(invocation: Invocation): void {
    invocation.hasEnded = true
    const caller = this.callers.get(invocation)
    if (caller === undefined) return
    this.callers.delete(invocation)
    // The latest first, so that none which waits is sent in the room that an earlier one leaves.
    for (const request of caller.requests.toArray().reverse()) request.abandon()
  }

  receive({ index, packet: { attached, bytes }, wantsReceipt }: Replies): void {
    const { reader } = this
    const aligned = bytes.byteOffset % 8 === 0 ? bytes : new Uint8Array(bytes)
    const memory = new Memory(this.link.runtime, aligned.buffer)
    for (let i = 0; i < index.length; i += 3) {
      const request = this.sent.get(index[i])
      if (request === undefined) continue
      reader.open(memory, aligned.byteOffset + index[i + 2], aligned.length - index[i + 2], attached)
      request.receive(this.read(request, index[i + 1]), index[i + 1] !== CHUNK)
    }
    reader.close()
    if (wantsReceipt) this.link.defer(() => this.signal({ id: 0 }, RECEIPT))
  }

  open(request: Request, opening: Opening, args: unknown, span: SpanIds | undefined): void {
    const id = ++this.lastId
    const writer = this.begin(opening, id)
    try {
      writer.add(request.member.index, DESCRIBED)
      writer.add(span?.spanId, DESCRIBED)
      request.member.writeArgs(writer, args as Array<unknown>)
      this.link.post(request.caller.invocation?.job.id ?? 0, writer, span)
    } finally {
      this.finish(writer)
    }
    request.id = id
    this.sent.add(request)
  }

  signal({ id }: Pick<Request, "id">, operation: number): void {
    const writer = this.begin(operation, id)
    this.link.post(0, writer)
    this.finish(writer)
  }

  forget({ id }: Request): void {
    this.sent.delete(id)
  }

  private begin(operation: number, id: number): Writer {
    const writer = this.writer ?? new Writer(this.link.runtime)
    this.writer = undefined
    writer.add(operation, DESCRIBED)
    writer.add(id, DESCRIBED)
    return writer
  }

  private finish(writer: Writer): void {
    writer.clear()
    this.writer = writer
  }

  private callerOf(from: Invocation | undefined): Caller {
    const invocation = from && outermost(from)
    // The id of a job that has ended may be another's by now.
    if (invocation === undefined || invocation.hasEnded) return this.outsideJobs
    let caller = this.callers.get(invocation)
    if (caller !== undefined) return caller
    const window = this.windows.get(invocation.job) ?? new Window()
    this.windows.set(invocation.job, window)
    this.callers.set(invocation, (caller = { invocation, window, requests: new IntrusiveList() }))
    return caller
  }

  private read({ member, route }: Request, kind: number): Reply {
    const { reader } = this
    try {
      if (kind === VALUE) return succeeded(member.success.decode(reader.next()))
      if (kind === END) return succeeded(undefined)
      if (kind === FAILURE)
        return failed(
          unpackHostFailure(reader.next() as PackedHostFailure, { member, route, routes: this.link.routes })
        )
      const items: Array<unknown> = []
      for (let left = reader.next() as number; left > 0; left--) items.push(member.success.decode(reader.next()))
      return { _tag: "Chunk", items }
    } catch (problem) {
      return died(member.cannotCross(route, kind === FAILURE ? "error" : "result", problem))
    }
  }
}
