/** Derives from a schema one whose encoded side survives structured clone, and says what kind of schema it is. */
import * as Schema from "effect/Schema"
import * as SchemaAST from "effect/SchemaAST"
import * as SchemaGetter from "effect/SchemaGetter"
import { changed, mapChildren, representationOf } from "../../effect/schema.ts"
import { isWidened } from "./unions.ts"

type AST = SchemaAST.AST
type LinkOf = (typeParameters: ReadonlyArray<unknown>) => SchemaAST.Link | undefined

const survivesCloning = new Set(
  ["Date", "Error", "ReadonlyMap", "ReadonlySet", "RegExp", "Uint8Array"].map((name) => `effect/schema/${name}`)
)

const withLastLink = (ast: AST, update: (to: AST) => AST): AST => {
  const last = ast.encoding!.at(-1)!
  const encoding = [...ast.encoding!.slice(0, -1), new SchemaAST.Link(update(last.to), last.transformation)]
  return changed(ast, { encoding: encoding as unknown as SchemaAST.Encoding })
}

const withContext = (ast: AST, context: SchemaAST.Context | undefined): AST =>
  ast.encoding ? withLastLink(ast, (to) => withContext(to, context)) : changed(ast, { context })

/** The link from a declared type that cloning would turn into a plain object (Option, Duration, URL) to plain data. */
const linkToData = (ast: SchemaAST.Declaration): SchemaAST.Link | undefined => {
  const { toCodec, toCodecJson } = ast.annotations ?? {}
  if (survivesCloning.has(representationOf(ast) ?? "")) return undefined
  const link = (toCodec ?? toCodecJson) as LinkOf | undefined
  return link?.(ast.typeParameters.map((parameter) => Schema.make(SchemaAST.toEncoded(parameter))))
}

/** Members that differ as values may encode alike, as a URL and a string do, so each says which one it is. */
const labelled = (member: AST, index: number): AST => {
  if (member._tag === "Null" || member._tag === "Undefined") return member
  return Schema.Tuple([Schema.Literal(index), Schema.Any]).pipe(
    Schema.decodeTo(Schema.make<Schema.Codec<unknown, unknown>>(member), {
      decode: SchemaGetter.transform(([, encoded]) => encoded),
      encode: SchemaGetter.transform((encoded) => [index, encoded] as const)
    })
  ).ast
}

const derived = new WeakMap<AST, AST>()

export const toCloneable = (ast: AST): AST => {
  const known = derived.get(ast) ?? derive(ast)
  derived.set(ast, known).set(known, known)
  return known
}

const derive = (ast: AST): AST => {
  if (ast.encoding) return withLastLink(ast, toCloneable)
  const link = ast._tag === "Declaration" ? linkToData(ast) : undefined
  if (link !== undefined) {
    return withLastLink(changed(ast, { encoding: [link] }), (to) => withContext(toCloneable(to), ast.context))
  }
  const mapped = mapChildren(ast, toCloneable)
  if (isWidened(mapped) && nodesOf(ast).some(needsTransforming)) {
    return changed(mapped, { typeParameters: mapped.typeParameters.map(labelled) })
  }
  if (mapped._tag !== "Union" || !nodesOf(ast).some(needsTransforming)) return mapped
  return changed(mapped, { types: mapped.types.map(labelled) })
}

const childrenOf = (ast: AST): ReadonlyArray<AST> => {
  switch (ast._tag) {
    case "Declaration":
      return ast.typeParameters
    case "Arrays":
      return [...ast.elements, ...ast.rest]
    case "Objects":
      return [...ast.propertySignatures, ...ast.indexSignatures].map((signature) => signature.type)
    case "Union":
      return ast.types
    case "Suspend":
      return [ast.thunk()]
    default:
      return []
  }
}

const MAX_NODES = 10_000

/** The nodes of a schema, encoded sides included. A schema that makes new ones at each level is cut short. */
export const nodesOf = (root: AST): ReadonlyArray<AST> => {
  const nodes = new Set([root])
  for (const node of nodes) {
    if (nodes.size > MAX_NODES) break
    for (const child of [...childrenOf(node), ...(node.encoding ?? []).map((link) => link.to)]) nodes.add(child)
  }
  return [...nodes]
}

export const needsTransforming = (node: AST): boolean =>
  node.encoding !== undefined || (node._tag === "Declaration" && linkToData(node) !== undefined)
