/** A seat at a table, or a place to watch from. It reconnects, resumes and repeats by itself. */

import { create, equals, fromBinary, toBinary } from "@bufbuild/protobuf";
import { base64Decode, base64Encode } from "@bufbuild/protobuf/wire";
import { hasReason, MoveRefused } from "../errors.js";
import {
  type Action,
  ActionSchema,
  type Answer,
  BackSchema,
  type Emote,
  type Ending,
  LeaveSchema,
  type Person,
  PersonSchema,
  Phase,
  type Phrase,
  type PlayResponse,
  ReadySchema,
  SeatNotice_Kind,
  type TableInfo,
  TableInfoSchema,
  type Update,
  UpdateSchema,
} from "../gen/tapete/v1/table_pb.js";
import { randomId } from "../random.js";
import { Changes } from "../transport/changes.js";
import type { Connection } from "../transport/connection.js";
import { PendingActions } from "./actions.js";
import { type GameView, viewOf } from "./messages.js";
import type { SavedSeat, TableRecord } from "./saved-seat.js";
import { PlayStream } from "./stream.js";

export class Table {
  /** The table as it was first described, before the seed was revealed. */
  info: TableInfo = create(TableInfoSchema);
  /** The newest current update. */
  latest: Update = create(UpdateSchema);
  /** Empty for a spectator, and for a seat that was taken elsewhere. */
  readonly seed: Uint8Array;
  /** The hash of each entry heard of, by seq. */
  readonly receipts = new Map<number, Uint8Array>();
  /** This seat's moves that the server confirmed, by seq. Null for one that was not spelled as in `legalMoves`. */
  readonly confirmed = new Map<number, string | null>();
  /** The moves that had no answer when the page was reloaded, and that `resume` has sent again. */
  readonly repeated: { move: string; refused?: MoveRefused }[] = [];
  /** By seat, if the client asks for `people`. */
  readonly people = new Map<number, Person>();
  /** Told when a seat's name changes, or its connection drops or returns. */
  onPerson?: (person: Person) => void;
  onEmote?: (emote: Emote) => void;
  /** Told when the connection is lost, and when it is back. */
  onConnection?: (isConnected: boolean) => void;

  readonly #saved: SavedSeat | undefined;
  readonly #stream: PlayStream;
  readonly #actions: PendingActions;
  readonly #repeats: Promise<unknown>;
  readonly #changes = new Changes();
  readonly #listeners = new Set<(update: Update) => void>();
  readonly #unread: Update[] = [];
  readonly #idPrefix = randomId(6);
  /** The ids of the moves that were not among the legal moves as they stood. The log may spell them otherwise. */
  readonly #unlisted = new Set<string>();
  #lastId = 0;
  #readers = 0;
  #shown: Update | undefined;
  #heard: bigint | undefined;
  #clockOffsetMs = 0;
  #hasLeft = false;
  #end: { error: unknown } | undefined;

