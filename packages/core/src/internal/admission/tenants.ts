/**
 * Shares a pool among tenants by the time that their tasks take: start-time fair queuing, as in Kubernetes' API server.
 * Each tenant has a virtual time, which its tasks advance, and the one that is furthest behind goes next.
 */
import { Heap, type HeapMember } from "../base/heap.ts"
import { IntrusiveList, type Linked } from "../base/intrusiveList.ts"
import { MovingAverage } from "../base/movingAverage.ts"
import { PRIORITIES } from "../base/priorityPicker.ts"
import type { Ticket } from "./ticket.ts"

/** What a task counts as at least. With a virtual clock many take no time, and they too must take turns. */
const MIN_MILLIS = 0.001
const ROUGHLY = 0.9

/** One ticket's part in this. */
export class Share implements Linked<Share> {
  readonly ticket: Ticket
  /** Absent for the calls that name none, which together count as one tenant. */
  readonly name: string | undefined
  readonly weight: number
  /** Once it has been submitted. */
  tenant!: Tenant
  /** What the tenant was charged when the task started. */
  charged: number = 0
  /** The part of the task's time that the tenant is not charged for. */
  discount: number = 0
  /** It counts among the tenant's running tasks. */
  isCapped: boolean = false
  previous: Share | undefined = undefined
  next: Share | undefined = undefined

  constructor(ticket: Ticket, name: string | undefined, weight: number) {
    this.ticket = ticket
    this.name = name
    this.weight = weight
  }
}

/** A tenant's part of one of the queue's lists. */
class Flow extends IntrusiveList<Share> implements HeapMember {
  index: number = -1
  readonly tenant: Tenant

  constructor(tenant: Tenant) {
    super()
    this.tenant = tenant
  }
}

/** It exists only while it has a ticket that has not settled. */
export class Tenant {
  readonly name: string | undefined
  weight: number = 1
  virtualTime: number = 0
  /** Breaks ties in favour of the one that has waited longest. */
  turn: number = 0
  tickets: number = 0
  running: number = 0
  queued: number = 0
  waiting: Set<Ticket> | undefined = undefined
  readonly flows: Array<Flow | undefined> = []
  readonly runTime: MovingAverage = new MovingAverage()

  constructor(name: string | undefined) {
    this.name = name
  }
}

const isBefore = ({ tenant: a }: Flow, { tenant: b }: Flow): boolean =>
  a.virtualTime === b.virtualTime ? a.turn < b.turn : a.virtualTime < b.virtualTime

export class Tenants {
  readonly active: Map<string | undefined, Tenant> = new Map()
  /** Those that have callers waiting for room, and nothing queued. */
  readonly shutOut: Set<Tenant> = new Set()
  private readonly maxRunning: number
  private readonly startMillis: () => number
  /** For each priority, the flows whose tenants may start a task. */
  private readonly ready: ReadonlyArray<Heap<Flow>> = Array.from({ length: PRIORITIES }, () => new Heap(isBefore))
  /** Where a tenant starts that has had nothing queued, so that it can neither save up nor be behind. */
  private virtualTime: number = 0
  private totalWeight: number = 0
  private turns: number = 0
  private readonly runTime: MovingAverage = new MovingAverage()
  private heaviest: Tenant | undefined = undefined
  private looksUntilSearch: number = 0

  /** A task is charged at least `startMillis`, so that a scarce rate is shared as well as time. */
  constructor(maxRunning: number, startMillis: () => number) {
    this.startMillis = startMillis
    this.maxRunning = maxRunning
  }

  enter(ticket: Ticket): void {
    const share = (ticket.share ??= new Share(ticket, undefined, 1))
    let tenant = this.active.get(share.name)
    if (tenant === undefined) this.active.set(share.name, (tenant = new Tenant(share.name)))
    this.totalWeight += share.weight - (tenant.tickets++ === 0 ? 0 : tenant.weight)
    tenant.weight = share.weight
    share.tenant = tenant
  }

  leave({ share }: Ticket): void {
    const { tenant } = share!
    if (--tenant.tickets > 0) return
    this.active.delete(tenant.name)
    this.totalWeight = this.active.size === 0 ? 0 : this.totalWeight - tenant.weight
    if (this.heaviest === tenant) this.heaviest = undefined
  }

  /** `list` is the index of the queue's list. */
  onQueued({ share }: Ticket, list: number): void {
    const { tenant } = share!
    if (tenant.queued++ === 0) this.catchUp(tenant)
    ;(tenant.flows[list] ??= new Flow(tenant)).push(share!)
    if (this.heaviest === undefined || this.loadOf(tenant) > this.loadOf(this.heaviest)) this.heaviest = tenant
    this.review(tenant)
  }

