/** What the workers of every pool run. */
export interface Order {
  readonly id: number
  readonly price: number
  readonly customer: string
  readonly items: ReadonlyArray<number>
}

export const increment = (n: number): number => n + 1

export const discount = (order: Order): Order => ({ ...order, price: order.price / 2 })

export const echo = <A>(value: A): A => value

export const overwrite = (bytes: Uint8Array): Uint8Array => bytes.fill(7, 0, 1)

export const byteAt = ({ at, bytes }: { readonly at: number; readonly bytes: Uint8Array }): number => bytes[at]
