import assert from "node:assert/strict";
import test from "node:test";
import * as sdk from "@tapete/sdk";
import { guest } from "./players.js";

test("a player sets limits, is held to them, and finds them in their own data", async () => {
  const ana = await guest();
  assert.equal((await sdk.setStakeLimit(ana, 99)).stake.left, 99n);
  await assert.rejects(ana.join("brisca", { stake: 100 }), { reason: "STAKE_LIMIT" });
  await sdk.setLossLimit(ana, 0);
  const { loss } = await sdk.setLossLimit(ana, null);
  assert.deepEqual([loss.coins, loss.nextCoins, loss.changesMs > 0n], [0n, undefined, true]);
  const until = new Date(Date.now() + 86_400_000);
  await sdk.excludeUntil(ana, until);
  assert.equal((await sdk.playLimits(ana)).excludedUntilMs, BigInt(until.getTime()));

  const own = JSON.parse(await (await sdk.downloadOwnData(ana)).text());
  assert.deepEqual([own.format, own.account.player_id, own.limits.stake.coins], [1, ana.playerId, "99"]);
});
