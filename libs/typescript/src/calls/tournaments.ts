/** Knockouts and arenas: following them, playing in them and, for an operator, holding them. */

import { equals } from "@bufbuild/protobuf";
import type { Client, Whole } from "../client.js";
import {
  type BracketMatch,
  type Schedule,
  type Tournament,
  TournamentKind,
  TournamentService,
  type TournamentStanding,
  type TournamentView,
  TournamentViewSchema,
} from "../gen/tapete/v1/tournaments_pb.js";
import { join, unlessOut, type WaitOptions } from "../play/joining.js";
import type { Table } from "../play/table.js";
import { LONG_SILENCE_MS } from "../transport/connection.js";
import { present, wholeOptions } from "./fields.js";

const { method } = TournamentService;
const PAGE_SIZE = 200;

/** What an operator chooses. The fields and their defaults are those of `TournamentTerms` in the API. */
export interface TournamentOptions {
  kind: "knockout" | "arena";
  game: string;
  name?: string;
  seats?: number;
  entry?: Whole;
  /** In basis points, as are the prizes. */
  rake?: number;
  prizes?: number[];
  added?: Whole;
  fewestEntrants?: number;
  mostEntrants?: number;
  startsMs?: Whole;
  seconds?: number;
  callSeconds?: number;
  /** The game's own. */
  options?: Record<string, Whole | boolean>;
  linkedOnly?: boolean;
}

/** Those that are open or running, soonest first. With `over`, the others, latest first. */
export async function* tournaments(
  client: Client,
  which: { game?: string; over?: boolean; entered?: boolean } = {},
): AsyncGenerator<Tournament, void> {
  for await (const page of client.pages(method.listTournaments, which)) yield* page.tournaments;
}

export async function tournament(client: Client, tournamentId: string): Promise<TournamentView> {
  return present((await client.call(method.getTournament, { tournamentId })).view);
}

/** The tournament now, and whenever it changes, until it is over. */
export async function* watchTournament(
  client: Client,
  tournamentId: string,
  signal?: AbortSignal,
): AsyncGenerator<TournamentView, void> {
  let last: TournamentView | undefined;
  const options = { signal, silenceMs: LONG_SILENCE_MS };
  for await (const response of client.follow(method.watchTournament, () => ({ tournamentId }), options)) {
    const view = present(response.view);
    if (!(last && equals(TournamentViewSchema, last, view))) yield view;
    last = view;
  }
}

/** The tournament, once it is over. */
export async function tournamentResult(
  client: Client,
  tournamentId: string,
  signal?: AbortSignal,
): Promise<TournamentView> {
  let last: TournamentView | undefined;
  for await (const view of watchTournament(client, tournamentId, signal)) last = view;
  return present(last);
}

/** All of them, best first. */
export async function standings(client: Client, tournamentId: string): Promise<TournamentStanding[]> {
  const all = [];
  for await (const page of client.pages(method.listStandings, { tournamentId, pageSize: PAGE_SIZE })) {
    all.push(...page.standings);
  }
  return all;
}

/** All of a knockout's matches, round by round. */
export async function bracket(client: Client, tournamentId: string): Promise<BracketMatch[]> {
  const all = [];
  for await (const page of client.pages(method.listBracket, { tournamentId, pageSize: PAGE_SIZE })) {
    all.push(...page.matches);
  }
  return all;
}

/** `partner` must enter too, and name this player. */
export async function enterTournament(
  client: Client,
  tournamentId: string,
  { partner }: { partner?: string } = {},
): Promise<Tournament> {
  const request = { tournamentId, partnerId: partner, support: client.support };
  return present((await client.call(method.enterTournament, request)).tournament);
}

export async function withdrawFromTournament(client: Client, tournamentId: string): Promise<void> {
  await client.call(method.withdrawFromTournament, { tournamentId });
}

/**
 * Waits for this player's next match, even from before the start. Undefined once they have no more to play.
 *
 * As with `Client.join`, the match is then in play, and after a reload `Client.resume` carries on. If the ticket
 * expires, as in a long outage, this asks for another.
 */
export function nextTable(
  client: Client,
  tournamentId: string,
  options: WaitOptions = {},
): Promise<Table | undefined> {
  return join(client, { tournamentId }, options).catch(unlessOut);
}

/** The tournament that a table is a match of, if any. After `Client.resume` it tells where to ask for the next. */
export function tournamentOf(tableId: string): string | undefined {
  return /^tournament_(.+)_\d+$/.exec(tableId)?.[1];
}

/** For an operator. */
export async function createTournament(
  client: Client,
  tournamentId: string,
  terms: TournamentOptions,
  why: string,
): Promise<Tournament> {
  const request = { tournamentId, terms: termsOf(terms), why };
  return present((await client.call(method.createTournament, request)).tournament);
}

/** For an operator: calls it off, and refunds every entry. */
export async function cancelTournament(
  client: Client,
  tournamentId: string,
  why: string,
): Promise<Tournament> {
  return present((await client.call(method.cancelTournament, { tournamentId, why })).tournament);
}

/** For an operator: holds it again and again. Without `everySeconds`, a knockout opens as the last one fills. */
export async function scheduleTournament(
  client: Client,
  scheduleId: string,
  terms: TournamentOptions,
  why: string,
  { everySeconds }: { everySeconds?: number } = {},
): Promise<Schedule> {
  const schedule = { id: scheduleId, terms: termsOf(terms), everySeconds };
  return present((await client.call(method.createSchedule, { schedule, why })).schedule);
}

/** For an operator. */
export async function schedules(client: Client): Promise<Schedule[]> {
  return (await client.call(method.listSchedules, {})).schedules;
}

/** For an operator. */
export async function stopSchedule(client: Client, scheduleId: string, why: string): Promise<void> {
  await client.call(method.stopSchedule, { scheduleId, why });
}

function termsOf({ kind, entry = 0, added = 0, startsMs = 0, options, ...same }: TournamentOptions) {
  const kinds = { knockout: TournamentKind.KNOCKOUT, arena: TournamentKind.ARENA };
  if (!Object.hasOwn(kinds, kind)) throw new TypeError(`kind is knockout or arena, not "${kind}".`);
  return {
    ...same,
    kind: kinds[kind],
    entry: BigInt(entry),
    added: BigInt(added),
    startsMs: BigInt(startsMs),
    options: wholeOptions(options),
  };
}
