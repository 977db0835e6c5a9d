/** Leaderboards, statistics, match history, replays and the feed of results. Only an operator names a player. */

import type { Client, Whole } from "../client.js";
import {
  type FeedEntry,
  type GameStatistics,
  type GetLeaderboardResponse,
  type GetRankResponse,
  LeaderboardPeriod,
  type PlayedMatch,
  RecordService,
} from "../gen/tapete/v1/records_pb.js";
import { type ReplayResponse, TableService } from "../gen/tapete/v1/table_pb.js";

export interface BoardOptions {
  /** `rating` is the board of settled ratings, in place of wins. */
  period?: "day" | "week" | "all" | "rating";
  /** Any time in an earlier day or week. */
  atMs?: Whole;
}

/** One page, best first. */
export async function leaderboard(
  client: Client,
  game: string,
  { pageSize, pageToken, ...when }: BoardOptions & { pageSize?: number; pageToken?: string } = {},
): Promise<GetLeaderboardResponse> {
  return client.call(RecordService.method.getLeaderboard, {
    board: boardOf(game, when),
    pageSize,
    pageToken,
  });
}

/** With `around` lines on each side. */
export async function rank(
  client: Client,
  game: string,
  { around = 5, playerId, ...when }: BoardOptions & { around?: number; playerId?: string } = {},
): Promise<GetRankResponse> {
  return client.call(RecordService.method.getRank, { board: boardOf(game, when), around, playerId });
}

export async function statistics(client: Client, playerId = ""): Promise<GameStatistics[]> {
  return (await client.call(RecordService.method.getStatistics, { playerId })).games;
}

/** Newest first. */
export async function* matches(client: Client, playerId = ""): AsyncGenerator<PlayedMatch, void> {
  for await (const page of client.pages(RecordService.method.listMatches, { playerId })) yield* page.matches;
}

/** A finished match, entry by entry, as this player saw it or as `seat` did. `openHands` hides nothing. */
export async function* replay(
  client: Client,
  tableId: string,
  { seat, openHands, signal }: { seat?: number; openHands?: boolean; signal?: AbortSignal } = {},
): AsyncGenerator<ReplayResponse, void> {
  const request = { tableId, seat, openHands, structuredMoves: client.extras.structuredMoves, afterSeq: 0n };
  for await (const step of client.follow(TableService.method.replay, () => request, { signal })) {
    if (!step.update) continue; // a heartbeat
    request.afterSeq = step.update.seq;
    yield step;
  }
}

/** For operators and auditors: the next entries after a position, and none once it has them all. */
export async function readFeed(client: Client, after: Whole = 0, pageSize = 0): Promise<FeedEntry[]> {
  return (await client.call(RecordService.method.readFeed, { afterPosition: BigInt(after), pageSize }))
    .entries;
}

/** The same without end, each entry once. */
export async function* watchFeed(
  client: Client,
  after: Whole = 0,
  signal?: AbortSignal,
): AsyncGenerator<FeedEntry, void> {
  const request = { afterPosition: BigInt(after) };
  for await (const { entries } of client.follow(RecordService.method.watchFeed, () => request, { signal })) {
    for (const entry of entries) {
      request.afterPosition = entry.position;
      yield entry;
    }
  }
}

function boardOf(game: string, { period = "all", atMs = 0 }: BoardOptions) {
  const periods = {
    day: LeaderboardPeriod.DAY,
    week: LeaderboardPeriod.WEEK,
    all: LeaderboardPeriod.UNSPECIFIED,
    rating: LeaderboardPeriod.UNSPECIFIED,
  };
  if (!Object.hasOwn(periods, period))
    throw new TypeError(`period is day, week, all or rating, not "${period}".`);
  return { game, period: periods[period], atMs: BigInt(atMs), byRating: period === "rating" };
}
