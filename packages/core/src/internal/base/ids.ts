/** The kinds of id. Each is a number, and one kind cannot be passed for another. */
type Id<Kind> = number & { readonly "~id"?: Kind }

/** One use of a job slot: a generation in the upper bits and the slot in the lower. It is above 0, and 0 is no job. */
export type JobId = Id<"Job">

/** One use of a steal slot, made in the same way. */
export type ForkId = Id<"Fork">

/** The index of a worker's own words in the control block. */
export type WorkerSlot = Id<"WorkerSlot">

/** A queue of jobs in the control block: first one for each priority, and then one for each worker's keyed jobs. */
export type Lane = Id<"Lane">