  onDequeued({ share }: Ticket, list: number): void {
    const { tenant } = share!
    tenant.queued--
    tenant.flows[list]!.remove(share!)
    this.review(tenant)
  }

  setWaiting(ticket: Ticket, isWaiting: boolean): void {
    const { tenant } = ticket.share!
    if (isWaiting) (tenant.waiting ??= new Set()).add(ticket)
    else tenant.waiting!.delete(ticket)
    this.review(tenant)
  }

  /** The tenant is charged what its tasks usually take, and that is put right when this one ends. */
  onStart({ share, slots }: Ticket, hasQueued: boolean): void {
    const { tenant } = share!
    if (!hasQueued) this.catchUp(tenant)
    tenant.turn = ++this.turns
    this.virtualTime = Math.max(this.virtualTime, this.lowestReady(tenant))
    tenant.running++
    share!.isCapped = true
    tenant.virtualTime += (share!.charged = this.estimateFor(tenant) * slots) / tenant.weight
    this.review(tenant)
  }

  /** `millis` is NaN for a task that started before any tenant was named. */
  onEnd({ share, slots }: Ticket, millis: number): void {
    const { tenant } = share!
    const used = Math.max(MIN_MILLIS, this.startMillis(), millis - share!.discount || 0)
    if (share!.isCapped) tenant.running--
    tenant.virtualTime += (used * slots - share!.charged) / tenant.weight
    tenant.runTime.record(used)
    this.runTime.record(used)
    // Without this, a stream of newcomers would keep every other tenant waiting.
    this.virtualTime += (used * slots) / this.totalWeight
    this.review(tenant)
  }

  isAtCap({ share }: Ticket): boolean {
    return this.isFull(share!.tenant)
  }

  /** A running task is waiting for its caller, who may be waiting for the tenant's next. */
  exempt({ share }: Ticket): void {
    if (share!.isCapped) share!.tenant.running--
    share!.isCapped = false
    this.review(share!.tenant)
  }

  /** The lower, the sooner it is due. If `isRough`, it is 0 for every tenant that is less than a task ahead of its share. */
  leadOf({ share }: Ticket, isRough: boolean): number {
    const { tenant } = share!
    if (this.isFull(tenant)) return Infinity
    const lead = tenant.virtualTime - this.virtualTime
    return isRough && lead < (ROUGHLY * this.estimateFor(tenant)) / tenant.weight ? 0 : lead
  }

  /** The flow whose turn it is among those of one priority. */
  next(priority: number): IntrusiveList<Share> | undefined {
    return this.ready[priority].first
  }

  /** The tenant with the most work queued for its weight, unless that would be the one of this ticket. */
  heavierThan({ share }: Ticket): Tenant | undefined {
    // The heaviest may have become lighter than another. A search is spread over as many calls as it takes steps.
    if (this.heaviest === undefined || --this.looksUntilSearch < 0) {
      this.looksUntilSearch = this.active.size >> 4
      for (const tenant of this.active.values())
        if (this.heaviest === undefined || this.loadOf(tenant) > this.loadOf(this.heaviest)) this.heaviest = tenant
    }
    const { tenant } = share!
    return this.loadOf(this.heaviest!) > this.loadOf(tenant, 1) ? this.heaviest : undefined
  }

  private isFull({ name, running }: Tenant): boolean {
    return name !== undefined && running >= this.maxRunning
  }

  private lowestReady(starting: Tenant): number {
    let lowest = starting.virtualTime
    for (const { first } of this.ready) if (first !== undefined) lowest = Math.min(lowest, first.tenant.virtualTime)
    return lowest
  }

  private catchUp(tenant: Tenant): void {
    tenant.virtualTime = Math.max(tenant.virtualTime, this.virtualTime)
    tenant.turn = ++this.turns
  }

  private estimateFor({ runTime }: Tenant): number {
    return runTime.millis || this.runTime.millis || this.startMillis() || 1
  }

  private loadOf(tenant: Tenant, more: number = 0): number {
    return ((tenant.queued + more) * this.estimateFor(tenant)) / tenant.weight
  }

  private review(tenant: Tenant): void {
    for (let priority = 0; priority < PRIORITIES; priority++) {
      const flow = tenant.flows[priority]
      if (flow === undefined) continue
      if (flow.size > 0 && !this.isFull(tenant)) this.ready[priority].update(flow)
      else this.ready[priority].remove(flow)
    }
    if (tenant.queued === 0 && tenant.waiting?.size) this.shutOut.add(tenant)
    else if (this.shutOut.size > 0) this.shutOut.delete(tenant)
  }
}
