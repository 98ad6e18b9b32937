import * as A from "./algorithms.ts"

export const queens = (board: A.Board): number => A.queens(...board)
export const tree = (node: A.Node): number => A.countNodes(...node)
export const integral = A.integrate
export const sort = (range: Parameters<typeof A.sort>): void => A.sort(...range)
