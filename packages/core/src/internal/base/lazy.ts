/** A module that is costly to load, and that many programs never need. */
export class Lazy<Module> {
  /** Absent until it has been loaded. Code that imports the module anyway may set it, and so spare others the wait. */
  current: Module | undefined = undefined
  private readonly importer: () => Promise<Module>

  constructor(importer: () => Promise<Module>) {
    this.importer = importer
  }

  async load(): Promise<Module> {
    return (this.current ??= await this.importer())
  }
}
