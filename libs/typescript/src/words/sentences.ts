/** Turning what a server says into sentences. They are the Python SDK's, to the letter. */

import { create, type JsonObject } from "@bufbuild/protobuf";
import { reflect } from "@bufbuild/protobuf/reflect";
import { type MoveRefused, plainParams, type TapeteError, type TicketClosed } from "../errors.js";
import type { ScoreLine } from "../gen/tapete/games/v1/common_pb.js";
import { type Notification, NotificationSchema } from "../gen/tapete/v1/notifications_pb.js";
import { type TableInfo, TableInfoSchema } from "../gen/tapete/v1/table_pb.js";
import type { StatementLine } from "../gen/tapete/v1/wallet_pb.js";
import type { GameEvent } from "../play/messages.js";
import { type Catalogue, Catalogues, ownValue } from "./catalogue.js";
import { fieldsOf, reflected, type Values } from "./fields.js";

const MOST_NAMED = 4;

/** `extra` catalogues come before the SDK's own. Throws RangeError for a language or a catalogue that is wrong. */
export async function loadWords(language: string, extra: readonly Catalogue[] = []): Promise<Words> {
  return new Words(await Catalogues.load(language, extra), create(TableInfoSchema), []);
}

/**
 * What to tell a player, in one language. A sentence is plain text, and can hold other players' names.
 *
 * Where there is no message, or the server has not sent what it needs, each method falls back on English or on the
 * code, and never throws.
 */
export class Words {
  readonly language: string;
  readonly #catalogues: Catalogues;
  readonly #table: TableInfo;
  readonly #names: readonly string[];

  /** @internal `loadWords` makes these. */
  constructor(catalogues: Catalogues, table: TableInfo, names: readonly string[]) {
    this.language = catalogues.language;
    this.#catalogues = catalogues;
    this.#table = table;
    this.#names = names;
  }

  /** The words for one table, which tells the cards' pack and which seat is "you". `names` go by seat. */
  at(table: TableInfo, names: readonly string[] = []): Words {
    return new Words(this.#catalogues, table, names);
  }

  /** A game's name. */
  game(game: string, fallback = ""): string {
    return this.#say(game, `game.${game}`, {}, fallback || game);
  }

  /** What an option, or the game's `entry`, means. */
  option(game: string, name: string, fallback = ""): string {
    return this.#say(game, `option.${name}`, {}, fallback || name);
  }

  refusal({ code, params, message }: MoveRefused): string {
    return this.say(`refusal.${code}`, params, message);
  }

  error({ reason, metadata, message }: TapeteError): string {
    return this.say(`error.${reason}`, { ...metadata, sentence: message }, message);
  }

  /** For one of `eventsOf` or `plugInEventsOf`. Empty for an event that has no message. */
  event(event: GameEvent | JsonObject): string {
    const message = reflected(event, this.#table);
    if (!message) return "";
    return this.say(`event.${message.desc.typeName.replace(/^tapete\.games\.v1\./, "")}`, fieldsOf(message));
  }

  /** Its label, to show beside its points. */
  scoreLine({ code, points, seats, params }: ScoreLine): string {
    return this.say(`score.${code}`, { points, seats, ...plainParams(params) }, asWords(code));
  }

  /** Why a wait for a table ended without one. */
  ticketClosed({ ticket, message }: TicketClosed): string {
    return this.say(`cancelled.${ticket.cancelReason || "other"}`, {}, message);
  }

  /** For a tournament's `calledOffReason`. */
  calledOff(reason: string): string {
    return this.say(`called_off.${reason}`, {}, asWords(reason));
  }

  /** `sender` is the display name of its `fromPlayerId`. Empty for a kind that has no message. */
  notification(notification: Notification, sender = ""): string {
    const whole = reflect(NotificationSchema, notification);
    const kind = whole.fields.find((field) => field.oneof && whole.isSet(field));
    if (kind?.fieldKind !== "message") return "";
    return this.say(`notification.${kind.name}`, { ...fieldsOf(whole.get(kind)), sender });
  }

  /** Its label, to show beside its amount. */
  statementLine({ kind, tournamentId }: StatementLine): string {
    return this.say(`statement.${kind}`, { tournament_id: tournamentId }, asWords(kind));
  }

  /** Any message, such as one of an app's own. */
  say(key: string, values: Values = {}, fallback = ""): string {
    return this.#say(this.#table.game, key, values, fallback);
  }

  /** Cards or tiles, as they are named within a sentence: "the ace of cups and the 5 of golds". */
  cards(codes: readonly string[]): string {
    return this.#listed(codes.map((code) => this.#card(code)));
  }

  suit(letter: string): string {
    return this.say(`suit.${this.#pack}.${letter}`, {}, letter);
  }

  get #pack(): string {
    return this.#catalogues.pack(this.#table.game);
  }

  #has(key: string): boolean {
    return this.#catalogues.message(this.#table.game, key) !== undefined;
  }

