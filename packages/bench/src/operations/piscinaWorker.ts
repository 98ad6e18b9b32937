import { move } from "piscina"
import { overwrite } from "../calls/work.ts"

export default (bytes: Uint8Array): unknown => move(overwrite(bytes))
