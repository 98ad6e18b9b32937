/**
 * The text of a pipeline's loop. With the steps and the end's state in local variables, trivial ones run several times
 * faster than as closures that call each other. So does a loop with no call in it that has never been made: V8 cannot
 * then lift its checks out.
 */
import type { Plan, Terminal } from "./plan.ts"

export type Last = Pick<Terminal, "checked" | "fold" | "isSum" | "reducer" | "roomFor" | "stopsEarly">

/** Gives a loop that runs `statement` on each `value`, from wherever the loop before it stopped. */
type Loop = (statement: string, condition?: string) => string

const FOLD = "acc = fold(acc, value);"

/** V8 would box a total at every element, unless it can see that it begins as a number. */
const totalling = (total: string, loop: string): string =>
  `if (typeof ${total} === "number") { let total = +${total}; ${loop} ${total} = total }
  else { let total = ${total}; ${loop} ${total} = total }`

const forms = {
  fold: (loop) => loop(FOLD),
  sum: (loop) => `acc = +acc; ${loop("acc += value")}`,
  search: (loop) => loop(`${FOLD} if (acc !== undefined) return acc`),
  write: (loop) => `const items = last.roomFor(acc, to - from); ${loop("items[acc++] = value")}`,
  reduce: (loop) => `const { reducer } = last; ${loop(FOLD, "acc.count < 2")}
    ${totalling("acc.reduced", loop("total = reducer(total, value)"))}`,
  checked: (loop) => `const { add, refuse } = last.checked;
    ${totalling("acc", loop("total = add(total, value); if (total === undefined) break all"))}
    if (acc === undefined) refuse()`
} satisfies Record<string, (loop: Loop) => string>

const formOf = ({ steps }: Plan, last: Last): keyof typeof forms => {
  if (last.isSum) return "sum"
  if (last.stopsEarly) return "search"
  if (last.reducer !== undefined) return "reduce"
  if (last.checked !== undefined) return "checked"
  return last.roomFor !== undefined && steps.every(({ kind }) => kind !== "flatMap") ? "write" : "fold"
}

/** Pipelines of one shape have the same loop. */
export const shapeOf = (plan: Plan, last: Last): string => {
  let shape = `${plan.source.data === undefined} ${formOf(plan, last)} `
  for (const { kind } of plan.steps) shape += kind
  return shape
}

/** The body of a function of `steps, last, data, from, to, acc`. */
export const sourceOfLoop = (plan: Plan, last: Last): string => {
  const { source, steps } = plan
  const loop: Loop = (statement, condition = "true") => {
    const body = steps.reduceRight(
      (next, { kind }, i) =>
        kind === "map"
          ? `const v${i + 1} = f${i}(v${i}); ${next}`
          : kind === "filter"
            ? `if (f${i}(v${i})) { const v${i + 1} = v${i}; ${next} }`
            : `for (const v${i + 1} of f${i}(v${i})) { ${next} }`,
      `const value = v${steps.length}; ${statement}`
    )
    const element = source.data === undefined ? "i" : "data[i]"
    return `all: for (; i < to && ${condition}; i++) { const v0 = ${element}; ${body} }`
  }
  return `const { fold } = last; ${steps.map((_, i) => `const f${i} = steps[${i}].f;`).join(" ")}
    let i = from; ${forms[formOf(plan, last)](loop)}
    return acc`
}
