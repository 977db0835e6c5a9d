import assert from "node:assert/strict";
import test from "node:test";
import * as sdk from "@tapete/sdk";
import { eventually, guest, listOf } from "./players.js";

function hosted(player, game) {
  return new Promise((resolve, reject) => {
    const table = sdk.host(player, game, { waitForStart: true, onCode: (code) => resolve({ code, table }) });
    table.catch(reject);
  });
}

async function hasCome(player) {
  await eventually(async () => (await sdk.waitingTables(player)).length);
}

test("two choose to be partners, a third is removed, and bots fill the table", async () => {
  const [ana, ben, cy] = await Promise.all([guest(), guest(), guest()]);
  const { code, table } = await hosted(ana, "brisca");
  const accepted = sdk.accept(ben, code);
  const removed = assert.rejects(sdk.accept(cy, code), { name: "TicketClosed" });
  await Promise.all([hasCome(ben), hasCome(cy)]);
  const seen = listOf(sdk.watchWaitingTable(ben, code));
  await assert.rejects(sdk.inviteFriend(ana, code, cy.playerId), { reason: "NOT_FRIENDS" });
  await sdk.removeGuest(ana, code, cy.playerId);
  await Promise.all([removed, sdk.chooseSeat(ana, code, 0), sdk.chooseSeat(ben, code, 2)]);
  await sdk.startTable(ana, code, { bots: true });

  const tables = await Promise.all([table, accepted]);
  assert.deepEqual([tables[0].seat, tables[1].seat], [0, 2]);
  assert.equal((await seen).at(-1).state, sdk.WaitingState.STARTED);
  await Promise.all(tables.map((each) => each.leave()));
});

test("a guest leaves, and the host closes the table", async () => {
  const [ana, ben] = await Promise.all([guest(), guest()]);
  const { code, table } = await hosted(ana, "brisca");
  const closed = [table, sdk.accept(ben, code)].map((each) => assert.rejects(each, { name: "TicketClosed" }));
  await hasCome(ben);
  await sdk.allowShortStart(ben, code, 3);
  assert.equal((await sdk.waitingTables(ana))[0].players[1].fewestSeats, 3);
  await sdk.leaveWaitingTable(ben, code);
  assert.equal((await sdk.waitingTables(ana))[0].players.length, 1);
  await sdk.closeWaitingTable(ana, code);
  await Promise.all(closed);
  assert.deepEqual(await sdk.waitingTables(ana), []);
});
