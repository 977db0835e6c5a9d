/** The pauses between the tries of one call. */

import { TapeteError } from "../errors.js";

const LONGEST_PAUSE_MS = 1000;
/** No try takes longer, unless the device slept through it. Sleep must not use up the patience. */
const LONGEST_TRY_MS = 15_000;

/** What retries need of a connection. */
export interface Retrying {
  readonly token: string;
  readonly patienceMs: number;
  signInAgain(): Promise<boolean>;
  pause(ms: number, signal?: AbortSignal): Promise<void>;
}

export class Retries {
  /** The one that the last try was made with. */
  #token: string;
  #failures = 0;
  #spentMs = 0;
  #triedAt = 0;
  #hasSignedIn = false;

  constructor(
    private readonly connection: Retrying,
    private readonly options: { signal?: AbortSignal; anonymous?: boolean } = {},
  ) {
    this.#token = connection.token;
  }

  /** The call has made progress. */
  reset(): void {
    this.#failures = this.#spentMs = 0;
    this.#hasSignedIn = false;
  }

  /** Resolves when it is time to try again, or throws the error. */
  async after(error: unknown): Promise<void> {
    if (!(error instanceof TapeteError)) throw error;
    if (!(error.code === "UNAUTHENTICATED" && (await this.#hasNewToken()))) await this.#pause(error);
    this.#token = this.connection.token;
    this.#triedAt = Date.now();
  }

  async #hasNewToken(): Promise<boolean> {
    if (this.options.anonymous) return false;
    if (this.#token !== this.connection.token) return true;
    if (this.#hasSignedIn) return false;
    this.#hasSignedIn = true;
    return this.connection.signInAgain();
  }

  async #pause(error: TapeteError): Promise<void> {
    const backoff = Math.min(LONGEST_PAUSE_MS, 25 * 1.5 ** this.#failures);
    const pause = Math.max(error.retryAfterMs ?? 0, backoff) * (1 + Math.random() / 2);
    const tried = this.#failures++ ? Date.now() - this.#triedAt : 0;
    this.#spentMs += pause + Math.max(0, Math.min(tried, LONGEST_TRY_MS));
    if (!error.isPassing || this.#spentMs > this.connection.patienceMs) throw error;
    await this.connection.pause(pause, this.options.signal);
  }
}
