/** What the console does, beside `admin.ts`. `why` is recorded with the caller's name. */

import type { Client, Whole } from "../client.js";
import type { MatchEnded } from "../gen/tapete/v1/events_pb.js";
import {
  FigureService,
  type GetFiguresResponse,
  type Pair,
  type PairMatch,
  type Winner,
} from "../gen/tapete/v1/figures_pb.js";
import {
  type FoundPlayer,
  type GetStatusResponse,
  LobbyAdminService,
} from "../gen/tapete/v1/lobby_admin_pb.js";
import { type LiveSetting, OperationsService, type OperatorChange } from "../gen/tapete/v1/operations_pb.js";
import { ProfileService } from "../gen/tapete/v1/profiles_pb.js";
import { RecordService } from "../gen/tapete/v1/records_pb.js";
import { StaffService, type StaffToken } from "../gen/tapete/v1/staff_pb.js";
import {
  type ListLossesResponse,
  type RefundSeatResponse,
  WalletService,
} from "../gen/tapete/v1/wallet_pb.js";
import { WebhookService, type WebhookState } from "../gen/tapete/v1/webhooks_pb.js";
import { present } from "./fields.js";

/** By a part of a name, the start of an id, or an outside account's `sub`. With no text, newest first. */
export async function* findPlayers(client: Client, text = ""): AsyncGenerator<FoundPlayer, void> {
  for await (const page of client.pages(LobbyAdminService.method.findPlayers, { text })) yield* page.players;
}

export async function renamePlayer(
  client: Client,
  playerId: string,
  displayName: string,
  why: string,
): Promise<void> {
  await client.call(ProfileService.method.renamePlayer, { playerId, displayName, why });
}

/** Everyone's, latest first. */
export async function* endedMatches(client: Client): AsyncGenerator<MatchEnded, void> {
  for await (const page of client.pages(RecordService.method.listEndedMatches, {})) yield* page.matches;
}

export async function endedMatch(client: Client, tableId: string): Promise<MatchEnded> {
  return present((await client.call(RecordService.method.getEndedMatch, { tableId })).match);
}

/** What each seat lost in a match that has been paid, and whether it has been refunded. */
export function losses(client: Client, tableId: string): Promise<ListLossesResponse> {
  return client.call(WalletService.method.listLosses, { tableId });
}

/** Gives a player back what they lost in a match. It can be done once. */
export function refund(
  client: Client,
  tableId: string,
  playerId: string,
  why: string,
): Promise<RefundSeatResponse> {
  return client.call(WalletService.method.refundSeat, { tableId, playerId, why });
}

/** A day runs by UTC, and is written as `2026-12-29`. By default, the 30 up to today. */
export function figures(client: Client, firstDay = "", lastDay = ""): Promise<GetFiguresResponse> {
  return client.call(FigureService.method.getFigures, { firstDay, lastDay });
}

/** Of a day, or of a month such as `2026-12`. By default, of this month and all games. */
export async function winners(client: Client, period = "", game = "", most = 0): Promise<Winner[]> {
  return (await client.call(FigureService.method.listWinners, { period, game, most })).winners;
}

/** Those between whom coins keep flowing one way, or else all that one player is in. */
export async function* pairs(client: Client, playerId = ""): AsyncGenerator<Pair, void> {
  for await (const page of client.pages(FigureService.method.listPairs, { playerId })) yield* page.pairs;
}

export async function* pairMatches(
  client: Client,
  giverId: string,
  takerId: string,
): AsyncGenerator<PairMatch, void> {
  for await (const page of client.pages(FigureService.method.listPairMatches, { giverId, takerId }))
    yield* page.matches;
}

export interface ChangeSearch {
  text?: string;
  who?: string;
  target?: string;
  fromMs?: Whole;
  beforeMs?: Whole;
}

/** What the staff have changed, newest first. */
export async function* searchChanges(
  client: Client,
  { fromMs = 0, beforeMs = 0, ...texts }: ChangeSearch = {},
): AsyncGenerator<OperatorChange, void> {
  const filter = { ...texts, fromMs: BigInt(fromMs), beforeMs: BigInt(beforeMs) };
  for await (const page of client.pages(StaffService.method.searchChanges, { filter })) yield* page.changes;
}

/** The named tokens that have not expired, newest first. */
export async function* staffTokens(client: Client): AsyncGenerator<StaffToken, void> {
  for await (const page of client.pages(StaffService.method.listStaffTokens, {})) yield* page.tokens;
}

export async function revokeStaffToken(client: Client, id: string, why: string): Promise<void> {
  await client.call(StaffService.method.revokeStaffToken, { id, why });
}

/** Gives the number of tickets that this cancelled. */
export async function setMaintenance(client: Client, on: boolean, why: string): Promise<number> {
  return (await client.call(LobbyAdminService.method.setMaintenance, { on, why })).cancelledTickets;
}

export function serverStatus(client: Client): Promise<GetStatusResponse> {
  return client.call(LobbyAdminService.method.getStatus, {});
}

async function settingsOf(client: Client, service: "lobby" | "wallet"): Promise<LiveSetting[]> {
  return (await client.call(OperationsService.method.listSettings, { service }, { service })).settings;
}

/** The settings that can be changed without a restart. */
export async function liveSettings(client: Client): Promise<LiveSetting[]> {
  return (await Promise.all([settingsOf(client, "lobby"), settingsOf(client, "wallet")])).flat();
}

/** `value` is written as in a variable. Undefined goes back to what the replicas were started with. */
export async function changeSetting(
  client: Client,
  name: string,
  value: string | undefined,
  why: string,
): Promise<LiveSetting> {
  const service = (await settingsOf(client, "lobby")).some((each) => each.name === name) ? "lobby" : "wallet";
  const request = { service, name, value, why };
  return present((await client.call(OperationsService.method.changeSetting, request, { service })).setting);
}

export async function webhooks(client: Client): Promise<WebhookState[]> {
  return (await client.call(WebhookService.method.listWebhooks, {})).webhooks;
}

/** Has it tried again now: from where it is, or with the entry after a position of the feed. */
export async function resumeWebhook(
  client: Client,
  name: string,
  why: string,
  after?: Whole,
): Promise<WebhookState> {
  const afterPosition = after === undefined ? undefined : BigInt(after);
  return present(
    (await client.call(WebhookService.method.resumeWebhook, { name, afterPosition, why })).webhook,
  );
}
