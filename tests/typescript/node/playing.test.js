import assert from "node:assert/strict";
import test from "node:test";
import { balance, eventsOf, Phrase, publicTables, TicketState } from "@tapete/sdk";
import { verify } from "@tapete/sdk/checking";
import { cardsPlayed, client, eventually, firstMove, guest, joinDuel, listOf, nextTurn } from "./players.js";

test("four play for coins, each in another way, and the winners are paid", async () => {
  const players = await Promise.all([guest(), guest(), guest(), guest()]);
  const tables = await Promise.all(players.map((player) => player.join("brisca", { stake: 100 })));
  const [byFunction, byTurns, byUpdates, byCallback] = tables;
  const events = [];
  // A swap is offered out of turn, on update after update, so all but the first would be refused.
  // Another seat's swap offers the running turn again in the same way.
  const sent = new Set();
  const playCard = (table, { legalMoves }) => {
    const card = legalMoves.find((move) => move !== "swap");
    if (!card || sent.has(card)) return;
    sent.add(card);
    return table.move(card);
  };
  byCallback.listen((update) => {
    events.push(...eventsOf(update));
    playCard(byCallback, update);
  });
  const moveOnEach = async (table, updates) => {
    for await (const update of updates) await playCard(table, update);
  };
  const [ending] = await Promise.all([
    byFunction.play(firstMove),
    moveOnEach(byTurns, byTurns.turns()),
    moveOnEach(byUpdates, byUpdates.updates()),
    byCallback.finished(),
  ]);

  assert.equal(ending.scores[0] + ending.scores[1], 120n);
  assert.equal(byFunction.view.$typeName, "tapete.games.v1.BriscaView");
  assert.equal(events.filter((event) => event.$typeName.endsWith("Played")).length, 40);
  for (const [number, table] of tables.entries()) {
    const { usedOwnSeed, unconfirmed, replayedRules } = await verify(players[number], table);
    assert.deepEqual([usedOwnSeed, unconfirmed, replayedRules, cardsPlayed(table)], [true, [], false, 10]);
    await eventually(async () => (await balance(players[number])).held === 0n);
    assert.equal((await balance(players[number])).available, 9900n + ending.paid[table.seat]);
  }
});

test("a refused move changes nothing, and one in another spelling still verifies", async () => {
  const player = await guest();
  const table = await player.join("brisca", { bots: true });
  const turn = await nextTurn(table);
  await assert.rejects(table.move("dance"), { name: "MoveRefused", code: "unreadable" });
  await assert.rejects(table.move("x".repeat(201)), { code: "too_long", params: { limit: 200 } });
  await assert.rejects(table.move("x".repeat(70_000)), { code: "RESOURCE_EXHAUSTED" });
  await table.move(turn.legalMoves[0].toUpperCase());
  await table.play(firstMove);
  assert.deepEqual((await verify(player, table)).unconfirmed, []);
  await assert.rejects(table.move(turn.legalMoves[0]), { code: "match_over" });
});

test("a move decided on a turn that has gone is not played on the next", async () => {
  const table = await (await guest()).join("brisca", { bots: true });
  const [first, second] = (await nextTurn(table)).legalMoves;
  await table.move(first);
  await eventually(() => table.latest.legalMoves.includes(second));
  await assert.rejects(table.move(second), { code: "turn_gone" });
});

test("play begins with the running turn, although a listener has had its update", async () => {
  const table = await (await guest()).join("brisca", { bots: true });
  table.listen(() => {});
  await eventually(() => table.latest.legalMoves.length);
  await table.play(firstMove);
  assert.equal(cardsPlayed(table), 10);
});

test("a spectator sees no hand, and hears an emote and a seat leave", async () => {
  const [ana, ben, watcher] = await Promise.all([guest(), guest(), guest()]);
  const [anas, bens] = await Promise.all([joinDuel(ana), joinDuel(ben)]);
  await eventually(async () =>
    (await listOf(publicTables(watcher))).some((each) => each.tableId === anas.id),
  );
  const watched = await watcher.watch(anas.id);
  assert.deepEqual([watched.seat, watched.view.hand, anas.view.hand.length], [undefined, [], 3]);

  const heard = new Promise((resolve) => {
    watched.onEmote = resolve;
  });
  await anas.emote(Phrase.HELLO);
  assert.deepEqual([(await heard).seat, (await heard).phrase], [anas.seat, Phrase.HELLO]);
  await anas.leave();
  assert.equal(await anas.finished(), undefined);
  await bens.play(firstMove);
  assert.deepEqual((await watched.finished()).seal, bens.ending.seal);
});

test("aborting a wait cancels the ticket and gives the stake back, even before the ticket is heard of", async () => {
  const player = await guest();
  const aborting = new AbortController();
  const waiting = joinDuel(player, { stake: 500, signal: aborting.signal });
  aborting.abort();
  const closed = await waiting.catch((error) => error);
  assert.deepEqual([closed.name, closed.ticket.state], ["TicketClosed", TicketState.CANCELLED]);
  await eventually(async () => (await balance(player)).available === 10_000n);
});

test("a listener that throws closes its table with that error, and no other call", async () => {
  const player = await guest();
  const table = await player.join("brisca", { bots: true });
  table.listen(() => assert.fail("the app's own fault"));
  await assert.rejects(table.finished(), /the app's own fault/);
  assert.equal((await player.resume()).id, table.id);
});

test("an app that draws only the first rules is offered no table that needs the second", async () => {
  const seatsOf = async (player) => (await player.games()).find(({ id }) => id === "brisca").seats;
  assert.deepEqual(await seatsOf(await guest()), [2, 3, 4]);
  assert.deepEqual(await seatsOf(await guest({ rules: { brisca: 1 } })), [4]);
});

test("bad input names its cause", async () => {
  assert.throws(() => client({ address: "127.0.0.1:7400" }), /web port's URL/);
  const player = await guest();
  await assert.rejects(player.join("chess"), {
    name: "TapeteError",
    code: "NOT_FOUND",
    reason: "UNKNOWN_GAME",
  });
  await assert.rejects(player.watch("nowhere"), { reason: "UNKNOWN_TABLE" });
  await assert.rejects(client().games(), { reason: "TOKEN_MISSING" });
  player.close();
  await assert.rejects(player.games(), { reason: "CLIENT_CLOSED" });
});
