import assert from "node:assert/strict";
import test from "node:test";
import * as sdk from "@tapete/sdk";
import { guest, joinDuel, listOf, staff } from "./players.js";

test("two talk at a table, one mutes and reports the other, and an operator closes the report", async () => {
  const [ana, ben, olga] = await Promise.all([guest(), guest(), staff("operator")]);
  const [{ id }] = await Promise.all([joinDuel(ana), joinDuel(ben)]);
  assert.equal((await sdk.chatRules(ana, id)).freeText, false);
  await assert.rejects(sdk.say(ben, id, "hello"), { reason: "PHRASES_ONLY" });

  const hearing = sdk.watchChat(ana, id);
  const hello = await sdk.say(ben, id, sdk.Phrase.HELLO);
  assert.deepEqual((await hearing.next()).value, hello);
  await sdk.mute(ana, ben.playerId);
  assert.deepEqual(await sdk.muted(ana), [ben.playerId]);
  const unheard = await sdk.say(ben, id, sdk.Phrase.LAUGH);
  const own = await sdk.say(ana, id, sdk.Phrase.GOODBYE);
  assert.deepEqual((await hearing.next()).value, own);
  await hearing.return();
  await sdk.unmute(ana, ben.playerId);
  assert.deepEqual(await sdk.muted(ana), []);

  const reportId = await sdk.reportPlayer(ana, ben.playerId, sdk.ReportReason.ABUSE, { tableId: id });
  assert.deepEqual((await sdk.getReport(olga, reportId)).chat, [hello, unheard, own]);
  await sdk.closeReport(olga, reportId, "Harmless");
  const [closed] = await listOf(sdk.reports(olga, { state: sdk.ReportState.CLOSED, playerId: ben.playerId }));
  assert.deepEqual([closed.id, closed.why], [reportId, "Harmless"]);
});
