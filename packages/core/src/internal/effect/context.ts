/** Shortcuts through the fields of Effect's Context, for what every call does. `check.ts` tries each. */
import * as Context from "effect/Context"

type AnyContext = Context.Context<never>

/** A service that has been added since the base was made. The latest comes first, and hides any with its key. */
interface Overlay {
  readonly key: string
  readonly value: unknown
  readonly parent: Overlay | undefined
}

interface Fields {
  cacheRoot: unknown
  base: ReadonlyMap<string, unknown>
  overlay: Overlay | undefined
  depth: number
  _flat: undefined
  baseHits: number
  maxDepth: number
}

/** Reads a reference whose default is `undefined`. Effect takes three more lookups to say that one is absent. */
export const peek = <A>(context: AnyContext, { key }: Context.Reference<A | undefined>): A | undefined => {
  const fields = context as unknown as Fields
  for (let overlay = fields.overlay; overlay !== undefined; overlay = overlay.parent)
    if (overlay.key === key) return overlay.value as A
  return fields.base.get(key) as A | undefined
}

function Extended(this: Fields, from: Fields, overlay: Overlay, depth: number): void {
  this.cacheRoot = from.cacheRoot
  this.base = from.base
  this.overlay = overlay
  this.depth = depth
  this._flat = undefined
  this.baseHits = 0
  this.maxDepth = from.maxDepth
}
Extended.prototype = Object.getPrototypeOf(Context.addUnsafe(Context.empty(), "", undefined))

/** Adds two services that fibers do not cache, in a quarter of the time that `Context.add` takes for them. */
export const addPair = (
  context: AnyContext,
  key: string,
  value: unknown,
  key2: string,
  value2: unknown
): AnyContext => {
  const fields = context as unknown as Fields
  const depth = fields.depth + 2
  if (depth > fields.maxDepth) return Context.addUnsafe(Context.addUnsafe(context, key, value), key2, value2)
  const overlay = { key: key2, value: value2, parent: { key, value, parent: fields.overlay } }
  return new (Extended as any)(fields, overlay, depth)
}
