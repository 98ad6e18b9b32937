import { kernel } from "@heddle/examples/tasks/kernel"

export default ({ rounds, seed }: { seed: number; rounds: number }): number => kernel(seed, rounds)
