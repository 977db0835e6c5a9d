/** Lets async code wait for what a synchronous callback changes. It costs nothing while nobody waits. */
export class Changes {
  #waiting: (() => void)[] = [];

  next(): Promise<void> {
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  notify(): void {
    if (this.#waiting.length) for (const resolve of this.#waiting.splice(0)) resolve();
  }
}
