/** Messages between simulated workers, sent as those of real threads are. */
import { BroadcastChannel, type MessagePort, receiveMessageOnPort } from "node:worker_threads"

export const openInbox = (poolId: string, workerSlot: number): BroadcastChannel =>
  new BroadcastChannel(`${poolId}/${workerSlot}`)

export const sendTo = (poolId: string, workerSlot: number, message: unknown): void => {
  const channel = openInbox(poolId, workerSlot)
  channel.postMessage(message)
  channel.close()
}

export const drain = (inbox: BroadcastChannel, listener: (message: unknown) => void): void => {
  for (let mail; (mail = receiveMessageOnPort(inbox as unknown as MessagePort));) listener(mail.message)
}
