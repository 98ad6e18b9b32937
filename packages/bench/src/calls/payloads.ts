/** What calls send, and how their results are checked. */
import type { Load } from "../load.ts"
import type { Order } from "./work.ts"

export const order = (id: number): Order => ({
  id,
  price: id + 0.5,
  customer: `customer-${id & 1023}`,
  items: [id & 7, 20, 300]
})

export const orders = (inFlight: number): Load => ({
  inFlight,
  payload: order,
  isRight: (result: Order, sent: Order) =>
    result.price === sent.price / 2 && result.customer === sent.customer && result.items[0] === sent.items[0]
})

/** Eight different values, made on first use, so that making a large one is not what is timed. */
export const rotating = <A>(make: (variant: number) => A): ((i: number) => A) => {
  const made: Array<A> = []
  return (i) => (made[i & 7] ??= make(i & 7))
}

export const bytes = (size: number): Omit<Load, "inFlight"> => ({
  payload: rotating((variant) => new Uint8Array(size).fill(variant)),
  isRight: (result: Uint8Array, sent: Uint8Array) => result.length === size && result.at(-1) === sent.at(-1)
})

export const manyKeys = (keys: number): Omit<Load, "inFlight"> => ({
  payload: rotating((variant) => Object.fromEntries(Array.from({ length: keys }, (_, i) => [`key${i}`, i + variant]))),
  isRight: (result, sent) => result.key0 === sent.key0 && result[`key${keys - 1}`] === sent[`key${keys - 1}`]
})
