import assert from "node:assert/strict";
import test from "node:test";
import { eventsOf, expand, replay, setDisplayName, spell, viewOf } from "@tapete/sdk";
import { eventually, guest, joinDuel, listOf, nextTurn } from "./players.js";

test("structured moves are enough to play, tricks pause, and the replay shows it all again", async () => {
  const player = await guest({ structuredMoves: true });
  const table = await player.join("brisca", { bots: true });
  const pauses = [];
  for await (const update of table.updates()) {
    const { structuredMoves, legalMoves } = update;
    assert.deepEqual(structuredMoves.flatMap((move) => [...expand(move)]).sort(), legalMoves.toSorted());
    if (eventsOf(update).some((event) => event.$typeName.endsWith("TrickWon"))) pauses.push(update.lookMs);
    const card = structuredMoves.find(({ verb }) => verb === "play");
    // A bot's swap, out of turn, offers the turn again, and that update may be read after the move.
    if (card && update === table.latest) await table.move(spell(card));
  }
  assert.equal(pauses.length, 10);
  assert.equal(Number(pauses[0]), 1500);

  const own = await listOf(replay(player, table.id));
  const moves = own.filter(({ move }) => move?.move && move.seat === table.seat).map(({ move }) => move.move);
  assert.deepEqual([moves, own.at(-1).update.ending], [[...table.confirmed.values()], table.ending]);
  const dealt = (await listOf(replay(player, table.id, { openHands: true }))).find(({ views }) => views[0]);
  assert.equal(new Set(Object.values(dealt.views).flatMap((view) => viewOf(view).hand)).size, 12);
  await assert.rejects(listOf(replay(await guest(), table.id)), { code: "PERMISSION_DENIED" });
});

test("a choice of cards is spelled in any order, and one that is not offered is refused", async () => {
  const table = await (await guest({ structuredMoves: true })).join("hearts", { bots: true });
  const [passing] = (await nextTurn(table)).structuredMoves;
  const [a, b, c] = passing.arguments[0].value.value.words;
  assert.equal(spell(passing, [c, a, b]), `pass ${a} ${b} ${c}`);
  for (const choice of [undefined, 3, [a, b], [a, a, b], [a, b, "zz"]]) {
    assert.throws(() => spell(passing, choice), /^RangeError: Choose 3 of/);
  }
  await table.move(spell(passing, [c, a, b]));
  await table.leave();
});

test("a number must be in its range, and a whole move takes no choice", () => {
  const bet = {
    verb: "bet",
    arguments: [{ value: { case: "range", value: { low: 2n, high: 10n, step: 2n } } }],
  };
  assert.deepEqual([spell(bet, 2), spell(bet, 10n)], ["bet 2", "bet 10"]);
  for (const choice of [undefined, 0, 3, 4.5, 12, "4"]) {
    assert.throws(() => spell(bet, choice), /from 2 to 10, in steps of 2/);
  }
  assert.throws(() => spell({ verb: "swap", arguments: [] }, 1), /nothing to choose/);
});

test("a client that asks is told the names, and when a seat drops and returns", async () => {
  const [ana, ben] = await Promise.all([guest({ people: true }), guest()]);
  await setDisplayName(ben, "Ben");
  const [anas, bens] = await Promise.all([joinDuel(ana), joinDuel(ben)]);
  const person = () => anas.people.get(bens.seat);
  await eventually(() => person()?.displayName === "Ben" && person().connected);
  assert.deepEqual([bens.people.size, bens.latest.structuredMoves, anas.latest.structuredMoves], [0, [], []]);

  const told = [];
  anas.onPerson = ({ seat, connected }) => seat === bens.seat && told.push(connected);
  bens.close();
  await eventually(() => told.length === 1);
  await ben.resume();
  await eventually(() => told.length === 2);
  assert.deepEqual(told, [false, true]);
});
