import assert from "node:assert/strict";
import test from "node:test";
import * as sdk from "@tapete/sdk";
import { eventually, firstMove, guest, joinDuel, listOf, staff } from "./players.js";

test("support finds a player, and refunds what they lost", async () => {
  const [ana, bea, support, operator] = [
    await guest(),
    await guest(),
    await staff("support"),
    await staff("operator"),
  ];
  await sdk.renamePlayer(operator, ana.playerId, "Úrsula", "a test");
  const [left, kept] = await Promise.all([ana, bea].map((each) => joinDuel(each, { stake: 2000 })));
  await left.leave();
  await kept.play(firstMove);
  const tableId = kept.id;

  const [found] = await listOf(sdk.findPlayers(support, "ursula"));
  assert.equal(found.account.playerId, ana.playerId);
  await eventually(async () => (await listOf(sdk.pairs(support, ana.playerId))).length);
  assert.equal((await sdk.endedMatch(support, tableId)).stake, 2000n);
  assert.ok((await listOf(sdk.endedMatches(support))).some((match) => match.tableId === tableId));
  const [together] = await listOf(sdk.pairMatches(support, ana.playerId, bea.playerId));
  assert.equal(together.given, 1800n); // a pot of 4,000, less 5% and her own stake: Brisca has no jackpot
  assert.ok((await sdk.winners(support, "", "brisca")).some((each) => each.playerId === bea.playerId));
  assert.equal((await sdk.figures(support)).days.length, 30);

  assert.equal((await sdk.refund(support, tableId, ana.playerId, "robbed")).balance, 10_000n);
  assert.equal((await sdk.losses(support, tableId)).leftToday, 8000n);
  const changes = await listOf(sdk.searchChanges(support, { target: ana.playerId, fromMs: 1 }));
  assert.deepEqual(
    changes.map((each) => each.action),
    ["refund 2000 coins", "rename player"],
  );
  await assert.rejects(sdk.setMaintenance(support, true, "a test"), { reason: "WRONG_ROLE" });
});

test("an operator changes settings in the lobby and in the wallet", async () => {
  const operator = await staff("operator");
  for (const name of ["games.mus.rake", "money.rewards_per_day"]) {
    assert.equal((await sdk.changeSetting(operator, name, "123", "a test")).value, "123");
    assert.equal((await sdk.liveSettings(operator)).find((each) => each.name === name).changedBy, "olga");
    assert.equal((await sdk.changeSetting(operator, name, undefined, "a test")).changedMs, 0n);
  }
  assert.equal((await sdk.serverStatus(operator)).maintenance, false);
  assert.deepEqual([await sdk.webhooks(operator), await listOf(sdk.staffTokens(operator))], [[], []]);
  await assert.rejects(sdk.resumeWebhook(operator, "shop", "a test", 0), { reason: "UNKNOWN_WEBHOOK" });
  await assert.rejects(sdk.revokeStaffToken(operator, "none", "a test"), { reason: "UNKNOWN_TOKEN" });
});
