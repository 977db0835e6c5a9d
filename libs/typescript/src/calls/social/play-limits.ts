/** The limits that a player sets. A tighter one holds at once. A looser one, or null for none, after 24 hours. */

import type { Client, Whole } from "../../client.js";
import { DailyLimitKind, PlayLimitService, type PlayLimits } from "../../gen/tapete/v1/play_limits_pb.js";
import { present } from "../fields.js";

/** Only an operator names a player. */
export async function playLimits(client: Client, playerId = ""): Promise<PlayLimits> {
  return present((await client.call(PlayLimitService.method.getPlayLimits, { playerId })).limits);
}

export function setStakeLimit(client: Client, coins: Whole | null): Promise<PlayLimits> {
  return setLimit(client, DailyLimitKind.STAKE, coins);
}

export function setLossLimit(client: Client, coins: Whole | null): Promise<PlayLimits> {
  return setLimit(client, DailyLimitKind.LOSS, coins);
}

/** Nobody can undo it. */
export async function excludeUntil(client: Client, until: Date): Promise<PlayLimits> {
  const untilMs = BigInt(until.getTime());
  return present((await client.call(PlayLimitService.method.excludeSelf, { untilMs })).limits);
}

async function setLimit(client: Client, kind: DailyLimitKind, coins: Whole | null): Promise<PlayLimits> {
  const request = { kind, coins: coins === null ? undefined : BigInt(coins) };
  return present((await client.call(PlayLimitService.method.setDailyLimit, request)).limits);
}
