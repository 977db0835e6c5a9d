/** A table that is being played or watched, as signals for its screen. */

import { computed, signal } from "@preact/signals";
import { type Emote, MoveRefused, type Table, type Update } from "@tapete/sdk";
import { isPassing } from "../session/client";
import { tell, tellError } from "../ui/Toasts";
import { words } from "../words";
import { witness } from "./fairness/witness";
import { namesAt, newsOf } from "./frames";
import { Playback } from "./playback";
import { soundUpdate } from "./sounds";

const MOST_LINES = 200;
const EMOTE_MS = 3500;

export class LiveTable {
  readonly id: string;
  readonly playback: Playback;
  readonly people;
  readonly names = computed(() => namesAt(this.table.info, this.people.value));
  readonly words = computed(() => words.at(this.table.info, this.names.value));
  /** What has happened, a line for each update, oldest first. */
  readonly log = signal<{ seq: bigint; text: string }[]>([]);
  readonly emotes = signal<Emote[]>([]);
  readonly isConnected = signal(true);
  /** The match is over, or this seat has left it. */
  readonly isDone;
  /** Why the table is no longer followed, such as another tab having taken the seat. */
  readonly problem = signal<unknown>();
  #unanswered = "";

  /** `followAgain` is called when an outage has outlasted the SDK's patience. */
  constructor(
    readonly table: Table,
    readonly followAgain: () => unknown,
  ) {
    this.id = table.id;
    this.people = signal(new Map(table.people));
    this.isDone = signal(Boolean(table.ending || table.latest.table?.seats[table.seat ?? -1]?.left));
    this.playback = new Playback(table.latest, (update) => this.#tellOf(update));
    table.onPerson = () => {
      this.people.value = new Map(table.people);
    };
    table.onConnection = (isConnected) => {
      this.isConnected.value = isConnected;
    };
    table.onEmote = (emote) => this.#showEmote(emote);
    const first = table.latest;
    table.listen((update) => (update.missed || update.seq >= first.seq) && this.playback.add(update));
    table.finished().then(
      () => {
        this.isDone.value = true;
        if (table.ending && table.seat !== undefined) witness(table);
      },
      (error) => {
        if (isPassing(error)) followAgain();
        else this.problem.value = error;
      },
    );
  }

  /** Any move may be tried, and a refusal says why. A double tap counts once. */
  play = (move: string): void => {
    if (!this.playback.isCurrent.value) {
      this.playback.goOn();
    } else if (move !== this.#unanswered) {
      this.#unanswered = move;
      if (this.playback.frame.value.isLooking) this.playback.goOn();
      this.attempt(this.table.move(move)).then(() => {
        if (this.#unanswered === move) this.#unanswered = "";
      });
    }
  };

  /** Tells the player if an action at the table fails. */
  async attempt(action: Promise<unknown>): Promise<void> {
    try {
      await action;
    } catch (error) {
      if (error instanceof MoveRefused) tell(this.words.value.refusal(error));
      else if (!isPassing(error)) tellError(error); // the SDK sends it again when the seat is resumed
    }
  }

  #tellOf(update: Update): void {
    const text = newsOf(update, this.table.info, this.words.value).join(" ");
    if (text) this.log.value = [...this.log.value, { seq: update.seq, text }].slice(-MOST_LINES);
    if (!update.missed) soundUpdate(update, this.table.seat);
  }

  #showEmote(emote: Emote): void {
    this.emotes.value = [...this.emotes.value.filter(({ seat }) => seat !== emote.seat), emote];
    setTimeout(() => {
      this.emotes.value = this.emotes.value.filter((each) => each !== emote);
    }, EMOTE_MS);
  }
}
