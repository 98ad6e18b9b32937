/**
 * `groupBy` without a Map for each chunk. A thread numbers the keys that it meets, once, and its chunks are lists of
 * those numbers and their values, which merge without hashing. The numbers never affect the order of keys or merges.
 */
import { mapOf, MapToBe } from "../wire/extensions.ts"
import { checkAssociative, type Combine } from "./associativity.ts"
import { grown } from "./collect.ts"
import { KeyNumbers } from "./keyNumbers.ts"
import type { End, Fold } from "./plan.ts"

/** The first few merges of each chunk, and of each two that meet, are checked. */
const CHECKED_MERGES = 2

/** In the order in which their keys first came. */
interface Groups {
  readonly ids: Array<number>
  readonly values: Array<unknown>
}

class Keys {
  readonly numbers: KeyNumbers = new KeyNumbers()
  /** By id: where it is in the groups being added to. An entry is stale unless those have that id there. */
  places: Int32Array = new Int32Array(16)
  unchecked: number = 0

  idOf(name: unknown): number {
    const id = this.numbers.of(name)
    if (id === this.places.length) this.places = grown(this.places, 2 * id) as Int32Array
    return id
  }

  /** Makes `groups` the ones being added to. */
  open(groups: Groups): Groups {
    const { places } = this
    const { ids } = groups
    for (let place = 0; place < ids.length; place++) places[ids[place]] = place
    this.unchecked = CHECKED_MERGES
    return groups
  }
}

type Put = (groups: Groups, id: number, value: unknown) => Groups

// What is given to `own` is copied, and so uses no outside names.
const putting =
  (keys: Keys, merge: Combine, check: typeof checkAssociative): Put =>
  (groups, id, value) => {
    const { ids, values } = groups
    const place = keys.places[id]
    if (place < ids.length && ids[place] === id) {
      if (keys.unchecked > 0) {
        keys.unchecked--
        check("groupBy", merge, values[place], value)
      }
      values[place] = merge(values[place], value)
    } else {
      keys.places[id] = ids.push(id) - 1
      values.push(value)
    }
    return groups
  }

const grouping =
  (keys: Keys, key: (a: any) => unknown, value: (a: any) => unknown, put: Put): Fold =>
  (groups, item) =>
    put(groups, keys.idOf(key(item)), value(item))

const putAll = (groups: Groups, { ids, values }: Groups, put: Put): Groups => {
  for (let i = 0; i < ids.length; i++) put(groups, ids[i], values[i])
  return groups
}

export const groupBy =
  (key: (a: any) => unknown, value: (a: any) => unknown, merge: Combine): End =>
  ({ own }) => {
    const keys = new Keys()
    const namesOf = ({ ids }: Groups): Array<unknown> => ids.map((id) => keys.numbers.keys[id])
    const put = own(putting)(keys, merge, checkAssociative)
    return {
      initial: () => keys.open({ ids: [], values: [] }),
      fold: own(grouping)(keys, key, value, put),
      combine: (left, right) => own(putAll)(keys.open(left), right, put),
      finish: (groups: Groups) => mapOf(namesOf(groups), groups.values),
      // Any other value might be refused, and the error should then name its key.
      finishForWire: (groups: Groups) =>
        groups.values.every((item) => typeof item === "number")
          ? new MapToBe(namesOf(groups), groups.values)
          : undefined,
      crossing: {
        send: (groups: Groups) => [namesOf(groups), groups.values],
        receive: ([names, values]: [Array<unknown>, Array<unknown>]): Groups => ({
          ids: names.map((name) => keys.idOf(name)),
          values
        }),
        reopen: (groups) => keys.open(groups)
      },
      chunks: (length) => Math.max(32, Math.min(256, length / 2 ** 22))
    }
  }
