/** Merges the sorted halves `low..middle` and `middle..high` of `values` in place, with the help of `spare`. */
export const merge = (values: Float64Array, spare: Float64Array, low: number, middle: number, high: number): void => {
  spare.set(values.subarray(low, middle), low)
  let left = low
  let right = middle
  let next = low
  while (left < middle && right < high) values[next++] = values[right] < spare[left] ? values[right++] : spare[left++]
  values.set(spare.subarray(left, middle), next)
}
