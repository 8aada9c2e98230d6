/** Waits between attempts to reach the server: short at first, and spread so that pages differ. */

const FIRST_MS = 250;
const LAST_MS = 4000;

export class Retry {
  #next = FIRST_MS;

  async wait() {
    const wait = this.#next * (0.5 + Math.random());
    this.#next = Math.min(2 * this.#next, LAST_MS);
    await new Promise((wake) => setTimeout(wake, wait));
  }

  reset() {
    this.#next = FIRST_MS;
  }
}
