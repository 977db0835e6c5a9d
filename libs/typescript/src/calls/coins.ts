/** The wallet and the jackpots. Only an operator names a player. */

import { equals } from "@bufbuild/protobuf";
import type { Client } from "../client.js";
import {
  JackpotService,
  type Pool,
  type Streak,
  type WatchPoolsResponse,
  WatchPoolsResponseSchema,
} from "../gen/tapete/v1/jackpot_pb.js";
import {
  type Balance,
  BalanceSchema,
  type ClaimDailyGrantResponse,
  type ClaimTopUpResponse,
  type GetGrantsResponse,
  type StatementLine,
  WalletService,
} from "../gen/tapete/v1/wallet_pb.js";
import { present } from "./fields.js";

/** In streak games each seat count has its own pool and streak. By default those of four seats are given. */
export interface SeatCounts {
  seats?: number;
  allSeats?: boolean;
}

export async function balance(client: Client, playerId = ""): Promise<Balance> {
  return present((await client.call(WalletService.method.getBalance, { playerId })).balance);
}

/** The balance now, and whenever it changes. */
export async function* balances(client: Client, signal?: AbortSignal): AsyncGenerator<Balance, void> {
  let last: Balance | undefined;
  for await (const { balance } of client.follow(WalletService.method.watchBalance, () => ({}), { signal })) {
    if (!balance || (last && equals(BalanceSchema, balance, last))) continue;
    last = balance;
    yield balance;
  }
}

/** Newest first. */
export async function* statement(client: Client, playerId = ""): AsyncGenerator<StatementLine, void> {
  for await (const page of client.pages(WalletService.method.listStatement, { playerId })) yield* page.lines;
}

export function claimDailyGrant(client: Client): Promise<ClaimDailyGrantResponse> {
  return client.call(WalletService.method.claimDailyGrant, {});
}

/** For a player who is broke. */
export function claimTopUp(client: Client): Promise<ClaimTopUpResponse> {
  return client.call(WalletService.method.claimTopUp, {});
}

/** What the operator gives, and when this player can next have it. */
export function grants(client: Client): Promise<GetGrantsResponse> {
  return client.call(WalletService.method.getGrants, {});
}

export async function pools(client: Client, which: SeatCounts & { game?: string } = {}): Promise<Pool[]> {
  return (await client.call(JackpotService.method.listPools, which)).pools;
}

/** The jackpots now, and whenever one changes. */
export async function* watchPools(
  client: Client,
  which: SeatCounts & { game?: string } = {},
  signal?: AbortSignal,
): AsyncGenerator<Pool[], void> {
  let last: WatchPoolsResponse | undefined;
  for await (const response of client.follow(JackpotService.method.watchPools, () => which, { signal })) {
    if (last && equals(WatchPoolsResponseSchema, response, last)) continue;
    last = response;
    yield response.pools;
  }
}

export async function streaks(
  client: Client,
  which: SeatCounts & { playerId?: string } = {},
): Promise<Streak[]> {
  return (await client.call(JackpotService.method.listStreaks, which)).streaks;
}
