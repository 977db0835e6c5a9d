/** Noticing that a seat's connection is dead, when nothing has closed it. */

import { TapeteError } from "../errors.js";

/** A stream that has been silent for this long is pinged. */
const QUIET_MS = 1500;
const ANSWER_MS = 1400;
const LONGEST_ANSWER_MS = 10_000;
const CALM_MS = 10_000;

/**
 * For all the streams of one seat. Each connection that it leaves doubles the time that the next has to answer,
 * until it has left none for a while. So the clients of a server that is only busy do not keep reconnecting.
 *
 * A timer that fires late, as in a background tab, only makes it slower: a stream is judged by whether anything has
 * come since its ping, and never by how long ago that was.
 */
export class Pings {
  #heardAt = performance.now();
  #leftAt = this.#heardAt;
  #answerMs = ANSWER_MS;
  #isAnswered = false;
  #timer: ReturnType<typeof setTimeout> | undefined;

  hear(): void {
    this.#heardAt = performance.now();
    this.#isAnswered = true;
  }

  /** One stream, until `stop`. */
  watch(ping: () => void, onSilence: (error: TapeteError) => void): void {
    const began = performance.now();
    const look = () => {
      if (this.#heardAt > this.#leftAt + CALM_MS) this.#answerMs = ANSWER_MS;
      const quietMs = Math.max(began, this.#heardAt) + QUIET_MS - performance.now();
      if (quietMs > 0) return this.#after(quietMs, look);
      this.#isAnswered = false;
      ping();
      this.#after(this.#answerMs, () => (this.#isAnswered ? look() : lookAgain()));
    };
    // After a pause, the answer may be queued behind the timer.
    const lookAgain = () =>
      this.#after(50 + 200 * Math.random(), () => {
        if (this.#isAnswered) look();
        else onSilence(new TapeteError("UNAVAILABLE", "SILENCE", "The server has gone silent."));
      });
    look();
  }

  stop(): void {
    clearTimeout(this.#timer);
  }

  /** After a stream's end. A replica that has only turned the seat away for as long may be cut off itself. */
  shouldLeave(error: unknown): boolean {
    if (!(error instanceof TapeteError) || error.code !== "UNAVAILABLE") return false;
    const now = performance.now();
    const isOverdue = now > Math.max(this.#heardAt, this.#leftAt) + QUIET_MS + this.#answerMs;
    if (error.reason !== "SILENCE" && !isOverdue) return false;
    this.#leftAt = now;
    this.#answerMs = Math.min(2 * this.#answerMs, LONGEST_ANSWER_MS);
    return true;
  }

  #after(ms: number, step: () => void): void {
    this.#timer = setTimeout(step, ms);
  }
}
