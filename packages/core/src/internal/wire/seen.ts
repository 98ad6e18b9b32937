/** A short list is searched faster than a Map is filled. */
const FEW_OBJECTS = 128
/** A Map holds no more. */
const MAX_MAP_SIZE = 1 << 24

/** The objects of one value, numbered in the order in which they were met. */
export class Seen {
  private count: number = 0
  private readonly few: Array<object | undefined> = []
  private many: Array<Map<object, number>> | undefined = undefined

  /** Returns the number of an object that was met before. Otherwise it is added, and this gives -1. */
  find(value: object): number {
    const { count, few } = this
    if (count >= FEW_OBJECTS) return this.findAmongMany(value)
    for (let i = 0; i < count; i++) if (few[i] === value) return i
    few[this.count++] = value
    return -1
  }

  clear(): void {
    for (let i = Math.min(this.count, FEW_OBJECTS); i > 0;) this.few[--i] = undefined
    this.count = 0
    this.many = undefined
  }

  private findAmongMany(value: object): number {
    const maps = (this.many ??= [new Map(this.few.map((object, i) => [object!, i]))])
    for (let i = 0; i < maps.length; i++) {
      const index = maps[i].get(value)
      if (index !== undefined) return index
    }
    if (this.count % MAX_MAP_SIZE === 0) maps.push(new Map())
    maps[maps.length - 1].set(value, this.count++)
    return -1
  }
}
