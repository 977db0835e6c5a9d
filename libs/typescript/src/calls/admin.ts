/** What operators do. `why` is recorded with the operator's name. */

import type { Client, Whole } from "../client.js";
import {
  type CloseRestoredTicketsResponse,
  type InspectPlayerResponse,
  LobbyAdminService,
} from "../gen/tapete/v1/lobby_admin_pb.js";
import { type Retention, TableService } from "../gen/tapete/v1/table_pb.js";
import { WalletService } from "../gen/tapete/v1/wallet_pb.js";
import { randomId } from "../random.js";
import { present } from "./fields.js";

/** Credits a player, or with a negative amount debits. Gives the balance afterwards. A `key` pays only once. */
export async function adjust(
  client: Client,
  playerId: string,
  amount: Whole,
  why: string,
  key = randomId(16),
): Promise<bigint> {
  const adjustment = { key, playerId, amount: BigInt(amount), why };
  return (await client.call(WalletService.method.adjust, { adjustment })).balance;
}

export function inspectPlayer(client: Client, playerId: string): Promise<InspectPlayerResponse> {
  return client.call(LobbyAdminService.method.inspectPlayer, { playerId });
}

export async function suspendPlayer(client: Client, playerId: string, why: string): Promise<void> {
  await client.call(LobbyAdminService.method.suspendPlayer, { playerId, why });
}

export async function reinstatePlayer(client: Client, playerId: string, why: string): Promise<void> {
  await client.call(LobbyAdminService.method.reinstatePlayer, { playerId, why });
}

/** Gives the number of tickets that this cancelled. */
export async function pauseGame(client: Client, game: string, why: string): Promise<number> {
  return (await client.call(LobbyAdminService.method.pauseGame, { game, why })).cancelledTickets;
}

export async function resumeGame(client: Client, game: string, why: string): Promise<void> {
  await client.call(LobbyAdminService.method.resumeGame, { game, why });
}

/** Resolves once the rebuild has begun. */
export async function rebuildLeaderboards(client: Client, why: string): Promise<void> {
  await client.call(LobbyAdminService.method.rebuildLeaderboards, { why });
}

/** After a restore from backup, once the live matches have been voided. */
export function closeRestoredTickets(client: Client, why: string): Promise<CloseRestoredTicketsResponse> {
  return client.call(LobbyAdminService.method.closeRestoredTickets, { why });
}

/** How far logs are pruned, and how far they can be. */
export async function retention(client: Client): Promise<Retention> {
  return present((await client.call(TableService.method.getRetention, {})).retention);
}

/** Deletes the logs of exported periods for good. Resolves once that has begun. */
export async function pruneLogs(client: Client, throughPeriod: Whole, why: string): Promise<Retention> {
  const request = { throughPeriod: BigInt(throughPeriod), why };
  return present((await client.call(TableService.method.pruneLogs, request)).retention);
}
