/** The plain loop that each pipeline stands for. */

export const count = (values: Float64Array): number => {
  let found = 0
  for (let i = 0; i < values.length; i++) if (Math.sin(values[i]) > 0) found++
  return found
}

export const max = (values: Float64Array): number => {
  let most = -1
  for (let i = 0; i < values.length; i++) most = Math.max(most, Math.sin(values[i]))
  return most
}

export const reduce = (values: Float64Array): number => {
  let sum = 0
  for (let i = 0; i < values.length; i++) sum += Math.sin(values[i])
  return sum
}

export const flatMap = (values: Float64Array): number => {
  let sum = 0
  for (let i = 0; i < values.length; i++) for (const part of [values[i], Math.sin(values[i])]) sum += part
  return sum
}

export const toArray = (values: Float64Array): Array<number> => {
  const sines: Array<number> = []
  for (let i = 0; i < values.length; i++) sines.push(Math.sin(values[i]))
  return sines
}

export const groupBy = (values: Float64Array): Map<number, number> => {
  const groups = new Map<number, number>()
  for (let i = 0; i < values.length; i++)
    groups.set(values[i] % 100, (groups.get(values[i] % 100) ?? 0) + Math.sin(values[i]))
  return groups
}

export const every = (values: Float64Array): boolean => {
  for (let i = 0; i < values.length; i++) if (!(Math.sin(values[i]) < 2)) return false
  return true
}

export const fill = (values: Float64Array, into: Float64Array): Float64Array => {
  for (let i = 0; i < values.length; i++) into[i] = Math.sin(values[i])
  return into
}
