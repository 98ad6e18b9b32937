/** Source text that is being put together. What comes from a user is in it only as a quoted key or a bound constant. */
export class Program {
  private readonly constants: Array<unknown> = []
  private readonly functions: Array<string> = []

  /** A name for the value. */
  constant(value: unknown): string {
    const known = this.constants.indexOf(value)
    return `c${known >= 0 ? known : this.constants.push(value) - 1}`
  }

  /** Adds a function, and gives its name. */
  define(parameters: string, lines: ReadonlyArray<string>): string {
    const name = `f${this.functions.length}`
    this.functions.push(`const ${name} = (function (${parameters}) {\n${lines.join("\n")}\n})`)
    return name
  }

  /** The function of that name, or nothing where code generation is disallowed. */
  link<Made>(name: string): Made | undefined {
    const constants = this.constants.map((_, i) => `const c${i} = constants[${i}]`)
    // The comment keeps V8 from sharing one compilation, and its feedback, between programs with different constants.
    const source = [`"use strict"`, ...constants, ...this.functions, `return ${name} // ${programs++}`].join(";\n")
    try {
      return new Function("constants", source)(this.constants) as Made
    } catch {
      return undefined
    }
  }
}

let programs = 0

export const quoted = (key: string): string => JSON.stringify(key)