  #say(game: string, key: string, values: Values, fallback: string): string {
    try {
      return this.#catalogues.message(game, key)?.fill((name) => this.#argument(values, name)) ?? fallback;
    } catch {
      return fallback; // another release's server can send other values
    }
  }

  /** A value as it is, or in the form that ends the argument's name: `piece_card` is `piece` named as a card. */
  #argument(values: Values, argument: string): unknown {
    if (Object.hasOwn(values, argument)) return values[argument];
    const [, name = "", form = ""] = /^(.*)_(.*)$/.exec(argument) ?? [];
    const value = ownValue(values, name);
    if (form === "set") return Array.isArray(value) ? value.length > 0 : (value ?? "") !== "";
    if (value === undefined) throw new RangeError(`There is no value for ${argument}.`);
    const items = listOf(value);
    if (form === "who" || this.#has(`seats.${form}`)) {
      const seats = this.#seats(items.map(Number));
      return form === "who" ? seats.who : this.say(`seats.${form}`, seats);
    }
    const forms: Record<string, () => unknown> = {
      card: () => this.cards(items.map(String)),
      suit: () => this.suit(String(value)),
      game: () => this.game(String(value)),
      count: () => items.length,
      list: () => this.#listed(items.map(String)),
      signed: () => (Number(value) < 0 ? value : `+${value}`),
      each: () => this.#listed(items.map((item) => this.say(`each.${name}`, item as Values))),
    };
    return ownValue(forms, form)?.() ?? this.say(`${form}.${value}`, {}, String(value));
  }

  #seats(seats: number[]): Values {
    const others = seats.filter((seat) => seat !== this.#table.yourSeat).map((seat) => this.#name(seat));
    const who = others.length < seats.length ? ["you", "we", "we"] : ["nobody", "one", "they"];
    const named = others.length <= MOST_NAMED ? others : [this.say("seats.many", { count: others.length })];
    return { who: who[Math.min(others.length, 2)], others: this.#listed(named), count: named.length };
  }

  #name(seat: number): string {
    const key = this.#table.seats[seat]?.bot ? "seats.bot" : "seats.unnamed";
    return this.#names[seat] || this.say(key, { number: seat + 1 });
  }

  /** A suit's letter ends a card's code, or in Draw 2 begins it. */
  #card(code: string): string {
    const pack = this.#pack;
    if (this.#has(`card.${pack}.${code}`)) return this.say(`card.${pack}.${code}`);
    const readings = [
      { rank: code.slice(0, -1), letter: code.slice(-1) },
      { rank: code.slice(1), letter: code.slice(0, 1) },
    ];
    const read = readings.find(({ letter }) => this.#has(`suit.${pack}.${letter}`));
    if (!read) return this.say("card.other", { code }, code);
    return this.say(`card.${pack}`, { rank: read.rank, suit: this.suit(read.letter) }, code);
  }

  #listed(items: string[]): string {
    return new Intl.ListFormat(this.#catalogues.locale).format(items);
  }
}

function asWords(code: string): string {
  return code.charAt(0).toUpperCase() + code.slice(1).replaceAll("_", " ");
}

/** A refusal or a score line has no lists, and gives several cards with spaces between. */
function listOf(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  return typeof value === "string" ? (value.match(/\S+/g) ?? []) : [value];
}
