/** Showing updates one after another, slowly enough to be followed, and never far behind the table. */

import { signal } from "@preact/signals";
import type { Update } from "@tapete/sdk";
import { preferences } from "../session/preferences";
import { type Frame, frameOf } from "./frames";

/** How long another's move is shown before the next, when both have come at once. */
const BEAT_MS = 450;
const MOST_BEHIND = 5;
/** Before the result, which repeats the score. */
const LAST_LOOK_MS = 3000;

const isQuick = () => preferences.pace.value === "quick";

export class Playback {
  readonly frame;
  /** If not, the frame's legal moves are out of date. */
  readonly isCurrent = signal(true);
  readonly #queue: Update[] = [];
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** `onShow` is also told of the updates that were missed, which have nothing to draw. */
  constructor(
    first: Update,
    private readonly onShow: (update: Update) => void,
  ) {
    this.frame = signal<Frame>(frameOf(first));
  }

  add(update: Update): void {
    this.#queue.push(update);
    const isHurried = isQuick() || document.hidden || this.#queue.length > MOST_BEHIND;
    if (this.#timer === undefined || isHurried) this.goOn();
    else this.isCurrent.value = false;
  }

  /** Ends the pause, and shows the next update if there is one. */
  goOn(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    while (this.#queue[0]?.missed) this.onShow(this.#queue.shift() as Update);
    const update = this.#queue.shift();
    const shown = this.frame.value;
    this.isCurrent.value = !this.#queue.length;
    if (!update) {
      if (shown.isLooking) this.frame.value = { ...shown, isLooking: false };
      return;
    }
    this.frame.value = frameOf(update, shown);
    this.onShow(update);
    const beat = update.events.length && !update.legalMoves.length ? BEAT_MS : 0;
    const pause = update.ending
      ? Math.min(update.lookMs, isQuick() ? 0 : LAST_LOOK_MS) || 1
      : update.lookMs || beat;
    if (pause || this.#queue.length) this.#timer = setTimeout(() => this.goOn(), pause);
  }
}
