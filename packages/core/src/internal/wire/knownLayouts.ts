/** The layouts that this thread can read. It is apart from their compiler, which tasks with no schema never load. */
import type { Reader } from "./reader.ts"

export interface ReadsLayout {
  readonly fingerprint: number
  read: (reader: Reader) => unknown
}

const known = new Map<number, WeakRef<ReadsLayout>>()
const collected = new FinalizationRegistry<number>((fingerprint) => {
  if (known.get(fingerprint)?.deref() === undefined) known.delete(fingerprint)
})

/** Gives the one to hold on to, which is an earlier one if that has the same fingerprint. */
export const addLayout = (layout: ReadsLayout): ReadsLayout => {
  const earlier = known.get(layout.fingerprint)?.deref()
  if (earlier !== undefined) return earlier
  known.set(layout.fingerprint, new WeakRef(layout))
  collected.register(layout, layout.fingerprint)
  return layout
}

export const layoutReaderFor = (fingerprint: number): ReadsLayout => {
  const layout = known.get(fingerprint)?.deref()
  if (layout !== undefined) return layout
  throw new TypeError(
    "the caller and the worker have different schemas for it. Give both the same tasks, and rebuild them if they are a bundle"
  )
}
