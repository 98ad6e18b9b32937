/** An exponential moving average of how long one kind of task runs. */
export class MovingAverage {
  /** NaN until a task has ended, which makes every comparison false. */
  millis: number = NaN

  record(millis: number): void {
    this.millis = Number.isNaN(this.millis) ? millis : this.millis + (millis - this.millis) / 8
  }
}