  /** @internal `Client.join`, `resume` and `watch` make these. With no `saved` it is a spectator's. */
  constructor(
    connection: Connection,
    readonly id: string,
    saved?: SavedSeat,
  ) {
    this.#saved = saved;
    this.seed = base64Decode(saved?.record.seed ?? "");
    this.#stream = new PlayStream(connection, {
      attach: () => ({ tableId: id, spectate: !saved, afterSeq: this.#heard }),
      onResponse: (response) => this.#take(response),
      onConnection: (isConnected, response) => {
        if (isConnected && !response?.update?.ending) this.#actions.sendAgain();
        this.onConnection?.(isConnected);
      },
      isOver: () => this.ending !== undefined,
    });
    this.#actions = new PendingActions(connection, id, this.#stream, (action, answer) => {
      if (answer) this.#confirm(action, answer);
      this.#save();
    });
    const record = saved?.loadTable();
    this.#repeats = Promise.all(record ? this.#restore(record) : []);
    this.#stream.run().then(
      () => this.#finish(undefined),
      (error) => this.#finish(error),
    );
  }

  /** Undefined for a spectator. */
  get seat(): number | undefined {
    return this.info.yourSeat;
  }

  /** The game's own view, as of `latest`. Undefined before the match starts. */
  get view(): GameView | undefined {
    return viewOf(this.latest);
  }

  get ending(): Ending | undefined {
    return this.latest.ending;
  }

  get isConnected(): boolean {
    return this.#stream.isConnected;
  }

  /** The server's time, in milliseconds since 1970, to hold `deadlineMs` against. */
  serverNow(): number {
    return Date.now() + this.#clockOffsetMs;
  }

  /**
   * Calls back with each update as it arrives, and at once with those that nothing has been given yet.
   *
   * Gives a function that stops this. If the listener throws, the table closes with that error.
   */
  listen(listener: (update: Update) => void): () => void {
    this.#listeners.add(listener);
    if (!this.#readers) for (const update of this.#unread.splice(0)) this.#show(update);
    return () => void this.#listeners.delete(listener);
  }

  /** Every update, in order, until the match ends or this seat leaves. */
  async *updates(): AsyncGenerator<Update, void> {
    this.#readers++;
    try {
      while (await this.#until(() => this.#unread.length > 0)) {
        this.#shown = this.#unread.shift();
        if (this.#shown) yield this.#shown;
      }
    } finally {
      this.#readers--;
    }
  }

  /** The newest update, whenever it has legal moves. */
  async *turns(): AsyncGenerator<Update, void> {
    // A listener, or an earlier loop, may have taken the update of a turn that is still to be played.
    if (!this.#unread.length && this.latest.legalMoves.length) this.#unread.push(this.latest);
    for await (const update of this.updates()) {
      if (update.legalMoves.length && !this.#unread.length) yield update;
    }
  }

  /** Plays to the end, with a function that gives a move, or nothing to wait for the next update. */
  async play(
    choose: (
      view: GameView | undefined,
      legalMoves: string[],
    ) => string | undefined | Promise<string | undefined>,
  ): Promise<Ending | undefined> {
    for await (const turn of this.turns()) {
      const move = await choose(viewOf(turn), turn.legalMoves);
      if (!move) continue;
      await this.move(move).catch((error) => {
        // A listed move was only overtaken, and a new update follows.
        if (!(error instanceof MoveRefused && turn.legalMoves.includes(move))) throw error;
      });
    }
    return this.ending;
  }

  /** Resolves at the end of the match, or with undefined if the seat left or the table was closed before it. */
  async finished(): Promise<Ending | undefined> {
    await this.#until(() => false);
    return this.ending;
  }

  /**
   * Resolves once the move is in the server's database, or rejects with MoveRefused.
   *
   * A move on the seat's own turn is tied to the update last given out, so it never lands on a later turn.
   */
  move(move: string): Promise<Answer> {
    const shown = this.#shown?.view ? this.#shown : this.latest;
    const isTurn = shown.phase === Phase.PLAYING && shown.waitingFor.includes(this.seat ?? -1);
    const action = this.#action({ case: "move", value: move }, isTurn ? shown.seq : undefined);
    if (!shown.legalMoves.includes(move)) this.#unlisted.add(action.id);
    return this.#actions.add(action);
  }

  /** Takes the seat back from the house. */
  async comeBack(): Promise<void> {
    await this.#act({ case: "back", value: create(BackSchema) });
  }

  async emote(phrase: Phrase): Promise<void> {
    await this.#act({ case: "emote", value: phrase });
  }

  /** For good. The player may join another table at once. */
  async leave(): Promise<void> {
    await this.#act({ case: "leave", value: create(LeaveSchema) }).catch(ignoring("match_over"));
    this.forget();
  }

  /** Stops following the table. The seat stays the player's, and `Client.resume` takes it up again. */
  close(): void {
    this.#stream.stop();
  }

  /** Closes it, and drops it from the storage. Call this once the player has seen the result. */
  forget(): void {
    this.close();
    this.#saved?.forget();
  }

  /** @internal Until `latest` is set. */
  async described(): Promise<void> {
    await this.#until(() => this.latest.phase !== Phase.UNSPECIFIED);
    if (this.latest.phase === Phase.UNSPECIFIED) throw this.#end?.error;
  }

  /** @internal Until the match is in play, or over. The seed is revealed only once the commitment is kept. */
  async sitDown(): Promise<void> {
    await this.described();
    await this.#repeats;
    if (this.latest.phase === Phase.GATHERING && this.latest.waitingFor.includes(this.seat ?? -1)) {
      const ready = this.#act({ case: "ready", value: create(ReadySchema, { seed: this.seed }) });
      await ready.catch(ignoring("ready_too_late", "match_over"));
    }
    if (!(await this.#until(() => this.latest.phase !== Phase.GATHERING)) && this.#end?.error)
      throw this.#end.error;
  }

  #act(kind: Action["kind"]): Promise<Answer> {
    return this.#actions.add(this.#action(kind));
  }

  #action(kind: Action["kind"], seq?: bigint): Action {
    return { $typeName: "tapete.v1.Action", id: this.#idPrefix + ++this.#lastId, kind, seq };
  }

  /** False if the stream has ended without it. */
  async #until(isSo: () => boolean): Promise<boolean> {
    while (!isSo()) {
      if (this.#end?.error && !hasReason(this.#end.error, "CLIENT_CLOSED")) throw this.#end.error;
      if (this.#end) return false;
      await this.#changes.next();
    }
    return true;
  }

  #take({ update, answer, emote, people }: PlayResponse): void {
    for (const person of people) this.#meet(person);
    if (update) this.#note(update);
    if (answer) this.#actions.take(answer);
    if (update) {
      this.#save();
      if (this.#readers || !this.#listeners.size) this.#unread.push(update);
      if (this.#listeners.size) this.#show(update);
      this.#changes.notify();
    }
    if (emote) this.onEmote?.(emote);
    if (this.#hasLeft) this.close();
  }

  #meet(person: Person): void {
    const known = this.people.get(person.seat);
    this.people.set(person.seat, person);
    if (!(known && equals(PersonSchema, known, person))) this.onPerson?.(person);
  }

  #note(update: Update): void {
    const { table, notice } = update;
    const seq = Number(update.seq);
    if (!this.receipts.has(seq)) this.receipts.set(seq, update.receipt);
    this.#heard = update.seq;
    if (update.missed) return;
    this.latest = update;
    if (table) {
      if (!this.info.tableId) this.info = table;
      this.#clockOffsetMs = Number(table.serverTimeMs) - Date.now();
      this.#hasLeft = table.seats[this.seat ?? -1]?.left ?? false;
    } else if (notice?.kind === SeatNotice_Kind.LEFT && notice.seat === this.seat) {
      this.#hasLeft = true;
    }
    if (update.ending || this.#hasLeft) this.#saved?.markOver();
  }

  #show(update: Update): void {
    this.#shown = update;
    try {
      for (const listener of this.#listeners) listener(update);
    } catch (error) {
      this.close();
      this.#finish(error);
    }
  }

  #confirm(action: Action, answer: Answer): void {
    const seq = Number(answer.seq);
    const wasUnlisted = this.#unlisted.delete(action.id);
    if (!seq) return;
    this.receipts.set(seq, answer.receipt);
    if (action.kind.case === "move") this.confirmed.set(seq, wasUnlisted ? null : action.kind.value);
  }

  #finish(error: unknown): void {
    if (this.#end) return;
    this.#end = { error };
    this.#actions.end(error);
    this.#changes.notify();
  }

  /** Not after an error, since another tab may have the seat by then. */
  #save(): void {
    if (this.#end?.error || !this.info.tableId) return;
    this.#saved?.saveTable(() => ({
      tableId: this.id,
      info: base64Encode(toBinary(TableInfoSchema, this.info)),
      heard: Number(this.#heard),
      receipts: Array.from(this.receipts, ([seq, receipt]) => [seq, base64Encode(receipt)]),
      confirmed: [...this.confirmed],
      unlisted: [...this.#unlisted],
      pending: this.#actions.all
        .filter((action) => action.kind.case !== "emote")
        .map((action) => base64Encode(toBinary(ActionSchema, action))),
    }));
  }

  #restore(record: TableRecord): Promise<unknown>[] {
    this.#heard = BigInt(record.heard);
    for (const [seq, receipt] of record.receipts) this.receipts.set(seq, base64Decode(receipt));
    for (const [seq, move] of record.confirmed) this.confirmed.set(seq, move);
    for (const id of record.unlisted) this.#unlisted.add(id);
    const repeats = record.pending.map(async (text) => {
      const action = fromBinary(ActionSchema, base64Decode(text));
      const refused = await this.#actions.add(action).then(
        () => undefined,
        (error) => (error instanceof MoveRefused ? error : undefined), // any other also ends the stream
      );
      if (action.kind.case === "move") this.repeated.push({ move: action.kind.value, refused });
    });
    // Last, so that nothing is saved while only some of the actions are back.
    this.info = fromBinary(TableInfoSchema, base64Decode(record.info));
    return repeats;
  }
}

function ignoring(...codes: string[]): (error: unknown) => void {
  return (error) => {
    if (!(error instanceof MoveRefused && codes.includes(error.code))) throw error;
  };
}
