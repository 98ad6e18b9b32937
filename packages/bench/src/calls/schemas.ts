import * as Schema from "effect/Schema"

export const Order = Schema.Struct({
  id: Schema.Number,
  price: Schema.Number,
  customer: Schema.String,
  items: Schema.Array(Schema.Number)
})

export const Orders = Schema.Struct({
  id: Schema.Number,
  pages: Schema.Array(Schema.Struct({ title: Schema.String, orders: Schema.Array(Order) }))
})
