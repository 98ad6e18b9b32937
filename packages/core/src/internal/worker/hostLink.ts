/** Joins a worker to the host's services. It is loaded only if the task set names any. */
import type { Guest } from "../base/platform.ts"
import type { HostAnswer, Init } from "../protocol/commands.ts"
import { HOST_REQUEST } from "../protocol/events.ts"
import { type ClientLink, HostClient } from "../services/client.ts"
import { loadSchemas } from "../services/member.ts"
import type { Description, Replies } from "../services/messages.ts"
import type { DeclaredService } from "../task/hostServices.ts"
import type { WorkerContext } from "./context.ts"
import type { StartProblem } from "./plugin.ts"

export class HostLink {
  /** The worker's runtime, less the host's answers. Those are needed before its loop starts and after that ends. */
  readonly guest: Guest
  private readonly declared: ReadonlyArray<DeclaredService>
  private readonly early: Array<unknown> = []
  private listener: ((message: unknown) => void) | undefined = undefined
  private onDescribed: ((description: Description) => void) | undefined = undefined
  private client: HostClient | undefined = undefined
  private heldReplies: Array<Replies> | undefined = undefined

  constructor(guest: Guest, declared: ReadonlyArray<DeclaredService>) {
    this.declared = declared
    guest.onMessage((message) => this.receive(message as HostAnswer))
    this.guest = {
      ...guest,
      onMessage: (listener) => {
        this.listener = listener
        for (const message of this.early.splice(0)) listener(message)
      }
    }
  }

  /** Gives `context` its client, or says why the worker cannot start. */
  async connect(context: WorkerContext, { hostHasTasks, pool }: Init): Promise<StartProblem | undefined> {
    const { declared, guest } = this
    const { reporter, routes } = context
    const described = new Promise<Description>((resolve) => (this.onDescribed = resolve))
    reporter.send(0, { type: "ServicesWanted", keys: declared.map(({ key }) => key) })
    await loadSchemas(declared)
    const post: ClientLink["post"] = (jobId, writer) => reporter.outbox.send(HOST_REQUEST, jobId, writer, 1)
    const link = { pool, runtime: guest, routes, declared, isOneSided: !hostHasTasks, defer: guest.defer, post }
    try {
      context.host = this.client = new HostClient(link, await described)
      return undefined
    } catch (problem) {
      return { problem: (problem as Error).message, cause: undefined }
    }
  }

  /** Lets what has been deferred so far run before any more replies, which a port delivers for as long as they come. */
  holdReplies(): void {
    if (this.heldReplies !== undefined) return
    const held: Array<Replies> = (this.heldReplies = [])
    this.guest.deferUnowned(() => {
      this.heldReplies = undefined
      for (const replies of held) this.client!.receive(replies)
    })
  }

  private receive(message: HostAnswer): void {
    if (message.type === "HostReplies" && this.heldReplies !== undefined) this.heldReplies.push(message)
    else if (message.type === "HostReplies") this.client!.receive(message)
    else if (message.type === "Services") this.onDescribed!(message.description)
    else if (this.listener === undefined) this.early.push(message)
    else this.listener(message)
  }
}
